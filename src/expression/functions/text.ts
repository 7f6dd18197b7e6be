import Big from 'big.js';
import type { Dialect } from '../dialect.ts';
import { lower, upper } from '../letter-case.ts';
import { BOOLEAN, INTEGER, TEXT } from '../types.ts';
import { SPACE_RUN, trim } from '../white-space.ts';
import { atLeast, type FunctionDefinition, native, type Printer, type SqlSite, strict } from './definition.ts';

const SPACE_RUNS = new RegExp(SPACE_RUN, 'g');
/** The circled letters are symbols to Unicode, but have a case. */
export const WORD = '[\\p{L}\\p{M}\\p{N}Ⓐ-ⓩ]';

/** A count or position from a number: rounded down, and bounded so that every engine takes it. */
const MAX_POSITION = 1_000_000_000;
const positionOf = (value: Big): number => Math.max(0, Math.min(MAX_POSITION, Number(value.round(0, Big.roundDown))));

/** The call's argument at `index` as a position. */
export function positionSql(operands: readonly string[], { args, dialect }: SqlSite, index: number, least = 0): string {
  const arg = args[index];
  if (arg?.kind === 'literal' && arg.value !== null) return String(Math.max(least, positionOf(arg.value as Big)));
  return dialect.using(operands[index] as string, (n) => {
    const whole = dialect.position(`floor(${n})`);
    return `case when ${n} < ${least} then ${least} when ${n} > ${MAX_POSITION} then ${MAX_POSITION} else ${whole} end`;
  });
}

/** For an engine with `ascii`. Trimming by a list of characters is slow, and the first character mostly settles it. */
export const isBlankByFirstCharacter: Printer = ([text], { dialect }) =>
  dialect.using(
    text,
    (value) => `case when ascii(${value}) between 33 and 126 then false else ${dialect.trim(value)} = '' end`,
  );

/** `map` joins what `change` makes of each character and the one before it, which for the first is no letter. */
export function titleSql(
  dialect: Dialect,
  map: (change: (character: string, previous: string) => string) => string,
): string {
  return map((character, previous) => {
    const [small, capital] = [dialect.changeCase(character, 'lower'), dialect.changeCase(character, 'upper')];
    return `case when ${dialect.patterns.matches(previous, WORD)} then ${small} else ${capital} end`;
  });
}

function textTest(name: string, sql: Printer, holds: (text: string, part: string) => boolean): FunctionDefinition {
  return {
    name,
    docs: [`a ${name} b, ${name}(a, b)`, 'Compares exactly, letter case included.'],
    parameters: ['text', 'text'],
    returns: BOOLEAN,
    sql,
    js: strict(holds),
  };
}

function textChange(
  name: string,
  description: string,
  sql: Printer | undefined,
  js: (text: string) => string,
): FunctionDefinition {
  return { name, docs: [`${name}(text)`, description], parameters: ['text'], returns: TEXT, sql, js: strict(js) };
}

export const textFunctions: FunctionDefinition[] = [
  textTest(
    'startswith',
    ([a, b]) => `position(${b} in ${a}) = 1`,
    (text, part) => text.startsWith(part),
  ),
  textTest(
    'endswith',
    ([a, b]) => `position(reverse(${b}) in reverse(${a})) = 1`,
    (text, part) => text.endsWith(part),
  ),
  textTest(
    'contains',
    ([a, b]) => `position(${b} in ${a}) > 0`,
    (text, part) => text.includes(part),
  ),
  textChange(
    'upper',
    'Upper case, one character at a time.',
    ([text], { dialect }) => dialect.changeCase(text, 'upper'),
    upper,
  ),
  textChange(
    'lower',
    'Lower case, one character at a time.',
    ([text], { dialect }) => dialect.changeCase(text, 'lower'),
    lower,
  ),
  textChange('trim', 'Removes white space from both ends.', ([text], { dialect }) => dialect.trim(text), trim),
  textChange(
    'squeeze',
    'Collapses each run of white space into one space.',
    ([text], { dialect }) => dialect.patterns.replace(text, SPACE_RUN, ' '),
    (text) => text.replace(SPACE_RUNS, ' '),
  ),
  textChange('title', 'Capitalises each run of letters and digits, and lowers the rest.', undefined, (text) =>
    text.replace(new RegExp(`(${WORD})(${WORD}*)`, 'gu'), (_, first, rest) => upper(first) + lower(rest)),
  ),
  textChange(
    'normalize',
    "Unicode's composed form, NFC.",
    ([text]) => `normalize(${text}, NFC)`,
    (text) => text.normalize('NFC'),
  ),
  {
    name: 'is_blank',
    docs: ['is_blank(text)', 'Whether the text is empty or only white space.'],
    parameters: ['text'],
    returns: BOOLEAN,
    sql: ([text], { dialect }) => `${dialect.trim(text)} = ''`,
    js: strict((text: string) => trim(text) === ''),
  },
  {
    name: 'length',
    docs: ['length(text), length(list)', 'Counts code points, or elements.'],
    parameters: ['text'],
    returns: INTEGER,
    sql: ([text], { dialect }) => dialect.length(text),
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
    sql: (args, site) =>
      `substr(${args[0]}, ${positionSql(args, site, 1, 1)}${args.length > 2 ? `, ${positionSql(args, site, 2)}` : ''})`,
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
    sql: (args, site) => `substr(${args[0]}, 1, ${positionSql(args, site, 1)})`,
    js: strict((text: string, length: Big) => [...text].slice(0, positionOf(length)).join('')),
  },
  {
    name: 'right',
    docs: ['right(text, length)', 'The last code points.'],
    parameters: ['text', 'decimal'],
    returns: TEXT,
    sql: (args, site) => `right(${args[0]}, ${positionSql(args, site, 1)})`,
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
    sql: ([a, b], { dialect }) => dialect.concat(dialect.cast(a, TEXT), b),
    js: strict((a: string, b: string) => a + b),
  },
  {
    name: 'concat',
    docs: ['concat(a, b, …)', 'Joins the values that are present, as text. Null if none is.'],
    parameters: atLeast(1, 'printed'),
    returns: TEXT,
    sql: (args, { dialect }) =>
      dialect.usingAll(
        args,
        (texts) =>
          `case when coalesce(${texts.join(', ')}, null) is not null then concat_ws('', ${texts.join(', ')}) end`,
      ),
    js: (args) => (row) => {
      const parts = args.map((arg) => arg(row)).filter((part) => part !== null);
      return parts.length > 0 ? parts.join('') : null;
    },
  },
];
