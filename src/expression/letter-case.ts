/** Case changes one code point at a time and never changes the length, where JavaScript would turn ß into SS. */
function changeCase(text: string, change: (text: string) => string, single: (character: string) => string): string {
  if (/^[ -~]*$/.test(text)) return change(text);
  return Array.from(text, (character) => {
    const changed = change(character);
    return [...changed].length === 1 ? changed : single(character);
  }).join('');
}

/** The one-character capital of a letter whose full capital is longer. A Greek letter keeps its iota subscript. */
function singleCapital(letter: string): string {
  if (letter === 'ß') return 'ẞ';
  const [base = '', ...marks] = letter.normalize('NFD');
  const capital = (base.toUpperCase() + marks.join('')).normalize('NFC');
  return capital.length === 1 && capital.toLowerCase() === letter ? capital : letter;
}

export const upper = (text: string): string => changeCase(text, (part) => part.toUpperCase(), singleCapital);

/** Only İ has a longer small form. */
export const lower = (text: string): string =>
  changeCase(
    text,
    (part) => part.toLowerCase(),
    () => 'i',
  );

export type Case = 'upper' | 'lower';
export type Change = readonly [from: string, to: string];

const AFTER_15 =
  '\u019b\u0264\u1c89\u1c8a\ua7cb-\ua7cf\ua7d2-\ua7d5\ua7da-\ua7dc\u{10d50}-\u{10d65}\u{10d70}-\u{10d85}\u{16ea0}-\u{16eb8}\u{16ebb}-\u{16ed3}';
const AFTER_13 = `${AFTER_15}\u2c2f\u2c5f\ua7c0\ua7c1\ua7d0-\ua7d9\u{10570}-\u{105bc}`;
const AFTER_9 = `${AFTER_13}\u0282\u10d0-\u10ff\u1c90-\u1cbf\u1d8e\ua794\ua7b8-\ua7f6\u{16e40}-\u{16e7f}`;

/** The letters that have gained a case since a version of Unicode, as the inside of a character class. */
export const CASED_SINCE = { 9: AFTER_9, 13: AFTER_13, 15: AFTER_15 } as const;

/** No letter with a case lies past the first two planes. */
const CASED_POINTS = 0x20000;
let cased: string[] | undefined;

/** What changing to this case does to each letter that it changes, in order of code points. */
export function changesTo(wanted: Case): Change[] {
  cased ??= Array.from({ length: CASED_POINTS }, (_, point) => String.fromCodePoint(point)).filter((character) =>
    /\p{Changes_When_Casemapped}/u.test(character),
  );
  const change = { upper, lower }[wanted];
  return cased.map((letter): Change => [letter, change(letter)]).filter(([from, to]) => from !== to);
}
