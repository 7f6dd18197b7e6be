import type { Dialect } from '../dialect.ts';

/** A test of text, for each back end. */
export interface TextTest {
  sql: (text: string, dialect: Dialect) => string;
  js: (text: string) => boolean;
}

/** Check digits are computed on digits and capitals, with A standing for the two digits 10, up to Z for 35. */
const asDigits = (text: string): string => Array.from(text, (character) => Number.parseInt(character, 36)).join('');

/** The same in SQL, as `chunks` integers of nine digits each. */
function chunksSql(text: string, chunks: number, dialect: Dialect, body: (chunks: string[]) => string): string {
  const digits = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].reduce(
    (inner, letter) => `replace(${inner}, '${letter}', '${asDigits(letter)}')`,
    text,
  );
  return dialect.bindOnce(`lpad(${digits}, ${9 * chunks}, '0')`, (padded) =>
    body(Array.from({ length: chunks }, (_, i) => dialect.integer(`substr(${padded}, ${9 * i + 1}, 9)`))),
  );
}

/** Every second digit from the right is doubled. `skipped` digits have come before these. */
export function luhnSum(digits: string, skipped: number): number {
  return [...digits].reverse().reduce((sum, digit, i) => {
    const value = Number(digit) * (1 + ((i + skipped) % 2));
    return sum + (value > 9 ? value - 9 : value);
  }, 0);
}

/** For up to 13 characters. */
export const luhn: TextTest = {
  sql: (text, dialect) =>
    chunksSql(text, 3, dialect, (chunks) => {
      const terms = chunks.toReversed().flatMap((chunk, i) =>
        Array.from({ length: 9 }, (_, place) => {
          const digit = `${dialect.quotient(chunk, String(10 ** place))} % 10`;
          // The digits of twice a digit add up to what 11/5 of it ends in.
          return (9 * i + place) % 2 === 0 ? digit : dialect.quotient(`(${digit} * 11)`, '5');
        }),
      );
      return `(${terms.join(' + ')}) % 10 = 0`;
    }),
  js: (text) => luhnSum(asDigits(text), 0) % 10 === 0,
};

/** ISO 7064, for up to 36 characters. */
export const mod97: TextTest = {
  sql: (text, dialect) =>
    chunksSql(
      text,
      8,
      dialect,
      (chunks) => `${chunks.reduce((rest, chunk) => `(${rest} % 97 * 1000000000 + ${chunk})`)} % 97 = 1`,
    ),
  js: (text) => BigInt(asDigits(text)) % 97n === 1n,
};
