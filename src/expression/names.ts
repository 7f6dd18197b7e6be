import { AssayError } from './errors.ts';

export const foldName = (name: string): string => name.trim().normalize('NFC').toLowerCase();

/** A name matches exactly, or else ignoring case and outer spaces where that is unambiguous. */
export function matchName(wanted: string, known: Iterable<string>): string | undefined {
  const names = [...known];
  if (names.includes(wanted)) return wanted;
  const matches = names.filter((name) => foldName(name) === foldName(wanted));
  if (matches.length > 1) {
    throw new AssayError(`"${wanted}" could be ${matches.map((name) => `"${name}"`).join(' or ')}. Write it exactly`);
  }
  return matches[0];
}
