import { TEXT } from '../../expression/types.ts';
import type { Database } from '../database.ts';
import type { Column, Dataset } from '../dataset.ts';
import { HEAD_ROWS, type Sample } from './sample.ts';
import { abridgedSql, sampleOf } from './survey.ts';

/** A column's first values, if it is among those that were read. */
export type Head = (column: Column) => Sample | undefined;

type Texts = readonly (string | null)[];

const headSample = (values: Texts, isComplete: boolean): Sample =>
  sampleOf(
    values.map((value) => [value, 1]),
    isComplete,
  );

/** The first values of each column, if the dataset has them at hand. One so short that they are nearly all is queried. */
export function headAtHand(dataset: Dataset): Head | undefined {
  const [first] = dataset.columns;
  const isLong = first !== undefined && (dataset.firstValues?.(first).length ?? 0) > HEAD_ROWS / 4;
  return isLong ? (column) => headSample(dataset.firstValues?.(column) ?? [], false) : undefined;
}

export async function queryHead(database: Database, dataset: Dataset, columns: readonly Column[]): Promise<Head> {
  const { dialect, nativeReading } = database;
  const texts = columns
    .map(({ ref }) => dialect.cast(ref, TEXT))
    .map((text) => (dataset.isRemote ? abridgedSql(dialect.trim(text), dialect) : text));
  const sql = `select ${texts.join(', ')} from ${dataset.rows} as scanned limit ${HEAD_ROWS}`;
  const valuesAt = await (nativeReading?.queryColumns(sql) ?? queryColumns(database, sql));
  // In a rehearsal a server gives no rows, which says nothing of how many it has.
  const hasRun = nativeReading !== undefined || !database.isRehearsal;
  return ({ ref }) => {
    const index = columns.findIndex((column) => column.ref === ref);
    const values = index < 0 ? undefined : valuesAt(index);
    return values && headSample(values, hasRun && values.length < HEAD_ROWS);
  };
}

async function queryColumns(database: Database, sql: string): Promise<(index: number) => Texts> {
  const rows = await database.query<(string | null)[]>(sql);
  return (index) => rows.map((row) => row[index] ?? null);
}
