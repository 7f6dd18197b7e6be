import type { Session } from '../../sources/duckdb/session.ts';
import type { Plan } from './plan.ts';
import { type Batch, BREACHED, OUTSIDE, PASSED, type Scan, SKIPPED } from './scan.ts';

/** What the shared queries found for one check. */
export interface Tally {
  tested: number;
  skipped: number;
  breaches: number;
  /** Of the first breaches. */
  positions: bigint[];
  /** Of its aggregates, as text. */
  values: (string | null)[];
}

/** Counts every check's verdicts and computes its aggregates, in as few queries as the scan finds worthwhile. */
export async function countVerdicts(
  session: Session,
  scan: Scan,
  plans: readonly Plan[],
  sample: number,
): Promise<Map<Plan, Tally>> {
  const tallies = new Map(
    plans.map((plan): [Plan, Tally] => [
      plan,
      { tested: scan.counts.inFocus, skipped: 0, breaches: 0, positions: [], values: [] },
    ]),
  );
  for (const batch of scan.batches) await countBatch(session, scan, batch, sample, tallies);

  const aggregating = plans.filter(({ measure }) => measure.aggregates);
  for (const some of scan.prefersNarrowQueries ? aggregating.map((plan) => [plan]) : [aggregating]) {
    const lists = some.map((plan) => `[${aggregatesOf(plan, scan).join(', ')}]`);
    const [row = []] =
      some.length > 0
        ? await session.query<(string | null)[][]>(`select ${lists.join(', ')} from ${scan.rowsOf(some)} where focus`)
        : [];
    for (const [i, plan] of some.entries()) (tallies.get(plan) as Tally).values = row[i] ?? [];
  }
  return tallies;
}

/** A check's aggregates over the rows in its scope, as text. */
export function aggregatesOf(plan: Plan, { slots }: Scan): string[] {
  const inScope = (value: string): string =>
    plan.scope ? `(case when ${slots.verdict(plan)} = ${PASSED} then ${value} end)` : value;
  const inputs = (plan.measure.inputs ?? []).map((input) => inScope(slots.value(input)));
  return (plan.measure.aggregates?.(inputs) ?? []).map((aggregate) => `cast(${aggregate} as varchar)`);
}

async function countBatch(
  session: Session,
  scan: Scan,
  batch: Batch,
  sample: number,
  tallies: Map<Plan, Tally>,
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
    Object.assign(tallies.get(plan) as Tally, {
      breaches,
      skipped,
      positions,
      tested: scan.counts.inFocus - skipped - outside,
    });
  }
}

/** The rows that a check's own verdict finds to be breaches. */
export function breachingRows(plan: Plan, scan: Scan): string {
  return `(select * from ${scan.rowsOf([plan])} where focus and ${scan.slots.verdict(plan)} = ${BREACHED})`;
}
