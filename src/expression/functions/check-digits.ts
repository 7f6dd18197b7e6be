/** A test of text, for each back end. */
export interface TextTest {
  sql: (text: string) => string;
  js: (text: string) => boolean;
}

/** Check digits are computed on digits and capitals, with A standing for the two digits 10, up to Z for 35. */
const asDigits = (text: string): string => Array.from(text, (character) => Number.parseInt(character, 36)).join('');

const ZERO = 48;
const A = 65;
const Z = 90;

/** Folds the characters' codes into an integer. `step` is SQL over `state` and `code`. */
function foldSql(text: string, step: string): string {
  const codes = `list_transform(string_split(${text}, ''), lambda letter: ascii(letter))`;
  return `list_reduce(${codes}, lambda state, code: ${step}, 0)`;
}

/** Every second digit from the right is doubled. `skipped` digits have come before these. */
function luhnSum(digits: string, skipped: number): number {
  return [...digits].reverse().reduce((sum, digit, i) => {
    const value = Number(digit) * (1 + ((i + skipped) % 2));
    return sum + (value > 9 ? value - 9 : value);
  }, 0);
}

export const luhn: TextTest = {
  // The state is twice the sum, plus 1 after an odd number of digits. A table holds what each character adds to it.
  sql: (text) => {
    const steps = Array.from({ length: 2 * (Z - ZERO + 1) }, (_, i) => {
      const [code, odd] = [ZERO + Math.floor(i / 2), i % 2];
      const digits = String(code < A ? code - ZERO : code - A + 10);
      return 2 * luhnSum(digits, odd) + ((odd + digits.length) % 2) - odd;
    });
    const step = `state + [${steps.join(', ')}][2 * (code - ${ZERO}) + state % 2 + 1]`;
    return `${foldSql(`reverse(${text})`, step)} // 2 % 10 = 0`;
  },
  js: (text) => luhnSum(asDigits(text), 0) % 10 === 0,
};

/** ISO 7064. */
export const mod97: TextTest = {
  sql: (text) => {
    const appended = `case when code < ${A} then state * 10 + code - ${ZERO} else state * 100 + code - ${A - 10} end`;
    return `${foldSql(text, `(${appended}) % 97`)} = 1`;
  },
  js: (text) => BigInt(asDigits(text)) % 97n === 1n,
};
