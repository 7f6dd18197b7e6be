import Big from 'big.js';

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

/** `2026-03-01T09:30:00Z`, with a fraction only where there is one. */
export function formatTime(time: bigint): string {
  const micros = String(time - floorTo(time, SECOND)).padStart(6, '0');
  return `${toDate(time).toISOString().slice(0, -5)}${`.${micros}`.replace(/\.?0*$/, '')}Z`;
}

const UNITS: Record<string, bigint> = { w: 7n * DAY, d: DAY, h: 3600n * SECOND, m: 60n * SECOND, s: SECOND };
const DURATION = /^(\d{1,7}(?:\.\d+)?) *(s|m|h|d|w|(?:sec|second|min|minute|hour|day|week)s?)$/;

/** `90m`, `1.5h` or `3 days`. Months and years are not durations, as their length varies. */
export function parseDuration(text: string): bigint | undefined {
  const [, amount, unit] = DURATION.exec(text.trim()) ?? [];
  const micros = unit && UNITS[unit.charAt(0)];
  return amount && micros ? BigInt(new Big(amount).times(String(micros)).toFixed(0)) : undefined;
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
