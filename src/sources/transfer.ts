import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { AssayError } from '../expression/errors.ts';
import { quoteText } from '../expression/sql-text.ts';
import { TEXT, type Type } from '../expression/types.ts';
import type { Database } from './database.ts';
import type { QueryDialect } from './dialect.ts';
import { DUCKDB } from './duckdb/dialect.ts';
import type { Session } from './duckdb/session.ts';
import { pathsSql } from './files/locate.ts';

/** Bringing values from a server to the local engine, exactly and in bounded memory. */

/** A value as text from which `unpacked` gives it back. */
export function packed(value: string, type: Type, dialect: QueryDialect): string {
  // An infinite time has no microseconds.
  if (type.kind === 'time')
    return dialect.using(
      value,
      (time) => `coalesce(${dialect.cast(dialect.microsOf(time), TEXT)}, ${dialect.cast(time, TEXT)})`,
    );
  if (type.kind === 'float') return dialect.floatText(value);
  return type.kind === 'boolean'
    ? `(case ${value} when true then '1' when false then '0' end)`
    : dialect.cast(value, TEXT);
}

export function unpacked(text: string, type: Type): string {
  if (type.kind === 'time')
    return `(case when ${text} like '%infinity' then ${DUCKDB.cast(text, type)} else ${DUCKDB.timeAt(text)} end)`;
  return /^(decimal|float|duration|boolean)$/.test(type.kind) ? DUCKDB.cast(text, type) : text;
}

const BUFFER_BYTES = 2_000_000;
/** The writer holds a row group in memory for each thread. */
const CELLS_PER_ROW_GROUP = 250_000;

/**
 * Runs `select <texts> <from>` on a server, and keeps its rows in a temporary file. Returns a local relation of them,
 * with the columns `t0`, `t1` and so on, and `pos`.
 */
export async function transfer(
  server: Database,
  texts: readonly string[],
  from: string,
  local: Session,
): Promise<string> {
  const [lines, file] = [local.temporaryFile(), local.temporaryFile()];
  let longest = 0;
  await pipeline(async function* () {
    for await (const batch of server.stream(`select ${texts.join(', ')} ${from}`)) {
      const rows = batch.map((row) => `${JSON.stringify(row)}\n`);
      longest = rows.reduce((most, { length }) => Math.max(most, length), longest);
      yield rows.join('');
    }
  }, createWriteStream(lines)).catch((error: unknown) => {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new AssayError(`cannot keep rows in the temporary folder: ${error.message}`);
  });

  await local.boundMemory();
  const reader = `read_json(${pathsSql([{ path: lines }])}, format = 'newline_delimited', records = false,
    columns = {cells: 'varchar[]'}, hive_partitioning = false, maximum_object_size = ${Math.max(3 * longest, BUFFER_BYTES)})`;
  await local.run(`copy (select ${texts.map((_, i) => `cells[${i + 1}] as t${i}`).join(', ')} from ${reader})
    to ${quoteText(file)} (format parquet, row_group_size ${Math.ceil(CELLS_PER_ROW_GROUP / texts.length)}, write_bloom_filter false)`);
  await rm(lines);
  return `(select *, file_row_number as pos from read_parquet(${pathsSql([{ path: file }])}, hive_partitioning = false))`;
}
