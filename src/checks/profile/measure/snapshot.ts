import { quoteText } from '../../../expression/sql-text.ts';
import type { Column, Dataset, DatasetLocation } from '../../../sources/dataset.ts';
import type { Session } from '../../../sources/duckdb/session.ts';
import { pathsSql } from '../../../sources/files/locate.ts';
import { openTable } from '../../../sources/open.ts';
import { Attempts } from '../../../sources/reread.ts';
import type { Sources } from '../../../sources/sources.ts';
import { Table } from '../../../sources/table.ts';

/** A dataset in a form in which one column can be read without the others. */
export interface Snapshot {
  readonly session: Session;
  readonly columns: readonly Column[];

  readonly rows: number;
  readonly malformedLines: number;
  readonly notes: readonly string[];
  readonly isText: boolean;
  /** A relation of these columns by `ref`, and `pos`. */
  relationOf(columns: readonly Column[]): string;
  /** A table of this column alone, so that a doubt about it costs no second look at the others. */
  tableOf(column: Column): Table;
}

interface Stored {
  from: string;
  pos: string;
}

const MOST_BYTES_IN_MEMORY = 50_000_000;
/** The writer holds a row group in memory for each thread. */
const CELLS_PER_ROW_GROUP = 1_200_000;

export async function takeSnapshot(
  sources: Sources,
  location: DatasetLocation,
  mask: readonly string[],
): Promise<Snapshot> {
  const session = sources.local;
  const attempts = new Attempts();
  const table = attempts.watch(await openTable(sources, location, mask));
  const { dataset } = table;
  const { columns, from, pos } = await attempts.settle(async () => {
    table.startPlan();
    const all = table.allColumns();
    const stored = dataset.columnar ? { from: dataset.rows, pos: 'pos' } : await copyByColumn(session, dataset, all);
    return { columns: all, ...stored };
  });
  const relationOf = (some: readonly Column[]): string =>
    `(select ${some.map(({ ref }) => ref).join(', ')}, ${pos} as pos from ${from})`;
  const [[rows] = []] = await session.query(`select count(*) from ${from}`);
  const { files, notes, isText = false, mayUseDecimalComma } = dataset;
  return {
    session,
    columns,
    relationOf,
    rows: Number(rows),
    malformedLines: dataset.malformed?.count ?? 0,
    notes,
    isText,
    tableOf: (column) =>
      new Table(
        session,
        { columns: [column], rows: relationOf([column]), files, notes: [], isText, mayUseDecimalComma },
        location,
        table.isMasked(column) ? [column.name] : [],
      ),
  };
}

/** Text is parsed once, into a table, or into a temporary Parquet file if a table would take much memory. */
async function copyByColumn(
  session: Session,
  { rows, bytes = Infinity }: Dataset,
  columns: readonly Column[],
): Promise<Stored> {
  const query = `select ${['file', ...columns.map(({ ref }) => ref)].join(', ')} from ${rows}`;
  if (bytes <= MOST_BYTES_IN_MEMORY) return { from: await session.store(query), pos: 'rowid' };
  const path = session.temporaryFile();
  const groupSize = Math.max(2048, Math.round(CELLS_PER_ROW_GROUP / (columns.length + 1)));
  await session.run(`copy (${query}) to ${quoteText(path)}
    (format parquet, compression snappy, row_group_size ${groupSize}, dictionary_size_limit 1000, write_bloom_filter false)`);
  return { from: `read_parquet(${pathsSql([{ path }])}, hive_partitioning = false)`, pos: 'file_row_number' };
}
