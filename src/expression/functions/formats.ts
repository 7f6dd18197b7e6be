import { amongSql, bindOnce, quoteText, using } from '../sql-text.ts';
import { BOOLEAN } from '../types.ts';
import { type FunctionDefinition, strict } from './definition.ts';
import { COUNTRIES, CURRENCIES } from './iso-codes.ts';

interface Test {
  sql: (text: string) => string;
  js: (text: string) => boolean;
}

/** The pattern must mean the same to JavaScript and RE2, and backtrack only a little. */
function shaped(pattern: string, checkDigits?: Test): Test {
  let compiled: RegExp | undefined;
  return {
    sql: (text) =>
      using(text, (value) => {
        const fits = `regexp_full_match(${value}, ${quoteText(pattern)})`;
        return checkDigits
          ? `case when ${fits} then ${checkDigits.sql(value)} when ${value} is not null then false end`
          : fits;
      }),
    js: (text) => {
      compiled ??= new RegExp(`^(?:${pattern})$`, 'u');
      return compiled.test(text) && (checkDigits?.js(text) ?? true);
    },
  };
}

function listed(codes: readonly string[]): Test {
  return { sql: (text) => amongSql(text, codes.map(quoteText)), js: (text) => codes.includes(text) };
}

/** Check digits are computed with A as 10, up to Z as 35. */
const asDigits = (text: string): string => Array.from(text, (character) => Number.parseInt(character, 36)).join('');
const asDigitsSql = (text: string): string =>
  Array.from({ length: 26 }).reduce<string>(
    (sql, _, i) => `replace(${sql}, '${String.fromCharCode(65 + i)}', '${10 + i}')`,
    text,
  );

const luhn: Test = {
  sql: (text) =>
    bindOnce(asDigitsSql(text), (digits) => {
      const digit = `ascii(substr(${digits}, -place, 1)) - 47`;
      const weighted = `case when place % 2 = 0 then [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][${digit}] else ${digit} - 1 end`;
      return `list_sum(list_transform(range(1, length(${digits}) + 1), lambda place: ${weighted})) % 10 = 0`;
    }),
  js: (text) =>
    [...asDigits(text)].reverse().reduce((sum, digit, i) => {
      const value = Number(digit) * (1 + (i % 2));
      return sum + (value > 9 ? value - 9 : value);
    }, 0) %
      10 ===
    0,
};

/** ISO 7064. At most 68 digits, taken sixteen at a time so that each step fits in 64 bits. */
const mod97: Test = {
  sql: (text) =>
    bindOnce(`lpad(${asDigitsSql(text)}, 80, '0')`, (digits) => {
      const step = (remainder: string, start: number): string =>
        `(${remainder} * 10000000000000000 + cast(substr(${digits}, ${start}, 16) as bigint)) % 97`;
      return `${[1, 17, 33, 49, 65].reduce(step, '0')} = 1`;
    }),
  js: (text) => BigInt(asDigits(text)) % 97n === 1n,
};

const ibanDigits: Test = {
  sql: (text) => mod97.sql(`replace(substr(${text}, 5) || left(${text}, 4), ' ', '')`),
  js: (text) => mod97.js((text.slice(4) + text.slice(0, 4)).replaceAll(' ', '')),
};

const LETTER = '\\p{L}\\p{M}\\p{N}';
const LABEL = `[${LETTER}]+(?:-+[${LETTER}]+)*`;
const ATOM = `[${LETTER}!#$%&'*+/=?^_\`{|}~-]+`;
const VISIBLE = '[^\\p{Z}\\p{Cc}<>"]';

const formats = {
  email: [
    'An address with a dotted domain, without quoting or comments.',
    shaped(`${ATOM}(?:\\.${ATOM})*@(?:${LABEL}\\.)+${LABEL}`),
  ],
  url: [
    'An absolute URL with a scheme and a host.',
    shaped(
      `[A-Za-z][A-Za-z0-9+.-]*://(?:[^\\p{Z}\\p{Cc}/?#@]+@)?(?:[${LETTER}_-]+(?:\\.[${LETTER}_-]+)*\\.?|\\[[0-9A-Fa-f:.]+\\])(?::[0-9]{1,5})?(?:[/?#]${VISIBLE}*)?`,
    ),
  ],
  uuid: [
    '32 hexadecimal digits, hyphenated 8-4-4-4-12, in either case.',
    shaped('[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}'),
  ],
  isin: ['ISO 6166, with its check digit.', shaped('[A-Z]{2}[A-Z0-9]{9}[0-9]', luhn)],
  lei: ['ISO 17442, with its check digits.', shaped('[A-Z0-9]{18}[0-9]{2}', mod97)],
  iban: [
    "ISO 13616, with its check digits; spaces may group it. A country's own length is not checked.",
    shaped('[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]){11,30}', ibanDigits),
  ],
  country: ['An ISO 3166-1 alpha-2 code, in capitals.', listed(COUNTRIES)],
  currency: ['An ISO 4217 code, in capitals.', listed(CURRENCIES)],
} satisfies Record<string, [description: string, test: Test]>;

export type FormatName = keyof typeof formats;
export const FORMAT_NAMES = Object.keys(formats) as [FormatName, ...FormatName[]];

export const formatFunctions: FunctionDefinition[] = Object.entries(formats).map(([format, [description, test]]) => ({
  name: `is_${format}`,
  docs: [`is_${format}(text)`, description],
  parameters: ['text'],
  returns: BOOLEAN,
  sql: ([text]) => test.sql(text),
  js: strict(test.js),
}));
