import { whole } from '../sql-text.ts';
import { BOOLEAN } from '../types.ts';
import { luhn, mod97, type TextTest } from './check-digits.ts';
import { type FunctionDefinition, strict } from './definition.ts';
import { COUNTRIES, CURRENCIES } from './iso-codes.ts';

/** The pattern must mean the same to JavaScript and RE2, and backtrack only a little. */
function shaped(pattern: string, checkDigits?: TextTest): TextTest {
  let compiled: RegExp | undefined;
  return {
    sql: (text, dialect) =>
      dialect.using(text, (value) => {
        const fits = dialect.patterns.matches(value, whole(pattern));
        return checkDigits
          ? `case when ${fits} then ${checkDigits.sql(value, dialect)} when ${value} is not null then false end`
          : fits;
      }),
    js: (text) => {
      compiled ??= new RegExp(whole(pattern), 'u');
      return compiled.test(text) && (checkDigits?.js(text) ?? true);
    },
  };
}

function listed(codes: readonly string[]): TextTest {
  return {
    sql: (text, dialect) => dialect.among(text, codes.map(dialect.quoteText)),
    js: (text) => codes.includes(text),
  };
}

const ibanDigits: TextTest = {
  sql: (text, dialect) =>
    mod97.sql(`replace(${dialect.concat(`substr(${text}, 5)`, `substr(${text}, 1, 4)`)}, ' ', '')`, dialect),
  js: (text) => mod97.js((text.slice(4) + text.slice(0, 4)).replaceAll(' ', '')),
};

/** RE2 takes milliseconds to compile each Unicode class, so patterns name one letter that stands for all of these. */
const OTHER_LETTER = '[^\\x00-\\x7f\\P{L}]|[^\\x00-\\x7f\\P{N}]|\\p{M}';
const STAND_IN = 'é';

function inAnyScript({ sql, js }: TextTest): TextTest {
  return {
    sql: (text, dialect) =>
      sql(
        dialect.using(
          text,
          (value) =>
            `case when ${dialect.isAscii(value)} then ${value} else ${dialect.patterns.replace(value, OTHER_LETTER, STAND_IN)} end`,
        ),
        dialect,
      ),
    js: (text) => js(text.replace(new RegExp(OTHER_LETTER, 'gu'), STAND_IN)),
  };
}

const LETTER = `A-Za-z0-9${STAND_IN}`;
const LABEL = `[${LETTER}]+(?:-+[${LETTER}]+)*`;
const ATOM = `[${LETTER}!#$%&'*+/=?^_\`{|}~-]+`;
const VISIBLE = '[^\\p{Z}\\p{Cc}<>"]';

const formats = {
  email: [
    'An address with a dotted domain, without quoting or comments.',
    inAnyScript(shaped(`${ATOM}(?:\\.${ATOM})*@(?:${LABEL}\\.)+${LABEL}`)),
  ],
  url: [
    'An absolute URL with a scheme and a host.',
    inAnyScript(
      shaped(
        `[A-Za-z][A-Za-z0-9+.-]*://(?:[^\\p{Z}\\p{Cc}/?#@]+@)?(?:[${LETTER}_-]+(?:\\.[${LETTER}_-]+)*\\.?|\\[[0-9A-Fa-f:.]+\\])(?::[0-9]{1,5})?(?:[/?#]${VISIBLE}*)?`,
      ),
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
} satisfies Record<string, [description: string, test: TextTest]>;

export type FormatName = keyof typeof formats;
export const FORMAT_NAMES = Object.keys(formats) as [FormatName, ...FormatName[]];

export const formatFunctions: FunctionDefinition[] = Object.entries(formats).map(([format, [description, test]]) => ({
  name: `is_${format}`,
  docs: [`is_${format}(text)`, description],
  parameters: ['text'],
  returns: BOOLEAN,
  sql: ([text], { dialect }) => test.sql(text, dialect),
  js: strict(test.js),
}));
