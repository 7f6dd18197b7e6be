import { FLOAT } from '../../../expression/types.ts';
import type { Plan } from '../plan.ts';
import type { ScanRequest, Texts } from '../scan.ts';
import { batchesOf, testWithin } from './batches.ts';
import { allOf, judgedSql } from './filters.ts';

/** A query brings up to this many times the rows that are wanted, so that rarer breaches get their turn. */
const SURPLUS = 5;
/** With this many more expected, too few turn up by chance less than once in a billion times. */
const MARGIN = 25;
const QUICK_ROUNDS = 2;

/** SQL for whether a row in the suite's scope breaches the check by its own verdict. */
export const breachSql = (plan: Plan, request: ScanRequest): string => `not ${testWithin(plan, request).holds}`;

/**
 * Samples of the breaches of many checks, given how many each has, in at most three queries. The first two stop at a
 * limit, which common breaches reach early. Should those crowd out others twice, the last reads the whole table and
 * thins every check's breaches at random to about the same number.
 */
export async function sampleRemotely(
  request: ScanRequest,
  counts: ReadonlyMap<Plan, number>,
): Promise<Map<Plan, Texts[]>> {
  const { table, scope, cells, sample } = request;
  const { database, dialect } = table;
  const samples = new Map<Plan, Texts[]>();
  const countOf = (plan: Plan): number => counts.get(plan) as number;
  const enough = SURPLUS * sample + MARGIN;

  async function fetch(plans: readonly Plan[], isThinned: boolean): Promise<Plan[]> {
    const tests = plans.map((plan) => breachSql(plan, request));
    const chosen = plans.map((plan, i) => {
      const share = enough / countOf(plan);
      return isThinned && share < 1
        ? `(${dialect.random} < ${dialect.literal(FLOAT, share)} and ${tests[i]})`
        : tests[i];
    });
    const limit = plans.reduce(
      (sum, plan) => sum + Math.min(countOf(plan), isThinned ? 2 * enough : SURPLUS * sample),
      0,
    );
    const rows = await database.query<Texts>(
      `select ${[...tests.map((test) => `case when ${test} then 'y' end`), ...cells].join(',\n  ')}
from ${table.relation()} as scanned\nwhere ${allOf(judgedSql(request, scope), `(${chosen.join(' or ')})`)}\nlimit ${limit}`,
    );
    for (const [i, plan] of plans.entries())
      samples.set(plan, rows.flatMap((row) => (row[i] ? [row.slice(plans.length)] : [])).slice(0, sample));
    // A query that stopped short of its limit has seen every breach.
    return rows.length < limit
      ? []
      : plans.filter((plan) => (samples.get(plan)?.length ?? 0) < Math.min(sample, countOf(plan)));
  }

  for (let short of batchesOf([...counts.keys()], request)) {
    for (let round = 0; round <= QUICK_ROUNDS && short.length > 0; round++)
      short = await fetch(short, round === QUICK_ROUNDS);
  }
  return samples;
}
