import type { FloatDigits } from '../warehouse/float-text.ts';

interface Width {
  readonly type: string;
  /** Any number with this many digits reads back, so fewer need no trial, except below `leastNormal`. */
  readonly sure: number;
  /** These many digits tell any two floats apart. */
  readonly most: number;
  readonly leastNormal: string;
}

const DOUBLE: Width = { type: 'double', sure: 15, most: 17, leastNormal: '2.3e-308' };
const REAL: Width = { type: 'real', sure: 6, most: 9, leastNormal: '1.2e-38' };

/** A positive float to so many places after its first digit. Java's last digit can be off for large whole numbers. */
function rounded(size: string, places: string): string {
  const form = `'%.' || cast(${places} as varchar) || 'e'`;
  const whole = (double: string): string => `cast(cast(${double} as bigint) as decimal(19, 0))`;
  const exact = `${whole(`floor(${size} / power(2, 62))`)} * ${2n ** 62n} + ${whole(`${size} % power(2, 62)`)}`;
  return `if(${size} between 1e16 and 4e37, format(${form}, ${exact}), format(${form}, cast(${size} as double)))`;
}

/** Java before 19 prints more digits than it needs, so ever more are tried until they read back. */
function shortest(float: string, { type, sure, most, leastNormal }: Width): string {
  const size = `abs(${float})`;
  const counts = `sequence(if(${size} < ${leastNormal}, 0, ${sure - 1}), ${most - 1})`;
  const nearest = rounded(size, 'places');
  // A power of two lies nearer to the float below it, so digits above it may read back where the nearest do not.
  const above = `cast(try_cast(split_part(digits, 'e', 1) as decimal(18, ${most - 2})) + 0.${'1'.padStart(most - 2, '0')} as varchar)
    || 'e' || split_part(digits, 'e', 2)`;
  const faithful = `case when try_cast(digits as ${type}) = ${size} then digits
    when places = ${most - 2} and try_cast(${above} as ${type}) = ${size} then ${above} end`;
  const step = `coalesce(found, element_at(transform(array[${nearest}], digits -> ${faithful}), 1))`;
  return `(if(${float} < 0, '-', '') || reduce(${counts}, cast(null as varchar), (found, places) -> ${step}, found -> found))`;
}

export const TRINO_DIGITS: FloatDigits = {
  shortest: (float) => shortest(float, DOUBLE),
  scientific: (_, digits) => `regexp_replace(${digits}, '\\.?0*e', 'e')`,
};

/** Through its digits, so that a stored 0.1 is 0.1 and not 0.10000000149. */
export const realAsDouble = (real: string): string =>
  `if(is_finite(${real}) and ${real} <> 0, cast(${shortest(real, REAL)} as double), cast(${real} as double))`;
