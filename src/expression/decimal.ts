import Big from 'big.js';
import { AssayError } from './errors.ts';
import { MAX_PRECISION } from './types.ts';

/** A number as programs print it. The exponent is bounded so that no value takes long to expand. */
export const NUMBER_PATTERN = '[+-]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d{1,3})?';
const NUMBER = new RegExp(`^${NUMBER_PATTERN}$`);

export function parseDecimal(text: string): Big | undefined {
  return NUMBER.test(text) ? new Big(text.replace(/^\+/, '')) : undefined;
}

/** The digits that a number has before and after its point, however many. */
export function measureDecimal(value: Big): { digits: number; scale: number } {
  return { digits: Math.max(1, value.e + 1), scale: Math.max(0, value.c.length - value.e - 1) };
}

const Quotient = Big();

/** Rounds half away from zero. */
export function divideDecimals(dividend: Big, divisor: Big, scale: number): Big {
  Quotient.DP = scale;
  return new Big(new Quotient(dividend).div(divisor));
}

export function fitsPrecision(value: Big, scale: number): boolean {
  return value.eq(0) || value.e + 1 + scale <= MAX_PRECISION;
}

/** Throws if the value, written with this many places, has more digits than a decimal holds. */
export function withinPrecision(value: Big, scale: number): Big {
  if (!fitsPrecision(value, scale)) throw new AssayError(`a result needs more than ${MAX_PRECISION} digits`);
  return value;
}

/** Through its digits, as a `Big` can be a negative zero and a decimal cannot. */
export function toFloat(value: Big): number {
  return Number(value.toString());
}
