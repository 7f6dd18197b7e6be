import { firstFaithful } from '../readings.ts';
import type { FloatDigits } from '../warehouse/float-text.ts';

/** By way of JSON, as MySQL's cast rounds to 22 characters. The inner cast drops any fixed number of places. */
export const ownText = (float: string): string =>
  `nullif(cast(json_extract(json_array(cast(${float} as double)), '$[0]') as char), 'null')`;

/** The engine's digits are the shortest, but it writes `1e16`, `1e-7`, `0.00001` and `12345678901234568` as it sees fit. */
function scientific(float: string): string {
  const text = ownText(`abs(${float})`);
  const digits = `trim(both '0' from replace(substring_index(${text}, 'e', 1), '.', ''))`;
  const mantissa = `trim(trailing '.' from rtrim(insert(concat(${digits}, ' '), 2, 0, '.')))`;
  // The float's own logarithm may fall on the wrong side of a whole number.
  const exponent = `abs(cast(round(log10(abs(${float})) - log10(${mantissa})) as signed))`;
  return `concat(if(${float} < 0, '-', ''), ${mantissa}, if(abs(${float}) < 1, 'e-', 'e+'), if(abs(${float}) between 1e-9 and 1, '0', ''), ${exponent})`;
}

export const MYSQL_DIGITS: FloatDigits = { shortest: ownText, scientific };

const GREATEST_SINGLE = '3.4028234663852886e38';
const LEAST_NORMAL_SINGLE = '1.1754943508222875e-38';

/** Through its digits, so that a stored 0.1 is 0.1 and not 0.10000000149. The engine prints only six of up to nine. */
export function singleAsDouble(single: string): string {
  const exact = `cast(${single} as double)`;
  const rounded = (count: number): string => {
    const exponent = `cast(floor(log10(abs(${exact}))) - ${count - 1} as signed)`;
    return `cast(concat(cast(round(${exact} / pow(10, ${exponent})) as signed), 'e', ${exponent}) as double)`;
  };
  const readsBack = (double: string): string =>
    `cast(least(abs(${double}), ${GREATEST_SINGLE}) as float) = abs(${exact})`;
  const normal = firstFaithful([`cast(cast(${single} as char) as double)`, ...[7, 8, 9].map(rounded)], readsBack);
  const tiny = firstFaithful([1, 2, 3, 4, 5, 6, 7, 8].map(rounded), readsBack);
  return `cast(case when ${exact} = 0 or abs(${exact}) >= ${LEAST_NORMAL_SINGLE} then ${normal} else ${tiny} end as double)`;
}
