import { distance } from 'fastest-levenshtein';
import { type Counted, rowsIn } from '../facts.ts';
import { isFew } from './proposal.ts';

/** Telling a column's true values from the faults among them. */

const PLACEHOLDER =
  /^(|#?n\/a|n\.a\.|null|\(null\)|\\n|nan|undefined|tbd|\?+|-+|\.|-9{2,}(\.0+)?|#(ref|value|div\/0)!)$/i;
/** These are also real categories, where they are common. */
const PLACEHOLDER_IF_RARE = /^(na|none|nil|unknown|missing|xxx+|9{3,})$/i;
/** A misspelling is at least this many times rarer than the word that was meant. */
const RARER = 10;

export function placeholdersAmong(values: readonly Counted<string>[], total: number): Counted<string>[] {
  return values.filter(({ value, rows }) => {
    const text = value.trim();
    if (text === 'NA') return !hasTwoLetterCodes(values);
    // Nan is a name.
    return (PLACEHOLDER.test(text) && text !== 'Nan') || (PLACEHOLDER_IF_RARE.test(text) && isFew(rows, total));
  });
}

/** Among these, NA is Namibia or North America. */
export function hasTwoLetterCodes(values: readonly Counted<string>[]): boolean {
  const others = values.filter(({ value }) => value !== 'NA');
  return others.filter(({ value }) => /^[A-Z]{2}$/.test(value)).length > others.length / 3;
}

/** `values` come commonest first. */
export function separateDirt(values: readonly Counted<string>[]): Record<'good' | 'dirt', Counted<string>[]> {
  const total = rowsIn(values);
  const placeholders = placeholdersAmong(values, total);
  const isPadded = ({ value }: Counted<string>): number => Number(value !== value.trim());
  const good: Counted<string>[] = [];
  for (const candidate of values.toSorted((a, b) => isPadded(a) - isPadded(b))) {
    const isVariant = good.some(
      (known) =>
        fold(known.value) === fold(candidate.value) ||
        (known.rows >= RARER * candidate.rows &&
          isFew(candidate.rows / 2, Math.max(total, 100)) &&
          isMisspelling(fold(candidate.value), fold(known.value))),
    );
    const isStrayPadding = isPadded(candidate) && isFew(candidate.rows, total);
    if (!isVariant && !isStrayPadding && !placeholders.includes(candidate)) good.push(candidate);
  }
  return { good, dirt: values.filter((value) => !good.includes(value)) };
}

const fold = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .trim()
    .replace(/[\s_]+/g, ' ');

function isMisspelling(text: string, word: string): boolean {
  if (text.replace(/[?!.,;*]+$/, '') === word) return true;
  // "Tier 2" and "Grade B" are siblings of "Tier 1" and "Grade A", and "inactive" is the opposite of "active".
  const stem = (value: string): string => value.replace(/\d+|\b(\p{L}|[ivx]+)\b|[+-]$/gu, '').trim();
  const isPrefixed = Math.abs(text.length - word.length) > 1 && (text.endsWith(word) || word.endsWith(text));
  if (word.length < 4 || stem(text) === stem(word) || isPrefixed) return false;
  const [own, theirs] = [text.split(' '), word.split(' ')];
  const differing = own.flatMap((part, i) => (part === theirs[i] ? [] : i));
  // In a phrase it is one word that is misspelt, and short words are a letter or two apart by chance.
  if (own.length > 1 && own.length === theirs.length)
    return differing.length === 1 && differing.every((i) => isMisspelling(own[i] ?? '', theirs[i] ?? ''));
  const edits = distance(text, word);
  const letters = (value: string): string => [...value].sort().join('');
  return edits === 1 || (edits === 2 && (letters(text) === letters(word) || (word.length >= 9 && text[0] === word[0])));
}
