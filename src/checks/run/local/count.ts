import type { Session } from '../../../sources/duckdb/session.ts';
import type { Plan } from '../plan.ts';
import type { Tally, Texts } from '../scan.ts';
import { aggregatesOf, BREACHED, OUTSIDE, PASSED, SKIPPED } from '../verdicts.ts';
import type { Batch, NumberedRows } from './numbered-rows.ts';

interface LocalTally extends Tally {
  /** Of the first breaches. */
  readonly positions: bigint[];
}

/** Counts every check's verdicts and computes its aggregates, in as few queries as the scan finds worthwhile. */
export async function countVerdicts(
  session: Session,
  scan: NumberedRows,
  plans: readonly Plan[],
  sample: number,
): Promise<Map<Plan, LocalTally>> {
  const tallies = new Map(
    plans.map((plan): [Plan, LocalTally] => [
      plan,
      { tested: scan.counts.inFocus, skipped: 0, breaches: 0, positions: [], values: [] },
    ]),
  );
  for (const batch of scan.batches) await countBatch(session, scan, batch, sample, tallies);

  const aggregating = plans.filter(({ measure }) => measure.aggregates);
  for (const some of scan.prefersNarrowQueries ? aggregating.map((plan) => [plan]) : [aggregating]) {
    const { slots } = scan;
    const lists = some.map(
      (plan) =>
        `[${aggregatesOf(plan, `${slots.verdict(plan)} = ${PASSED}`, slots.value, session.dialect).join(', ')}]`,
    );
    const [row = []] =
      some.length > 0
        ? await session.query<Texts[]>(`select ${lists.join(', ')} from ${scan.rowsOf(some)} where focus`)
        : [];
    for (const [i, plan] of some.entries()) Object.assign(tallies.get(plan) as LocalTally, { values: row[i] ?? [] });
  }
  return tallies;
}

async function countBatch(
  session: Session,
  scan: NumberedRows,
  batch: Batch,
  sample: number,
  tallies: Map<Plan, LocalTally>,
): Promise<void> {
  const findsFirst = sample > 0 && !batch.isWeighted;
  const lists = batch.plans.flatMap((plan) => {
    const when = (verdict: number, value: string): string =>
      `case when ${scan.slots.verdict(plan)} = ${verdict} then ${value} end`;
    const count = (verdict: number): string =>
      batch.isWeighted ? `sum(${when(verdict, 'weight')})` : `count(${when(verdict, '1')})`;
    return [
      count(BREACHED),
      count(SKIPPED),
      plan.scope ? count(OUTSIDE) : '0',
      findsFirst ? `min(${when(BREACHED, 'pos')}, ${sample})` : 'null',
    ];
  });
  const [row = []] = await session.query(`select ${lists.join(', ')} from ${await batch.rows()} where focus`);

  for (const [i, plan] of batch.plans.entries()) {
    const [breaches = 0, skipped = 0, outside = 0] = row.slice(4 * i, 4 * i + 3).map(Number);
    let positions = (row[4 * i + 3] ?? []) as bigint[];
    if (batch.isWeighted && breaches > 0 && sample > 0) {
      const first = `select pos from ${breachingRows(plan, scan)} order by pos limit ${Math.min(sample, breaches)}`;
      positions = (await session.query<[bigint]>(first)).flat();
    }
    Object.assign(tallies.get(plan) as LocalTally, {
      breaches,
      skipped,
      positions,
      tested: scan.counts.inFocus - skipped - outside,
    });
  }
}

/** The rows that a check's own verdict finds to be breaches. */
export function breachingRows(plan: Plan, scan: NumberedRows): string {
  return `(select * from ${scan.rowsOf([plan])} where focus and ${scan.slots.verdict(plan)} = ${BREACHED})`;
}
