import { existsSync } from 'node:fs';
import { AssayError, suggest } from '../../expression/errors.ts';
import { matchName } from '../../expression/names.ts';
import { quoteName, quoteText } from '../../expression/sql-text.ts';
import type { Dataset } from '../dataset.ts';
import { typedColumns } from './columns.ts';
import type { Session } from './session.ts';

/** Rows that `pos` finds directly. */
export const BY_POSITION: NonNullable<Dataset['columnar']> = { at: (positions) => `pos in (${positions.join(', ')})` };

/** A query's rows. They are stored, as a second run of it need not give the same rows in the same order. */
export async function openQuery(session: Session, relation: string): Promise<Dataset> {
  const { columns, selectList } = typedColumns(await session.describe(relation), { mayHaveCollations: true });
  const table = await session.store(`select ${selectList} from ${relation} as stored_rows`);
  const rows = `(select *, 0 as file, rowid as file_row, rowid as pos from ${table})`;
  return { columns, files: [], notes: [], rows, columnar: BY_POSITION };
}

export async function useDatabase(session: Session, file: string): Promise<string> {
  if (!existsSync(file)) throw new AssayError(`there is no database file ${file}`);
  return session.use(file);
}

/** A table or view in a DuckDB file, named `table` or `schema.table`. */
export async function openDatabaseTable(session: Session, file: string, wanted: string): Promise<Dataset> {
  const database = await useDatabase(session, file);
  const listed = await session.query<[string, string, string]>(
    `select table_schema, table_name, table_type from information_schema.tables where table_catalog = ${quoteText(database)}`,
  );
  const byName = new Map(listed.map((table) => [table[0] === 'main' ? table[1] : `${table[0]}.${table[1]}`, table]));
  const name = matchName(wanted, byName.keys()) ?? matchName(wanted.replace(/^main\./i, ''), byName.keys());
  const [schema, table, type] = byName.get(name ?? '') ?? [];
  if (!schema || !table) throw new AssayError(`there is no table "${wanted}".${suggest(wanted, [...byName.keys()])}`);

  const relation = `${database}.${quoteName(schema)}.${quoteName(table)}`;
  const stored = await session.describe(relation);
  const hasRowIds = type === 'BASE TABLE' && !stored.some((column) => column.name.toLowerCase() === 'rowid');
  if (!hasRowIds) return openQuery(session, relation);
  const { columns, selectList } = typedColumns(stored, { mayHaveCollations: true });
  const rows = `(select ${selectList}, 0 as file, stored_rows.rowid as file_row, stored_rows.rowid as pos from ${relation} as stored_rows)`;
  return { columns, files: [], notes: [], rows, columnar: BY_POSITION };
}
