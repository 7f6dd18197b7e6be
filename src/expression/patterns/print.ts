import { ANY, type Characters, complementOf, LAST_CODE_POINT, soleMember } from './characters.ts';
import { canBeEmpty, type Pattern, type Place, type Repeat } from './tree.ts';

/** How an engine writes patterns. Its dot, its classes and its case folding are never used, as no two agree. */
export interface PatternSyntax {
  /** The modes in which the rest has its meaning. */
  readonly prelude: string;
  readonly anchors: Readonly<Record<Place, string>>;
  /** The largest count that braces may hold. */
  readonly mostRepeats: number;
  /** A character that is not printable ASCII, inside or outside a class. */
  codePoint(point: number): string;
}

const WORD = '[0-9A-Z_a-z]';

/** For engines with look-around, whose own lines end at more than `\n` or whose own words go beyond ASCII. */
export const LOOK_AROUND_ANCHORS: PatternSyntax['anchors'] = {
  textStart: '\\A',
  textEnd: '\\z',
  lineStart: '(?:\\A|(?<=\\n))',
  lineEnd: '(?=\\n|\\z)',
  wordEdge: `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
  notWordEdge: `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
};

const SPECIAL = /[\\^$.*+?()[\]{}|]/;
const SPECIAL_IN_CLASS = /[\\^$[\]{}&:-]/;

function printPoint(point: number, special: RegExp, syntax: PatternSyntax): string {
  if (point < 0x20 || point > 0x7e) return syntax.codePoint(point);
  return String.fromCodePoint(point).replace(special, '\\$&');
}

function printCharacters(characters: Characters, syntax: PatternSyntax): string {
  const sole = soleMember(characters);
  if (sole !== undefined) return printPoint(sole, SPECIAL, syntax);
  const listed = (ranges: Characters): string =>
    ranges
      .map((range) => [...new Set(range)].map((point) => printPoint(point, SPECIAL_IN_CLASS, syntax)).join('-'))
      .join('');
  if (characters.length === 0) return `[^${listed(ANY)}]`;
  const others = complementOf(characters);
  const isNegated = others.length > 0 && characters.at(-1)?.[1] === LAST_CODE_POINT;
  return isNegated ? `[^${listed(others)}]` : `[${listed(characters)}]`;
}

function printTimes({ min, max, lazy }: Repeat): string {
  if (min === max) return min === 1 ? '' : `{${min}}`;
  const counts = `${min},${max === Infinity ? '' : max}`;
  return ({ '0,': '*', '1,': '+', '0,1': '?' }[counts] ?? `{${counts}}`) + (lazy ? '?' : '');
}

function printRepeat(repeat: Repeat, syntax: PatternSyntax): string {
  const { item, min, max } = repeat;
  const once = print(item, syntax);
  const unit = item.kind === 'character' || item.kind === 'capture' ? once : `(?:${once})`;
  const thenRest = (first: string, least: number, most: number): string =>
    first + (most === max ? '' : printRepeat({ ...repeat, min: min - least, max: max - most }, syntax));
  // Some engines leave a loop after an empty turn, although a later turn that is required could match text.
  if (min > 1 && canBeEmpty(item)) return thenRest(unit.repeat(min), min, min);
  const limit = syntax.mostRepeats;
  if (min > limit) return thenRest(`${unit}{${limit}}`, limit, limit);
  if (max > limit && max < Infinity) return thenRest(unit + printTimes({ ...repeat, max: limit }), min, limit);
  return unit + printTimes(repeat);
}

function print(pattern: Pattern, syntax: PatternSyntax): string {
  switch (pattern.kind) {
    case 'character':
      return printCharacters(pattern.among, syntax);
    case 'anchor':
      return syntax.anchors[pattern.at];
    case 'sequence':
      return pattern.items
        .map((item) => (item.kind === 'choice' ? `(?:${print(item, syntax)})` : print(item, syntax)))
        .join('');
    case 'choice':
      return pattern.items.map((item) => print(item, syntax)).join('|');
    case 'capture':
      return `(${print(pattern.item, syntax)})`;
    case 'repeat':
      return printRepeat(pattern, syntax);
  }
}

export function printPattern(pattern: Pattern, syntax: PatternSyntax): string {
  // Not every engine takes an empty pattern.
  return syntax.prelude + (print(pattern, syntax) || '(?:)');
}
