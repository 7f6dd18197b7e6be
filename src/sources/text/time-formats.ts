import { escapePattern } from '../../expression/sql-text.ts';

/** A way of writing times: a pattern that a whole value must match, and the `strptime` formats to try on it. */
export interface TimeFormat {
  readonly pattern: string;
  readonly strptime: readonly string[];
  /** Absent for `strptime` codes. */
  readonly tokens?: Tokens;
}

export interface Tokens {
  readonly own: readonly Token[];
  /** Those of the fullest clock that a value may add. */
  readonly clock: readonly Token[];
}

export interface Token {
  readonly pattern: string;
  /** Its `strptime` code, or else the one character that it stands for. */
  readonly code: string;
  /** The most digits that it has, if it is a number. */
  readonly width?: number;
}

export const MONTH_NAMES =
  'january february march april may june july august september october november december'.split(' ');

const MONTH: Token = { pattern: '(?:0?[1-9]|1[0-2])', code: '%m', width: 2 };
const DAY: Token = { pattern: '(?:0?[1-9]|[12]\\d|3[01])', code: '%d', width: 2 };
const HOUR: Token = { pattern: '\\d\\d?', code: '%H', width: 2 };
const DIAL_HOUR: Token = { ...HOUR, code: '%I' };

const TOKENS: Record<string, Token> = {
  YYYY: { pattern: '\\d{4}', code: '%Y', width: 4 },
  YY: { pattern: '\\d\\d', code: '%y', width: 2 },
  MMMM: { pattern: `(?:${MONTH_NAMES.join('|')})`, code: '%B' },
  MMM: { pattern: `(?:${MONTH_NAMES.map((name) => name.slice(0, 3)).join('|')})`, code: '%b' },
  MM: MONTH,
  M: MONTH,
  DD: DAY,
  D: DAY,
  HH: HOUR,
  H: HOUR,
  hh: DIAL_HOUR,
  h: DIAL_HOUR,
  mm: { pattern: '\\d\\d', code: '%M', width: 2 },
  ss: { pattern: '\\d\\d', code: '%S', width: 2 },
  SSS: { pattern: '\\d{1,6}', code: '%f', width: 6 },
  A: { pattern: '[ap]m', code: '%p' },
  Z: { pattern: '(?:(?-i:Z)|[+-](?:0\\d|1[0-4])(?::?[0-5]\\d)?)', code: '%z' },
};
const TOKEN = new RegExp(`${Object.keys(TOKENS).join('|')}|.`, 'gsu');

const CLOCKS = ['', ' %H:%M:%S', ' %H:%M', ' %H:%M:%S.%f', ' %I:%M %p', ' %I:%M:%S %p', ' %I:%M:%S.%f %p'];
const CLOCK_PATTERN = '(?: \\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,6})?)?(?: [ap]m)?)?';
const FULLEST_CLOCK = ' hh:mm:ss.SSS A';

/** Patterns ignore case, which `strptime` does not for a letter that stands for itself. */
const literal = (character: string): Token => ({
  pattern: /\p{L}/u.test(character) ? `(?-i:${character})` : escapePattern(character),
  code: character,
  width: /\d/.test(character) ? 1 : undefined,
});

const tokensOf = (format: string): Token[] => (format.match(TOKEN) ?? []).map((text) => TOKENS[text] ?? literal(text));

/** From tokens such as `DD/MM/YYYY`, or from `strptime` codes. A format without an hour also takes the usual clocks. */
export function compileTimeFormat(format: string): TimeFormat {
  if (format.includes('%')) return { pattern: '.*\\d.*', strptime: [format] };
  const hasClock = /h/i.test(format);
  const spelt = (
    hasClock ? format.replace(/[yd]/g, (letter) => letter.toUpperCase()).replace(/a$/, 'A') : format.toUpperCase()
  )
    // Beside a day or a year, mm is the month.
    .replace(/(?<=[DY]\W?)m+|m+(?=\W?[DY])/g, (letters) => letters.toUpperCase())
    .replace(/hh?/g, (letters) => (/a/i.test(format) ? letters : letters.toUpperCase()));

  const tokens = tokensOf(spelt);
  const pattern = tokens.map((token) => token.pattern).join('');
  const strptime = tokens.map(({ code }) => code).join('');
  if (hasClock) return { pattern, strptime: [strptime], tokens: { own: tokens, clock: [] } };
  return {
    pattern: pattern + CLOCK_PATTERN,
    strptime: CLOCKS.map((clock) => strptime + clock),
    tokens: { own: tokens, clock: tokensOf(FULLEST_CLOCK) },
  };
}
