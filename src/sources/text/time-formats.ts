/** A way of writing times: a pattern that a whole value must match, and the `strptime` formats to try on it. */
export interface TimeFormat {
  readonly pattern: string;
  readonly strptime: readonly string[];
}

const MONTH = '(?:0?[1-9]|1[0-2])';
const DAY = '(?:0?[1-9]|[12]\\d|3[01])';

const TOKENS: Record<string, [pattern: string, strptime: string]> = {
  YYYY: ['\\d{4}', '%Y'],
  YY: ['\\d\\d', '%y'],
  MMMM: ['(?:january|february|march|april|may|june|july|august|september|october|november|december)', '%B'],
  MMM: ['(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)', '%b'],
  MM: [MONTH, '%m'],
  M: [MONTH, '%m'],
  DD: [DAY, '%d'],
  D: [DAY, '%d'],
  HH: ['\\d\\d?', '%H'],
  H: ['\\d\\d?', '%H'],
  hh: ['\\d\\d?', '%I'],
  h: ['\\d\\d?', '%I'],
  mm: ['\\d\\d', '%M'],
  ss: ['\\d\\d', '%S'],
  SSS: ['\\d{1,6}', '%f'],
  A: ['[ap]m', '%p'],
  Z: ['(?:z|[+-]\\d\\d(?::?\\d\\d)?)', '%z'],
};
const TOKEN = new RegExp(`${Object.keys(TOKENS).join('|')}|.`, 'gs');

const CLOCKS = ['', ' %H:%M:%S', ' %H:%M', ' %H:%M:%S.%f', ' %I:%M %p', ' %I:%M:%S %p'];
const CLOCK_PATTERN = '(?: \\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,6})?)?(?: [ap]m)?)?';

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

  const parts = (spelt.match(TOKEN) ?? []).map(
    (token) => TOKENS[token] ?? [token.replace(/[.*+?^$()[\]{}|\\]/, '\\$&'), token],
  );
  const pattern = parts.map(([part]) => part).join('');
  const strptime = parts.map(([, part]) => part).join('');
  return hasClock
    ? { pattern, strptime: [strptime] }
    : { pattern: pattern + CLOCK_PATTERN, strptime: CLOCKS.map((clock) => strptime + clock) };
}
