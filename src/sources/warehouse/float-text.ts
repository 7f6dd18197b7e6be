import { withoutTrailingZeros } from '../../expression/functions/conversions.ts';
import type { Printer } from '../../expression/functions/definition.ts';
import { decimal, FLOAT, TEXT } from '../../expression/types.ts';
import type { QueryDialect } from '../dialect.ts';

/** How an engine writes a finite float other than zero, in the fewest digits that read back as it. */
export interface FloatDigits {
  /** In any form that can be cast to a decimal. It is asked only of sizes from 0.0001 to 10^16. */
  plain(float: string): string;
  /** As `1.5e+16` or `1e-05`. It is asked only of other sizes. */
  scientific(float: string): string;
}

/** It holds 17 digits at any size that is written without an exponent. */
const PLAIN = decimal(16, 20);

/** `whole` follows the digits of a whole number. */
export function shortestText(float: string, dialect: QueryDialect, digits: FloatDigits, whole = ''): string {
  return dialect.using(float, (value) => {
    const [least, most] = [1e-4, 1e16].map((size) => dialect.literal(FLOAT, size));
    const plain = withoutTrailingZeros(dialect.cast(dialect.cast(digits.plain(value), PLAIN), TEXT));
    const ended = whole
      ? dialect.concat(plain, `case when ${value} = floor(${value}) then '${whole}' else '' end`)
      : plain;
    return `case when ${value} = 0 then '0${whole}' when abs(${value}) >= ${least} and abs(${value}) < ${most} then ${ended}
      when ${dialect.isFinite(value)} then ${digits.scientific(value)}
      when ${dialect.withoutNaN(value)} > 0 then 'inf' when ${value} < 0 then '-inf' when ${value} is not null then 'nan' end`;
  });
}

export function floatPrinter(digits: FloatDigits): Printer {
  return ([float], { dialect }) => shortestText(float, dialect as QueryDialect, digits);
}
