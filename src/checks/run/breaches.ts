import { breachingRows } from './count.ts';
import type { Measured } from './measure.ts';
import type { Scan } from './scan.ts';

/** Every row that breached any check. `hasFailed` says which. */
export function breachedRows(scan: Scan, all: readonly Measured[]): string | undefined {
  const parts = all.flatMap(({ plan, scan: own, tally, compared }, i) => [
    ...(tally.breaches > 0 ? [`select pos, ${i} as failed from ${breachingRows(plan, own)}`] : []),
    ...(compared?.count ? [`select pos, ${i} as failed from ${compared.table}`] : []),
  ]);
  if (parts.length === 0) return undefined;
  // A bitmap for each 63 checks keeps the grouping small enough to spill.
  const words = Array.from({ length: Math.ceil(all.length / 63) }, (_, word) => word);
  const bitmaps = words.map(
    (word) =>
      `bit_or(case when failed // 63 = ${word} then cast(1 as bigint) << (failed % 63) else 0 end) as failed${word}`,
  );
  return `(select * from ${scan.numbered} join (select pos, ${bitmaps.join(', ')} from (${parts.join(' union all ')}) group by pos) using (pos))`;
}

/** SQL, on `breachedRows`, for whether the check at this index failed. */
export function hasFailed(index: number): string {
  return `(failed${Math.floor(index / 63)} >> ${index % 63}) & 1 = 1`;
}

export const breachCount = ({ tally, compared }: Measured): number => tally.breaches + (compared?.count ?? 0);
