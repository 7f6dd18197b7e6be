import { computed, type Field } from '../../../../expression/tree.ts';
import { TEXT } from '../../../../expression/types.ts';
import type { Column, Dataset } from '../../../../sources/dataset.ts';
import type { Session } from '../../../../sources/duckdb/session.ts';
import { signatureSql } from '../../../../sources/signature.ts';
import type { Table } from '../../../../sources/table.ts';
import { isBlankSql, isOrdered } from '../aggregates.ts';
import { type Aggregates, type Figures, queryFigures } from '../figures.ts';
import type { Snapshot } from '../snapshot.ts';
import { tallyRemotely } from './tally.ts';
import { storedValue } from './values.ts';

/** A column takes up to 15 aggregates, and PostgreSQL allows a query 1,664. */
const COLUMNS_PER_PART = 100;

/** A table on a server. Its columns share their scans, of which this first one counts their values. */
export async function remoteSnapshot(
  local: Session,
  table: Table,
  partOf: (dataset: Dataset) => Table,
): Promise<Snapshot> {
  const { database, dataset, columns } = table;
  const parts = Array.from({ length: Math.ceil(columns.length / COLUMNS_PER_PART) || 1 }, (_, i) =>
    partOf({ ...dataset, columns: columns.slice(i * COLUMNS_PER_PART, (i + 1) * COLUMNS_PER_PART) }),
  );
  const counts = new Map<Column, Figures>();
  let rows = 0;
  for (const part of parts) {
    const sets = [{ rows: 'count(*)' }, ...part.columns.map((column) => countsOf(column, table))];
    const [whole, ...each] = await queryFigures(database, sets, dataset.rows);
    rows = Number(whole?.rows);
    for (const [i, column] of part.columns.entries()) counts.set(column, each[i] as Figures);
  }

  return {
    rows,
    parts,
    tally: (part, subjects) => tallyRemotely({ local, part, rows, counts }, subjects),
    async repeats(sets) {
      const combined = sets.map((set) => {
        const texts = set.map((column) => table.dialect.print(column));
        const signature = computed(TEXT, signatureSql(texts, table.dialect));
        return { distinct: distinctSql(signature, table) };
      });
      const found = await queryFigures(database, combined, dataset.rows);
      return found.map(({ distinct }) => 1 - Number(distinct) / rows);
    },
  };
}

function countsOf(column: Column, table: Table): Aggregates {
  const { dialect, dataset } = table;
  const value = storedValue(column, table);
  const sql = dialect.sql(value);
  const isKey = dataset.uniqueKeys?.some((key) => key.length === 1 && key[0] === column.name);
  const counts = { present: `count(${sql})`, distinct: isKey ? `count(${sql})` : distinctSql(value, table) };
  if (!table.isMasked(column))
    return isOrdered(value.type) ? counts : { ...counts, size: `max(${dialect.length(sql)})` };
  return column.type.kind === 'text'
    ? { ...counts, blank: `count(case when ${isBlankSql(sql, dialect)} then 1 end)` }
    : counts;
}

/** Text sorts most quickly by code point. */
function distinctSql(value: Field, { dialect }: Table): string {
  const key = dialect.keyFor(value);
  return `count(distinct ${dialect.ranked(dialect.sql(key), key.type)})`;
}
