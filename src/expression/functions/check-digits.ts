import type { Dialect } from '../dialect.ts';
import { decimal } from '../types.ts';

/** A test of text, for each back end. */
export interface TextTest {
  sql: (text: string, dialect: Dialect) => string;
  js: (text: string) => boolean;
}

/** Check digits are computed on digits and capitals, with A standing for the two digits 10, up to Z for 35. */
const asDigits = (text: string): string => Array.from(text, (character) => Number.parseInt(character, 36)).join('');

const ZERO = 48;
const A = 65;
const Z = 90;

/** The digits that each code from ZERO to Z stands for. Those between 9 and A are never looked up. */
const DIGITS = Array.from({ length: Z - ZERO + 1 }, (_, i) => String(ZERO + i < A ? i : ZERO + i - A + 10));

/** Every second digit from the right is doubled. `skipped` digits have come before these. */
function luhnSum(digits: string, skipped: number): number {
  return [...digits].reverse().reduce((sum, digit, i) => {
    const value = Number(digit) * (1 + ((i + skipped) % 2));
    return sum + (value > 9 ? value - 9 : value);
  }, 0);
}

/** The state is twice the sum, plus 1 after an odd number of digits. A table holds what each character adds to it. */
function luhnStep(): string {
  const steps = DIGITS.flatMap((digits) =>
    [0, 1].map((odd) => 2 * luhnSum(digits, odd) + ((odd + digits.length) % 2) - odd),
  );
  return `state + [${steps.join(', ')}][2 * (code - ${ZERO}) + state % 2 + 1]`;
}

const ISIN_LENGTH = 12;

/**
 * Twice the sum, modulo 20, with no value that needs a name. A character adds `even` or `odd`, by how many digits follow
 * it, and twice that is (even + odd) ± (even - odd). The sign flips at each later character that is a single digit.
 */
function doubledLuhnSql(text: string, dialect: Dialect): string {
  const codes = Array.from({ length: ISIN_LENGTH }, (_, i) => dialect.codeOf(`substr(${text}, ${i + 1}, 1)`));
  const term = (code: string, sign: 1 | -1): string => {
    // These letters' codes are 100 to 119, which is 0 to 19 modulo 20.
    const table = DIGITS.map((digits) => 100 + ((40 + luhnSum(digits, 0) + sign * luhnSum(digits, 1)) % 20));
    return dialect.codeOf(`substr('${String.fromCharCode(...table)}', ${code} - ${ZERO - 1}, 1)`);
  };
  const signed = codes.reduce(
    (sum, code) => `(${sum} * case when ${code} < ${A} then -1 else 1 end + ${term(code, -1)})`,
    '0',
  );
  return `(${[signed, ...codes.map((code) => term(code, 1))].join(' + ')})`;
}

/** For the 12 characters of an ISIN. */
export const luhn: TextTest = {
  sql: (text, dialect) =>
    `${dialect.foldCodes?.(`reverse(${text})`, luhnStep()) ?? doubledLuhnSql(text, dialect)} % 20 in (0, 1)`,
  js: (text) => luhnSum(asDigits(text), 0) % 10 === 0,
};

const HALF = decimal(36, 0);

/** The digits are too many for one decimal, so each half is reduced by itself. */
function remainderSql(text: string, dialect: Dialect): string {
  const digits = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].reduce(
    (inner, letter) => `replace(${inner}, '${letter}', '${asDigits(letter)}')`,
    text,
  );
  return dialect.bindOnce(`lpad(${digits}, ${2 * HALF.digits}, '0')`, (padded) => {
    const half = (start: number): string => `${dialect.cast(`substr(${padded}, ${start}, ${HALF.digits})`, HALF)} % 97`;
    return `(${half(1)} * ${10n ** BigInt(HALF.digits) % 97n} + ${half(HALF.digits + 1)}) % 97`;
  });
}

const REMAINDER_STEP = `(case when code < ${A} then state * 10 + code - ${ZERO} else state * 100 + code - ${A - 10} end) % 97`;

/** ISO 7064, for up to 36 characters. */
export const mod97: TextTest = {
  sql: (text, dialect) => `${dialect.foldCodes?.(text, REMAINDER_STEP) ?? remainderSql(text, dialect)} = 1`,
  js: (text) => BigInt(asDigits(text)) % 97n === 1n,
};
