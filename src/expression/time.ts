import Big from 'big.js';
import { AssayError } from './errors.ts';

/** Times and durations are counts of microseconds. */
export const SECOND = 1_000_000n;
export const DAY = 86_400n * SECOND;

/** ISO 8601 with a `T` or a space. Valid in both JavaScript and RE2. */
export const ISO_TIME_PATTERN =
  '(\\d{4}-\\d\\d-\\d\\d)(?:[T ]((?:[01]\\d|2[0-3]):[0-5]\\d)(?::([0-5]\\d)(?:\\.(\\d{1,9}))?)?(Z|[+-](?:0\\d|1[0-4])(?::?[0-5]\\d)?)?)?';
const ISO_TIME = new RegExp(`^${ISO_TIME_PATTERN}$`);

/** A time without a zone is UTC, and a date is its midnight. */
export function parseTime(text: string): bigint | undefined {
  const [, date, clock = '00:00', seconds = '00', fraction = '', zone = 'Z'] = ISO_TIME.exec(text) ?? [];
  // JavaScript rolls 30 February over into March.
  if (!date || !new Date(date).toJSON()?.startsWith(date)) return undefined;
  const offset = zone === 'Z' ? zone : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
  return (
    BigInt(Date.parse(`${date}T${clock}:${seconds}${offset}`)) * 1000n + BigInt(fraction.padEnd(6, '0').slice(0, 6))
  );
}

export function floorTo(time: bigint, unit: bigint): bigint {
  return time - (((time % unit) + unit) % unit);
}

export function toDate(time: bigint): Date {
  return new Date(Number(floorTo(time, 1000n) / 1000n));
}

export function fromDate(date: Date): bigint {
  return BigInt(date.getTime()) * 1000n;
}

/** Throws if a time or a duration is past 64 bits, some 292,000 years. */
export function withinRange(micros: bigint): bigint {
  if (BigInt.asIntN(64, micros) !== micros) throw new AssayError('a time or a duration is out of range');
  return micros;
}

/** The calendar repeats every 400 years, which lets a `Date` stand for times beyond its own range. */
const CYCLE = 146_097n * DAY;
const CYCLE_YEARS = 400;

/** A time's year, and a `Date` that has its other parts. */
export function calendarOf(time: bigint): { year: number; date: Date } {
  const date = toDate(time % CYCLE);
  return { year: date.getUTCFullYear() + Number(time / CYCLE) * CYCLE_YEARS, date };
}

/** Stops at the last day of a shorter month. */
export function addMonths(time: bigint, months: bigint): bigint {
  const cycleMonths = BigInt(CYCLE_YEARS * 12);
  const { date: start } = calendarOf(time);
  const end = new Date(start);
  end.setUTCMonth(start.getUTCMonth() + Number(months % cycleMonths) + 1, 0);
  end.setUTCDate(Math.min(start.getUTCDate(), end.getUTCDate()));
  return withinRange(time + fromDate(end) - fromDate(start) + (months / cycleMonths) * CYCLE);
}

function fractionOf(micros: bigint): string {
  return `.${String(micros - floorTo(micros, SECOND)).padStart(6, '0')}`.replace(/\.?0*$/, '');
}

/** `2026-03-01T09:30:00Z`, with a fraction only where there is one. */
export function formatTime(time: bigint): string {
  const { year, date } = calendarOf(time);
  return `${year < 0 ? year : String(year).padStart(4, '0')}${date.toISOString().slice(4, -5)}${fractionOf(time)}Z`;
}

/** ISO 8601, with every part from days to seconds: `P3DT4H0M1.5S`. */
export function formatPeriod(duration: bigint): string {
  const size = duration < 0n ? -duration : duration;
  const seconds = size / SECOND;
  const clock = `${(seconds / 3600n) % 24n}H${(seconds / 60n) % 60n}M${seconds % 60n}${fractionOf(size)}S`;
  return `${duration < 0n ? '-' : ''}P${size / DAY}DT${clock}`;
}

const UNITS: Record<string, bigint> = { w: 7n * DAY, d: DAY, h: 3600n * SECOND, m: 60n * SECOND, s: SECOND };
const DURATION = /^(\d{1,7}(?:\.\d+)?) *(s|m|h|d|w|(?:sec|second|min|minute|hour|day|week)s?)$/;
const PERIOD = /^P(?:\d+W)?(?:\d+D)?(?:T(?=\d)(?:\d+H)?(?:\d+M)?(?:\d+(?:\.\d+)?S)?)?$/;

/** `90m`, `1.5h`, `3 days` or ISO 8601's `P1DT12H`. Months and years are not durations, as their length varies. */
export function parseDuration(text: string): bigint | undefined {
  const parts = PERIOD.test(text) ? (text.toLowerCase().match(/[\d.]+\D/g) ?? ['']) : [text.trim()];
  let total = 0n;
  for (const part of parts) {
    const [, amount, unit] = DURATION.exec(part) ?? [];
    const micros = unit && UNITS[unit.charAt(0)];
    if (!amount || !micros) return undefined;
    total += BigInt(new Big(amount).times(String(micros)).toFixed(0));
  }
  return total;
}

/** The two largest units, as in `3d 4h`. */
export function formatDuration(duration: bigint): string {
  let left = duration < 0n ? -duration : duration;
  const parts: string[] = [];
  for (const [unit, micros] of Object.entries(UNITS).slice(1)) {
    if (left >= micros || parts.length > 0) parts.push(left >= micros ? `${left / micros}${unit}` : '');
    left %= micros;
  }
  return parts.slice(0, 2).join(' ').trim() || '0s';
}
