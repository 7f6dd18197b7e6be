import { LOCK_WAIT_SECONDS } from '../warehouse/driver.ts';

const MEBIBYTE = 2 ** 20;

const atLeast = (setting: string, least: number): string => `cast(greatest(@@${setting}, ${least}) as unsigned)`;

/** What Assay's SQL relies on, whatever the server's defaults. Values are SQL. */
const SHARED = {
  time_zone: "'+00:00'",
  sql_mode: "''",
  character_set_client: 'utf8mb4',
  character_set_results: 'utf8mb4',
  div_precision_increment: 30,
  // `default` would mean the server's own setting.
  sql_select_limit: '18446744073709551615',
  sql_auto_is_null: 0,
  lc_time_names: "'en_US'",
  // Warnings are told apart by their text, and notes must not crowd them out.
  lc_messages: "'en_US'",
  sql_notes: 0,
  lock_wait_timeout: LOCK_WAIT_SECONDS,
  // Past the usual 16 MB a join's lookup table goes to disk, and is ten times as slow. It grows only as needed.
  tmp_table_size: atLeast('tmp_table_size', 256 * MEBIBYTE),
  max_heap_table_size: atLeast('max_heap_table_size', 256 * MEBIBYTE),
  // Text is sorted, and so grouped, by this many of its first bytes. Keys are hashed, so it matters only to `by`.
  max_sort_length: atLeast('max_sort_length', 65_536),
  // `title` joins a text's words with it.
  group_concat_max_len: atLeast('group_concat_max_len', 16 * MEBIBYTE),
  sort_buffer_size: atLeast('sort_buffer_size', 8 * MEBIBYTE),
};

/** A shorter time limit that an administrator has set stands. */
const shorter = (setting: string, limit: number): string =>
  `if(@@${setting} > 0 and @@${setting} < ${limit}, @@${setting}, ${limit})`;

const mariadb = (limit: number): object => ({
  collation_connection: 'utf8mb4_nopad_bin',
  default_regex_flags: "''",
  // As many warnings as MySQL keeps, where changing this takes a privilege.
  max_error_count: 1024,
  max_statement_time: shorter('max_statement_time', limit / 1000),
});

const mysql = (limit: number): object => ({
  collation_connection: 'utf8mb4_0900_bin',
  max_execution_time: `cast(${shorter('max_execution_time', limit)} as unsigned)`,
});

/** `limit` is the milliseconds that a statement may take. */
export function settingsSql(isMariadb: boolean, limit: number): string {
  const settings = {
    ...SHARED,
    ...(isMariadb ? mariadb : mysql)(limit),
    // Or else the server hangs up on a stream whose reader pauses for a minute.
    net_write_timeout: Math.ceil(limit / 1000),
  };
  const assignments = Object.entries(settings).map(([name, value]) => `${name} = ${value}`);
  return `set session ${assignments.join(', ')}`;
}
