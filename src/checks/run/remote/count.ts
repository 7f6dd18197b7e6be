import type { Expression } from '../../../expression/tree.ts';
import { INTEGER, TEXT } from '../../../expression/types.ts';
import type { Plan } from '../plan.ts';
import type { ScanRequest, Tally, Texts } from '../scan.ts';
import { aggregatesOf } from '../verdicts.ts';
import { batchesOf, testWithin } from './batches.ts';
import { judgedSql } from './filters.ts';

/**
 * A breach adds 1 to a sum, and an unknown verdict adds this. One sum then counts both, and no engine evaluates a test
 * twice. It serves for up to a trillion rows.
 */
const UNKNOWN_WEIGHT = 2n ** 40n;

/** Counts the rows and every check's verdicts, and computes their aggregates, in one scan that the server can split. */
export async function countRemotely(request: ScanRequest): Promise<{ rows: number; tallies: Map<Plan, Tally> }> {
  const tallies = new Map<Plan, Tally>();
  let rows = 0;
  for (const plans of batchesOf(request.plans, request)) rows = await countSome(request, plans, tallies);
  return { rows, tallies };
}

/** Most tests only ask whether a value is there, which a plain count answers, and one count for all that ask. */
function presenceTest(holds: Expression | undefined): { value: Expression; weight: bigint } | undefined {
  if (holds?.kind !== 'call') return undefined;
  const [first, second, third] = holds.args;
  const { name } = holds.definition;
  if (name === 'exists') return first && { value: first, weight: 1n };
  if ((name === 'and' || name === 'or') && !second) return presenceTest(first);
  const isOrSkipped = name === 'if' && second?.kind === 'literal' && second.value === true && !third;
  const inner = isOrSkipped ? presenceTest(first) : undefined;
  return inner && { ...inner, weight: UNKNOWN_WEIGHT };
}

async function countSome(request: ScanRequest, plans: readonly Plan[], tallies: Map<Plan, Tally>): Promise<number> {
  const { table, scope } = request;
  const { database, dialect } = table;
  const selected = new Map<string, number>();
  let row: Texts = [];
  /** Adds an aggregate to the query, unless it is there, and gives a way to its value. */
  const select = (sql: string): (() => string | null) => {
    const at = selected.get(sql) ?? selected.size;
    selected.set(sql, at);
    return () => row[at] ?? null;
  };
  const count = (sql: string): (() => bigint) => {
    const text = select(dialect.cast(sql, TEXT));
    return () => BigInt(text() ?? 0);
  };

  const rows = count('count(*)');
  const readers = plans.map((plan): (() => Tally) => {
    const { holds, scope: own } = testWithin(plan, request);
    const weights = `case ${holds} when true then null when false then 1 else ${UNKNOWN_WEIGHT} end`;
    const presence = own ? undefined : presenceTest(plan.holds);
    const present = presence && count(`count(${dialect.sql(presence.value)})`);
    const weighed = present
      ? () => (rows() - present()) * presence.weight
      : plan.holds && count(dialect.sum(weights, INTEGER));
    const inScope = own ? count(`count(case when ${own} then 1 end)`) : rows;
    const narrowed = { measure: plan.measure, scope: own ? plan.scope : undefined };
    const values = aggregatesOf(narrowed, holds, (input) => dialect.sql(input), dialect).map(select);
    return () => {
      const skipped = weighed ? weighed() / UNKNOWN_WEIGHT - (rows() - inScope()) : 0n;
      return {
        tested: Number(inScope() - skipped),
        skipped: Number(skipped),
        breaches: Number((weighed?.() ?? 0n) % UNKNOWN_WEIGHT),
        values: values.map((value) => value()),
      };
    };
  });

  [row = []] = await database.query<Texts>(
    `select ${[...selected.keys()].join(',\n  ')}\nfrom ${table.relation()} as scanned\nwhere ${judgedSql(request, scope)}`,
  );
  for (const [i, plan] of plans.entries()) tallies.set(plan, (readers[i] as () => Tally)());
  return Number(rows());
}
