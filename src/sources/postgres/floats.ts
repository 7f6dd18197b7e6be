import type { Printer } from '../../expression/functions/definition.ts';
import { firstFaithful } from '../readings.ts';
import type { FloatDigits } from '../warehouse/float-text.ts';

const double = (value: string): string => `cast(${value} as double precision)`;
const INFINITY = double("'Infinity'");

/**
 * The engine never prints digits that lie halfway to the next float, though they may read back: its 1e23 is
 * 9.999999999999999e+22. Only whole numbers, from `least` to `most` in size, can be so.
 */
function shortest(float: string, type: string, counts: readonly number[], [least, most]: [string, string]): string {
  const own = `cast(${float} as text)`;
  const rounded = counts.map((count) => `to_char(${double(float)}, '9.${'9'.repeat(count - 1)}EEEE')`);
  const found = firstFaithful([...rounded, own], (digits) => `cast(${digits} as ${type}) = ${float}`);
  return `case when abs(${float}) between ${least} and ${most} then ${found} else ${own} end`;
}

export const POSTGRES_DIGITS: FloatDigits = {
  shortest: (float) => `cast(${float} as text)`,
  scientific: (float) =>
    `regexp_replace(ltrim(${shortest(float, 'double precision', [15, 16], ['1e16', '1e40'])}), '\\.?0*e', 'e')`,
};

/** Through its digits, so that a stored 0.1 is 0.1 and not 0.10000000149. */
export const realAsDouble = (real: string): string => double(shortest(real, 'real', [6, 7, 8], ['1e7', '1e20']));

/** A finite float's size is `mantissa` × 2 ^ `exponent`. */
function partsOf(float: string): { mantissa: string; exponent: string } {
  const bits = `cast(cast('x' || encode(float8send(abs(${float})), 'hex') as bit(64)) as bigint)`;
  const biased = `greatest(${bits} >> 52, 1)`;
  return { mantissa: `(${bits} - ((${biased} - 1) << 52))`, exponent: `(${biased} - 1075)` };
}

/** The engine has no remainder of floats, and its cast to `numeric` rounds them, so this works on their bits. */
export const floatRemainder: Printer = (args, { dialect }) =>
  dialect.usingAll(args, ([a, b]) => {
    const [left, right] = [partsOf(a), partsOf(b)];
    const scaled = `${left.mantissa} * power(cast(2 as numeric), ${left.exponent} - ${right.exponent})`;
    const size = `${double(`mod(${scaled}, ${right.mantissa})`)} * power(${double('2')}, ${right.exponent})`;
    return `case when abs(${a}) < abs(${b}) then ${a} when ${b} <> 0 and abs(${a}) < ${INFINITY} then sign(${a}) * ${size} end`;
  });

/** The engine raises an error for a negative number to a fractional power, and for zero to a negative one. */
export const floatPower: Printer = (args, { dialect }) =>
  dialect.usingAll(
    args,
    ([a, b]) =>
      `case when ${a} < 0 and ${b} <> floor(${b}) then case when - ${a} = ${INFINITY} then power(- ${a}, ${b}) end
        when ${a} = 0 and ${b} < 0 then ${INFINITY} else power(${a}, ${b}) end`,
  );
