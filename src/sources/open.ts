import { AssayError } from '../expression/errors.ts';
import { quoteText } from '../expression/sql-text.ts';
import type { Dataset, DatasetLocation, ReadOptions } from './dataset.ts';
import type { Session } from './duckdb/session.ts';
import { openDatabaseTable, openQuery, useDatabase } from './duckdb/tables.ts';
import { openDelimited } from './files/delimited.ts';
import { openJson } from './files/json.ts';
import { type DataFile, type FileFormat, locateFiles } from './files/locate.ts';
import { openParquet } from './files/parquet.ts';
import { openWorkbooks } from './files/workbook.ts';
import { Table } from './table.ts';

type Reader = (session: Session, files: readonly DataFile[], options: ReadOptions) => Promise<Dataset>;

const READERS: Record<FileFormat, Reader> = {
  delimited: openDelimited,
  parquet: openParquet,
  json: openJson,
  workbook: openWorkbooks,
};

/** `masked` names the columns whose values must stay out of messages. */
export async function openTable(
  session: Session,
  location: DatasetLocation,
  masked: readonly string[] = [],
): Promise<Table> {
  return new Table(session, await openDataset(session, location), location, masked);
}

async function openDataset(
  session: Session,
  { dataset, folder, source, read = {} }: DatasetLocation,
): Promise<Dataset> {
  const database = source && databaseFile(source);
  if (typeof dataset !== 'string') {
    if (database) await useDatabase(session, database);
    await session.run(`set file_search_path = ${quoteText(folder)}`);
    return openQuery(session, await session.subquery(dataset.query));
  }
  if (database) return openDatabaseTable(session, database, dataset);
  const { format, files } = await locateFiles(dataset, folder);
  return READERS[format](session, files, read);
}

function databaseFile(source: string): string {
  // The rest of the URL may hold a password.
  const [scheme] = source.split(':');
  if (scheme !== 'duckdb')
    throw new AssayError(`sources of the kind "${scheme}:" are not supported. Use duckdb:FILE, or files`);
  return source.slice('duckdb:'.length);
}
