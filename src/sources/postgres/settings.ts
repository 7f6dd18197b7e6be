import { LOCK_WAIT_SECONDS } from '../warehouse/driver.ts';

/** What Assay's SQL relies on, whatever the defaults of the server, the role or the URL. */
export const SETTINGS: Readonly<Record<string, string>> = {
  TimeZone: 'UTC',
  DateStyle: 'ISO, YMD',
  IntervalStyle: 'postgres',
  standard_conforming_strings: 'on',
  extra_float_digits: '1',
  bytea_output: 'hex',
  client_encoding: 'UTF8',
  array_nulls: 'on',
  transform_null_equals: 'off',
  // Compiling a query of many checks takes longer than it saves.
  jit: 'off',
  enable_nestloop: 'on',
  // A cursor is read to its end, so it should not be planned for its first rows.
  cursor_tuple_fraction: '1',
  lock_timeout: `${LOCK_WAIT_SECONDS}s`,
};

export const OWN_LIMITS = `select (select setting from pg_catalog.pg_settings where name = 'statement_timeout'),
  (select setting from pg_catalog.pg_settings where name = 'work_mem')`;

/** In kilobytes. With the usual 4 MB, finding duplicates among ten million keys writes 400 MB of temporary files. */
const LEAST_WORK_MEMORY = 65_536;

/** A shorter time limit that an administrator has set stands. The row is that of `OWN_LIMITS`. */
export function limitsFor(milliseconds: number, [timeout, memory]: readonly (string | null)[]): Record<string, string> {
  return {
    statement_timeout: String(Math.min(milliseconds, Number(timeout) || milliseconds)),
    work_mem: String(Math.max(LEAST_WORK_MEMORY, Number(memory))),
  };
}

/**
 * The planner takes what comes out of a grouping or a window for a handful of rows, and then joins by loops that take
 * quadratic time. It has no hints, so the connection looks for this comment and switches such loops off.
 */
export const NO_NESTED_LOOPS = '/* enable_nestloop = off */';

/** Makes the server notice that this process has died. It needs version 14, and not every system supports it. */
export const WATCH_CLIENT = "set local client_connection_check_interval = '1s'";
