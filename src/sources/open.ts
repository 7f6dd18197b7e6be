import { suggest } from '../expression/errors.ts';
import { foldName } from '../expression/names.ts';
import { quoteText } from '../expression/sql-text.ts';
import type { Dataset, DatasetLocation, ReadOptions } from './dataset.ts';
import { duckDbCatalog } from './duckdb/catalog.ts';
import type { Session } from './duckdb/session.ts';
import { openDatabaseTable, useDatabase } from './duckdb/tables.ts';
import { openDelimited } from './files/delimited.ts';
import { openJson } from './files/json.ts';
import { type DataFile, type FileFormat, locateFiles } from './files/locate.ts';
import { openParquet } from './files/parquet.ts';
import { openWorkbooks } from './files/workbook.ts';
import type { Sources } from './sources.ts';
import { Table } from './table.ts';
import type { TableCatalog } from './warehouse/warehouse.ts';

type Reader = (session: Session, files: readonly DataFile[], options: ReadOptions) => Promise<Dataset>;

const READERS: Record<FileFormat, Reader> = {
  delimited: openDelimited,
  parquet: openParquet,
  json: openJson,
  workbook: openWorkbooks,
};

const DUCKDB_SCHEME = 'duckdb:';

/** `masked` names the columns whose values must stay out of messages. */
export async function openTable(
  sources: Sources,
  location: DatasetLocation,
  masked: readonly string[] = [],
): Promise<Table> {
  const { source, dataset, columns } = location;
  if (source === undefined || source.startsWith(DUCKDB_SCHEME))
    return new Table(sources.local, await openLocally(sources.local, location), location, masked);
  const server = await sources.server(source);
  const opened =
    typeof dataset === 'string'
      ? await server.openTable(dataset, columns)
      : await server.openQuery(await server.subquery(dataset.sqlFor?.(server.dialect) ?? dataset.query), columns);
  const notes = [...opened.notes, ...misspeltMasks(opened, location.mask)];
  return new Table(server, { ...opened, notes }, location, masked);
}

export async function openCatalog(sources: Sources, source: string): Promise<TableCatalog> {
  if (!source.startsWith(DUCKDB_SCHEME)) return (await sources.server(source)).warehouse;
  return duckDbCatalog(sources.local, await useDatabase(sources.local, source.slice(DUCKDB_SCHEME.length)));
}

/** A source's mask names columns that most of its tables lack, so only a near miss is worth a word. */
function misspeltMasks({ columns }: Dataset, mask: readonly string[] = []): string[] {
  const isMasked = (name: string): boolean => mask.some((masked) => foldName(masked) === foldName(name));
  const unmasked = columns.flatMap(({ name }) => (isMasked(name) ? [] : name));
  return mask.flatMap((masked) => {
    const advice = suggest(masked, unmasked);
    const isAbsent = columns.every(({ name }) => foldName(name) !== foldName(masked));
    return isAbsent && advice.includes('Did you mean')
      ? `the source masks "${masked}", which is no column here.${advice}`
      : [];
  });
}

async function openLocally(
  session: Session,
  { dataset, folder, source, read = {} }: DatasetLocation,
): Promise<Dataset> {
  const database = source?.slice(DUCKDB_SCHEME.length);
  if (typeof dataset !== 'string') {
    if (database !== undefined) await useDatabase(session, database);
    await session.run(`set file_search_path = ${quoteText(folder)}`);
    return session.openQuery(await session.subquery(dataset.query));
  }
  if (database !== undefined) return openDatabaseTable(session, database, dataset);
  const { format, files } = await locateFiles(dataset, folder);
  return READERS[format](session, files, read);
}
