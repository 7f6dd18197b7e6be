import type { Field } from '../../../expression/tree.ts';
import type { Column } from '../../../sources/dataset.ts';
import { DUCKDB } from '../../../sources/duckdb/dialect.ts';
import type { Table } from '../../../sources/table.ts';
import type { Snapshot } from './snapshot.ts';

/**
 * A column's values, as relations of `raw` (as stored), `typed` (as text), `v` (converted), `is_stray` (it does not
 * convert) and `n` (the rows that it stands for). Missing values are left out.
 */
export interface Tally {
  /** Accounts for every row. */
  readonly all: string;
  /** A stored table with each value once: of every row, or else of a sample. */
  readonly some: string;
  /** One row in this many is in `some`. */
  readonly step: number;
  /** SQL over `all` for the number of distinct values, which is an estimate where there is a sample. */
  readonly distinct: string;
}

/** Past this many distinct values, a table of them all would take more time and memory than it is worth. */
const MOST_TALLIED = 500_000;
const SAMPLE_SIZE = 100_000;

/** Costly work, such as conversion, is done once for each distinct value. */
export async function tallyColumn(snapshot: Snapshot, table: Table, column: Column, field: Field): Promise<Tally> {
  const { session, rows } = snapshot;
  const relation = snapshot.relationOf([column]);
  const { ref } = column;
  const [[estimate = 0] = []] =
    rows > MOST_TALLIED ? await session.query(`select approx_count_distinct(${ref}) from ${relation}`) : [];
  const step = Number(estimate) > MOST_TALLIED ? Math.ceil(rows / SAMPLE_SIZE) : 1;

  const typed = snapshot.isText ? `cast(${ref} as varchar)` : DUCKDB.print(column);
  const isStray = field.unconvertible ? DUCKDB.sql(field.unconvertible) : 'false';
  const described = (counted: string): string => `(select * from (
    select ${ref} as raw, ${typed} as typed, ${DUCKDB.sql(field)} as v, ${isStray} as is_stray, n from ${table.relation(counted)})
    where case when v is null then is_stray else true end)`;
  const sampled = step > 1 ? `where hash(pos) % ${step} = 0` : '';
  const some = await session.store(
    described(`(select ${ref}, count(*) * ${step} as n from ${relation} ${sampled} group by ${ref})`),
  );
  if (step === 1) return { all: some, some, step, distinct: 'count(*)' };

  // Sampled by value, not by row, so that all the copies of a value are taken or left together.
  const slices = Math.ceil(Number(estimate) / (2 * SAMPLE_SIZE));
  const distinct = `count(distinct case when hash(raw) % ${slices} = 0 then hash(raw) end) * ${slices}`;
  return { all: described(`(select ${ref}, 1 as n from ${relation})`), some, step, distinct };
}
