import { existsSync } from 'node:fs';
import { AssayError } from '../../expression/errors.ts';
import { quoteName } from '../../expression/sql-text.ts';
import type { Dataset } from '../dataset.ts';
import { findListed } from './catalog.ts';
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
  const { path, isView } = await findListed(session, await useDatabase(session, file), wanted);
  const relation = path.map(quoteName).join('.');
  const stored = await session.describe(relation);
  const hasRowIds = !isView && !stored.some((column) => column.name.toLowerCase() === 'rowid');
  if (!hasRowIds) return openQuery(session, relation);
  const { columns, selectList } = typedColumns(stored, { mayHaveCollations: true });
  const rows = `(select ${selectList}, 0 as file, stored_rows.rowid as file_row, stored_rows.rowid as pos from ${relation} as stored_rows)`;
  return { columns, files: [], notes: [], rows, columnar: BY_POSITION };
}
