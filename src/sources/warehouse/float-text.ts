import type { Dialect } from '../../expression/dialect.ts';
import { withoutTrailingZeros } from '../../expression/functions/conversions.ts';
import type { Printer } from '../../expression/functions/definition.ts';
import { decimal, FLOAT, TEXT } from '../../expression/types.ts';

/** How an engine writes a float in the fewest digits that read back as it. */
export interface FloatDigits {
  /** In any form that can be cast to a decimal. For zero, infinity and NaN it may be anything but an error. */
  shortest(float: string): string;
  /** As `1.5e+16` or `1e-05`, given what `shortest` gave. It is asked only of sizes that need an exponent. */
  scientific(float: string, shortest: string): string;
}

/** It holds 17 digits at any size that is written without an exponent. */
const PLAIN = decimal(16, 20);

/** With an exponent below 0.0001 and from 10^16. `whole` follows the digits of a whole number that has none. */
export function shortestText(float: string, dialect: Dialect, digits: FloatDigits, whole = ''): string {
  const [least, most, greatest] = [1e-4, 1e16, Number.MAX_VALUE].map((size) => dialect.literal(FLOAT, size));
  return dialect.using(float, (value) =>
    dialect.using(digits.shortest(value), (shortest) => {
      const plain = withoutTrailingZeros(dialect.cast(dialect.cast(shortest, PLAIN), TEXT));
      const ending = `case when ${value} = floor(${value}) then '${whole}' else '' end`;
      return `case when ${value} = 0 then '0${whole}'
        when abs(${value}) >= ${least} and abs(${value}) < ${most} then ${whole ? dialect.concat(plain, ending) : plain}
        when abs(${value}) <= ${greatest} then ${digits.scientific(value, shortest)}
        when ${dialect.withoutNaN(value)} > 0 then 'inf' when ${value} < 0 then '-inf' when ${value} is not null then 'nan' end`;
    }),
  );
}

export function floatPrinter(digits: FloatDigits): Printer {
  return ([float], { dialect }) => shortestText(float, dialect, digits);
}
