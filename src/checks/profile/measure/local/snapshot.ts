import { quoteText } from '../../../../expression/sql-text.ts';
import type { Column, Dataset } from '../../../../sources/dataset.ts';
import type { Session } from '../../../../sources/duckdb/session.ts';
import { pathsSql } from '../../../../sources/files/locate.ts';
import type { Table } from '../../../../sources/table.ts';
import type { Snapshot, Tally } from '../snapshot.ts';
import { tallyLocally } from './tally.ts';

interface Stored {
  from: string;
  pos: string;
}

const MOST_BYTES_IN_MEMORY = 50_000_000;
/** The writer holds a row group in memory for each thread. */
const CELLS_PER_ROW_GROUP = 1_200_000;
const MOST_COMPARED = 500_000;

/** Each column is a part of its own, read without the others, so that a doubt about it costs no second look at them. */
export async function localSnapshot(
  session: Session,
  table: Table,
  partOf: (dataset: Dataset) => Table,
): Promise<Snapshot> {
  const { dataset } = table;
  const columns = table.allColumns();
  const { from, pos } = dataset.columnar
    ? { from: dataset.rows, pos: 'pos' }
    : await copyByColumn(session, dataset, columns);
  const [[count] = []] = await session.query(`select count(*) from ${from}`);
  const rows = Number(count);
  const { files, isText, mayUseDecimalComma } = dataset;
  return {
    rows,
    parts: columns.map((column) => {
      const own = `(select ${column.ref}, ${pos} as pos from ${from})`;
      return partOf({ columns: [column], rows: own, files, notes: [], isText, mayUseDecimalComma });
    }),

    async tally(part, subjects) {
      const tallies: Tally[] = [];
      for (const subject of subjects) tallies.push(await tallyLocally(session, rows, part, subject));
      return tallies;
    },

    async repeats(sets) {
      const shares: number[] = [];
      for (const set of sets) {
        const [[share] = []] = await session.query(`
          select 1 - count(distinct combined) / greatest(count(*), 1)
          from (select hash(${set.map(({ ref }) => ref).join(', ')}) as combined from ${from})
          where combined % ${Math.ceil(rows / MOST_COMPARED)} = 0`);
        shares.push(Number(share));
      }
      return shares;
    },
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
