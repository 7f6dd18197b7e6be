import type { Plan } from '../plan.ts';
import type { ScanRequest } from '../scan.ts';
import { type Test, testOf } from '../verdicts.ts';

/** Each takes up to four columns, and PostgreSQL allows 1,664. */
const CHECKS_PER_QUERY = 400;

/** A check's test on rows that are already known to be in the suite's scope. */
export function testWithin(plan: Plan, { table }: ScanRequest): Test {
  return testOf({ holds: plan.holds, scope: plan.hasOwnScope ? plan.scope : undefined }, table.dialect);
}

/** The fewest runs of checks that the server can each test in one query. There is always one, though it may be empty. */
export function batchesOf(plans: readonly Plan[], request: ScanRequest): Plan[][] {
  const { patternCache } = request.table.dialect;
  const batches: Plan[][] = [[]];
  let patterns = new Set<string>();
  for (const plan of plans) {
    const own = patternCache?.patternsIn(testWithin(plan, request).holds) ?? [];
    const { length } = batches.at(-1) as Plan[];
    patterns = new Set([...patterns, ...own]);
    if (length === CHECKS_PER_QUERY || (length > 0 && patterns.size > (patternCache?.size ?? 0))) {
      batches.push([]);
      patterns = new Set(own);
    }
    batches.at(-1)?.push(plan);
  }
  return batches;
}
