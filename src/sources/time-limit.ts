/** The time limit of each query, in milliseconds. */
export const DEFAULT_TIME_LIMIT = 30 * 60_000;

/** 24 days. Timers, and PostgreSQL's own limit, are 32-bit counts. */
export const LONGEST_TIME_LIMIT = 24 * 24 * 3_600_000;
