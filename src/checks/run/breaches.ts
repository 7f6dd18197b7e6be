import { matchName } from '../../expression/names.ts';
import type { Column } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import { printSql } from '../../sources/reported.ts';
import { breachingRows } from './count.ts';
import type { Measured } from './measure.ts';
import type { Scan } from './scan.ts';

/** A record's key, as text: one item for each of the suite's `key` columns. */
export type Key = readonly (string | null)[];

export interface KeyedBreach {
  /** The check's name. */
  check: string;
  /** Null for a row of a query that does not return the key. */
  key: Key | null;
}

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

/** A query's own columns for the suite's key, if it returns them all. */
export function keyAmong(columns: readonly Column[], key: readonly Column[]): Column[] | undefined {
  const names = columns.map(({ name }) => name);
  const found = key.flatMap(({ name }) => columns[names.indexOf(matchName(name, names) ?? '')] ?? []);
  return key.length > 0 && found.length === key.length ? found : undefined;
}

export const keySql = (key: readonly Column[]): string => `cast([${key.map(printSql).join(', ')}] as varchar[])`;

/** The key of every breach, in batches and in bounded memory. */
export async function* streamKeys(
  session: Session,
  scan: Scan,
  all: readonly Measured[],
  key: readonly Column[],
): AsyncGenerator<KeyedBreach[]> {
  const rows = breachedRows(scan, all);
  const failing = all.flatMap((measured, i) =>
    breachCount(measured) > 0 ? { name: measured.plan.check.name, test: hasFailed(i) } : [],
  );
  if (rows) {
    for await (const batch of session.stream<[(string | null)[], ...boolean[]]>(
      `select ${keySql(key)}, ${failing.map(({ test }) => test).join(', ')} from ${rows}`,
    )) {
      yield batch.flatMap(([own, ...failed]) =>
        failing.flatMap(({ name }, i) => (failed[i] ? { check: name, key: own } : [])),
      );
    }
  }
  for (const { plan, strays } of all) {
    if (!strays?.count) continue;
    const own = strays.isMasked ? undefined : keyAmong(strays.dataset.columns, key);
    for await (const batch of session.stream<[(string | null)[] | null]>(
      `select ${own ? keySql(own) : 'null'} from ${strays.dataset.rows}`,
    )) {
      yield batch.map(([found]) => ({ check: plan.check.name, key: found }));
    }
  }
}
