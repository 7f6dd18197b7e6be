import Big from 'big.js';
import { parseDecimal } from '../expression/decimal.ts';
import type { Column } from './dataset.ts';

/** A value as reported. A number that a double cannot hold is a string. */
export type Reported = null | boolean | number | string | Reported[] | { [name: string]: Reported };

export function reportNumber(value: Big | string): number | string {
  const exact = typeof value === 'string' ? parseDecimal(value) : value;
  if (!exact) return String(value).replace(/inf$/, 'Infinity').replace(/-?nan/, 'NaN');
  const double = Number(exact);
  // Past 2^53 a double may print as the same digits, yet other readers of the JSON would round them.
  const isHeld =
    Number.isFinite(double) &&
    new Big(double).eq(exact) &&
    (Math.abs(double) <= Number.MAX_SAFE_INTEGER || /e/i.test(String(value)));
  return isHeld ? double : typeof value === 'string' ? value : exact.toFixed();
}

/** The reported form of what a dialect's `print` gave. */
export function report(text: string | null, { type, json }: Pick<Column, 'type' | 'json'>): Reported {
  if (text === null) return null;
  if (type.kind === 'decimal' || type.kind === 'float') return reportNumber(text);
  if (json === 'number') return parseDecimal(text) && !/^0\d/.test(text) ? reportNumber(text) : text;
  if (type.kind === 'boolean' || json === 'boolean') return text === 'true' || (text === 'false' ? false : text);
  const isSafeJson = (type.kind === 'list' || type.kind === 'record') && !/[\d.]{17}|NaN|Infinity/.test(text);
  return isSafeJson ? JSON.parse(text) : text;
}
