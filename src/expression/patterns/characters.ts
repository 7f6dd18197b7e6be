import { RE2JS } from 're2js';

export type Range = readonly [first: number, last: number];
/** Sorted ranges of code points that do not touch. No text holds a surrogate, so no range starts or ends with one. */
export type Characters = readonly Range[];

export const LAST_CODE_POINT = 0x10ffff;
export const ANY: Characters = [[0, LAST_CODE_POINT]];

const isSurrogate = (point: number): boolean => point >= 0xd800 && point <= 0xdfff;
const upward = (point: number): number => (isSurrogate(point) ? 0xe000 : point);
const downward = (point: number): number => (isSurrogate(point) ? 0xd7ff : point);

export function unionOf(ranges: readonly Range[]): Characters {
  const merged: [number, number][] = [];
  for (const range of ranges.toSorted(([a], [b]) => a - b)) {
    const [first, last] = [upward(range[0]), downward(range[1])];
    if (first > last) continue;
    const previous = merged.at(-1);
    if (previous && first <= upward(previous[1] + 1)) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}

export function complementOf(characters: Characters): Characters {
  const firsts = [0, ...characters.map(([, last]) => last + 1)];
  return unionOf(firsts.map((first, index) => [first, (characters[index]?.[0] ?? LAST_CODE_POINT + 1) - 1]));
}

export function includes(characters: Characters, point: number): boolean {
  return characters.some(([first, last]) => first <= point && point <= last);
}

/** The code point of a set that has only one. */
export function soleMember([range, ...others]: Characters): number | undefined {
  return range && range[0] === range[1] && others.length === 0 ? range[0] : undefined;
}

/**
 * What a pattern of one character matches, such as `\pL`, `[^a-z]` or `(?i:k)`. It is read from the program that re2js
 * compiles, so that classes, case folding and the version of Unicode are re2js's own.
 */
export function charactersMatching(pattern: string): Characters {
  // With a surrogate as its alternative, even a folded letter compiles to a list of ranges.
  const program: { runes: ArrayLike<number> }[] = RE2JS.compile(`${pattern}|\\x{D800}`).re2().prog.inst;
  const bounds = program.flatMap(({ runes }) => Array.from(runes));
  return unionOf(bounds.flatMap((first, index) => (index % 2 === 0 ? [[first, bounds[index + 1] ?? first]] : [])));
}
