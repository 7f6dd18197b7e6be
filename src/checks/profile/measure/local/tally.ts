import { DUCKDB } from '../../../../sources/duckdb/dialect.ts';
import type { Session } from '../../../../sources/duckdb/session.ts';
import type { Table } from '../../../../sources/table.ts';
import type { Subject, Tally } from '../snapshot.ts';
import { countedFigures, presentAmong, storeCounted } from '../tally.ts';

/** Past this many distinct values, a table of them all would take more time and memory than it is worth. */
const MOST_TALLIED = 500_000;
const SAMPLE_SIZE = 100_000;

/** Costly work, such as conversion, is done once for each distinct value. The table's rows have a `pos`. */
export async function tallyLocally(session: Session, rows: number, table: Table, subject: Subject): Promise<Tally> {
  const { column, field } = subject;
  const { rows: relation, isText } = table.dataset;
  const { ref } = column;
  const [[estimate = 0] = []] =
    rows > MOST_TALLIED ? await session.query(`select approx_count_distinct(${ref}) from ${relation}`) : [];
  const step = Number(estimate) > MOST_TALLIED ? Math.ceil(rows / SAMPLE_SIZE) : 1;

  const typed = isText ? `cast(${ref} as varchar)` : DUCKDB.print(column);
  const isStray = field.unconvertible ? DUCKDB.sql(field.unconvertible) : 'false';
  const described = (counted: string): string =>
    `(select ${ref} as raw, ${typed} as typed, ${DUCKDB.sql(field)} as v, ${isStray} as is_stray, n from ${table.relation(counted)})`;
  const sampled = step > 1 ? `where hash(pos) % ${step} = 0` : '';
  const stored = await storeCounted(
    session,
    described(`(select ${ref}, count(*) * ${step} as n from ${relation} ${sampled} group by ${ref})`),
    field.type,
  );
  if (step === 1) return { ...stored, step, figures: await countedFigures(session, subject, stored) };

  // Sampled by value, not by row, so that all the copies of a value are taken or left together.
  const slices = Math.ceil(Number(estimate) / (2 * SAMPLE_SIZE));
  const distinct = `count(distinct case when hash(raw) % ${slices} = 0 then hash(raw) end) * ${slices}`;
  const all = presentAmong(described(`(select ${ref}, 1 as n from ${relation})`));
  const figures = await countedFigures(session, subject, stored, { rows: all, distinct });
  return { ...stored, step, figures, isDistinctEstimated: true };
}
