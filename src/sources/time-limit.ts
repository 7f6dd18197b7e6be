import { formatDuration } from '../expression/time.ts';

/** The time limit of each query, in milliseconds. */
export const DEFAULT_TIME_LIMIT = 30 * 60_000;

/** 24 days. Timers, and PostgreSQL's own limit, are 32-bit counts. */
export const LONGEST_TIME_LIMIT = 24 * 24 * 3_600_000;

export const inWords = (milliseconds: number): string =>
  milliseconds % 1000 === 0 && milliseconds >= 60_000
    ? formatDuration(BigInt(milliseconds) * 1000n)
    : `${milliseconds / 1000}s`;
