import type { Measured } from './measure.ts';
import type { ScanRequest } from './scan.ts';

export const breachCount = ({ tally, compared }: Measured): number => tally.breaches + (compared?.count ?? 0);

/** Every row that breached any check, once. */
export interface BreachedRows {
  /** A local relation with the `listed` columns as `p0`, `p1` and so on. A local dataset's also has a row's place. */
  readonly rows: string;
  /** The checks that have breaches, each with SQL for whether a row is one. */
  readonly checks: readonly { name: string; flag: string }[];
}

export async function breachedRows(request: ScanRequest, all: readonly Measured[]): Promise<BreachedRows | undefined> {
  const failing = all.filter((one) => breachCount(one) > 0).map((one, i) => ({ ...one, flag: `f${i}` }));
  const parts: string[] = [];
  for (const scan of new Set(failing.map((one) => one.scan))) {
    const own = failing.filter((one) => one.scan === scan);
    parts.push(...(await scan.breaches(new Map(own.map(({ plan, flag }) => [plan, flag])))));
  }
  const checks = failing.map(({ plan, flag }) => ({ name: plan.check.name, flag }));
  if (parts.length <= 1) return parts[0] === undefined ? undefined : { rows: parts[0], checks };

  // Rows without a number are told apart by their cells. Of n that are alike, the first k breach a check that has k.
  const cells = request.listed.map((_, i) => `p${i}`);
  const identity = [...(request.table.dataset.isRemote ? [] : ['pos', 'file', 'file_row']), ...cells];
  const counts = checks.map(({ flag }) => `count(case when ${flag} then 1 end) as ${flag}_rows`);
  const merged = `select ${[...identity, ...counts].join(', ')} from (${parts.join(' union all by name ')}) group by all`;
  const copies = `select *, unnest(range(greatest(${checks.map(({ flag }) => `${flag}_rows`).join(', ')}))) as nth from (${merged})`;
  const flags = checks.map(({ flag }) => `nth < ${flag}_rows as ${flag}`);
  return { rows: `(select ${[...identity, ...flags].join(', ')} from (${copies}))`, checks };
}
