import Big from 'big.js';
import { quoteText, using } from '../sql-text.ts';
import { BOOLEAN, INTEGER, TEXT } from '../types.ts';
import { atLeast, type FunctionDefinition, native, strict } from './definition.ts';

/** Unicode's White_Space characters. Engines disagree on `\s`, so every back end is given this list. */
const WHITE_SPACE =
  ' \t\n\v\f\r\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';
const SPACE_RUN = `[${WHITE_SPACE}]+`;
const SPACE_RUNS = new RegExp(SPACE_RUN, 'g');
/** The circled letters are symbols to Unicode, but have a case. */
const WORD = '[\\p{L}\\p{M}\\p{N}Ⓐ-ⓩ]';

export function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && WHITE_SPACE.includes(text.charAt(start))) start++;
  while (end > start && WHITE_SPACE.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** The engine's trim with a list of characters is slow, and most values have nothing to trim. */
export function trimSql(text: string): string {
  const trimmed = (value: string): string => `trim(${value}, ${quoteText(WHITE_SPACE)})`;
  const isBare = (value: string): string =>
    `ascii(${value}) between 33 and 126 and ascii(${value}[-1]) between 33 and 126`;
  return using(text, (value) => `case when ${isBare(value)} then ${value} else ${trimmed(value)} end`);
}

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

const upper = (text: string): string => changeCase(text, (part) => part.toUpperCase(), singleCapital);
/** Only İ has a longer small form. */
export const lower = (text: string): string =>
  changeCase(
    text,
    (part) => part.toLowerCase(),
    () => 'i',
  );

/** Text of ASCII words and spaces is split without a pattern, which is several times faster. */
function titleSql(text: string): string {
  const joined = (runs: string, separator: string): string =>
    `list_aggregate(list_transform(${runs}, lambda run: upper(run[1]) || lower(run[2:])), 'string_agg', '${separator}')`;
  return using(text, (value) => {
    const words = joined(`string_split(${value}, ' ')`, ' ');
    const runs = `regexp_extract_all(${value}, '(?s)${WORD}+|.')`;
    return `case when regexp_full_match(${value}, '[A-Za-z0-9 ]*') then ${words} else ${joined(runs, '')} end`;
  });
}

/** A count or position from a number: rounded down, and bounded so that every engine takes it. */
const MAX_POSITION = 1_000_000_000;
const positionOf = (value: Big): number => Math.max(0, Math.min(MAX_POSITION, Number(value.round(0, Big.roundDown))));
const positionSql = (value: string): string =>
  using(
    value,
    (n) =>
      `case when ${n} < 0 then 0 when ${n} > ${MAX_POSITION} then ${MAX_POSITION} else cast(floor(${n}) as bigint) end`,
  );

function textTest(name: string, sqlName: string, holds: (text: string, part: string) => boolean): FunctionDefinition {
  return {
    name,
    docs: [`a ${name} b, ${name}(a, b)`, 'Compares exactly, letter case included.'],
    parameters: ['text', 'text'],
    returns: BOOLEAN,
    sql: native(sqlName),
    js: strict(holds),
  };
}

function textChange(
  name: string,
  description: string,
  sql: (text: string) => string,
  js: (text: string) => string,
): FunctionDefinition {
  return {
    name,
    docs: [`${name}(text)`, description],
    parameters: ['text'],
    returns: TEXT,
    sql: ([text]) => sql(text),
    js: strict(js),
  };
}

export const textFunctions: FunctionDefinition[] = [
  textTest('startswith', 'starts_with', (text, part) => text.startsWith(part)),
  textTest('endswith', 'ends_with', (text, part) => text.endsWith(part)),
  textTest('contains', 'contains', (text, part) => text.includes(part)),
  textChange('upper', 'Upper case, one character at a time.', (text) => `upper(${text})`, upper),
  textChange('lower', 'Lower case, one character at a time.', (text) => `lower(${text})`, lower),
  textChange('trim', 'Removes white space from both ends.', trimSql, trim),
  textChange(
    'squeeze',
    'Collapses each run of white space into one space.',
    (text) => `regexp_replace(${text}, ${quoteText(SPACE_RUN)}, ' ', 'g')`,
    (text) => text.replace(SPACE_RUNS, ' '),
  ),
  textChange('title', 'Capitalises each run of letters and digits, and lowers the rest.', titleSql, (text) =>
    text.replace(new RegExp(`(${WORD})(${WORD}*)`, 'gu'), (_, first, rest) => upper(first) + lower(rest)),
  ),
  textChange(
    'normalize',
    "Unicode's composed form, NFC.",
    (text) => `nfc_normalize(${text})`,
    (text) => text.normalize('NFC'),
  ),
  {
    name: 'is_blank',
    docs: ['is_blank(text)', 'Whether the text is empty or only white space.'],
    parameters: ['text'],
    returns: BOOLEAN,
    sql: ([text]) =>
      using(
        text,
        (value) =>
          `case when ascii(${value}) between 33 and 126 then false else trim(${value}, ${quoteText(WHITE_SPACE)}) = '' end`,
      ),
    js: strict((text: string) => trim(text) === ''),
  },
  {
    name: 'length',
    docs: ['length(text), length(list)', 'Counts code points, or elements.'],
    parameters: ['text'],
    returns: INTEGER,
    sql: ([text]) => `length(cast(${text} as varchar))`,
    js: strict((text: string) => new Big([...text].length)),
  },
  {
    name: 'substring',
    docs: [
      'substring(text, start), substring(text, start, length)',
      'Counts code points from 1. A start below 1 is 1.',
    ],
    parameters: (count) => (count === 2 || count === 3 ? ['text', 'decimal', 'decimal'] : undefined),
    returns: TEXT,
    sql: ([text, start, ...length]) =>
      `substr(${[text, using(positionSql(start), (n) => `(${n} + cast(${n} = 0 as integer))`), ...length.map(positionSql)].join(', ')})`,
    js: strict((text: string, start: Big, length?: Big) => {
      const from = Math.max(1, positionOf(start)) - 1;
      return [...text].slice(from, length && from + positionOf(length)).join('');
    }),
  },
  {
    name: 'left',
    docs: ['left(text, length)', 'The first code points.'],
    parameters: ['text', 'decimal'],
    returns: TEXT,
    sql: ([text, length]) => `left(${text}, ${positionSql(length)})`,
    js: strict((text: string, length: Big) => [...text].slice(0, positionOf(length)).join('')),
  },
  {
    name: 'right',
    docs: ['right(text, length)', 'The last code points.'],
    parameters: ['text', 'decimal'],
    returns: TEXT,
    sql: ([text, length]) => `right(${text}, ${positionSql(length)})`,
    js: strict((text: string, length: Big) =>
      positionOf(length) ? [...text].slice(-positionOf(length)).join('') : '',
    ),
  },
  {
    name: 'replace',
    docs: ["replace(text, old, new), replace(text: 'old'='new', …)", 'Replaces every occurrence.'],
    parameters: ['text', 'text', 'text'],
    returns: TEXT,
    sql: native('replace'),
    js: strict((text: string, old: string, next: string) => (old === '' ? text : text.split(old).join(next))),
  },
  {
    name: '||',
    docs: ['a || b', 'Joins two values as text. Null if either is missing.'],
    parameters: ['printed', 'printed'],
    returns: TEXT,
    sql: ([a, b]) => `cast(${a} as varchar) || ${b}`,
    js: strict((a: string, b: string) => a + b),
  },
  {
    name: 'concat',
    docs: ['concat(a, b, …)', 'Joins the values that are present, as text. Null if none is.'],
    parameters: atLeast(1, 'printed'),
    returns: TEXT,
    sql: (args) => `list_aggregate(cast([${args.join(', ')}] as varchar[]), 'string_agg', '')`,
    js: (args) => (row) => {
      const parts = args.map((arg) => arg(row)).filter((part) => part !== null);
      return parts.length > 0 ? parts.join('') : null;
    },
  },
];
