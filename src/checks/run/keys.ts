import { matchName } from '../../expression/names.ts';
import type { Column } from '../../sources/dataset.ts';
import type { BreachedRows } from './breaches.ts';
import type { Measured } from './measure.ts';
import type { ScanRequest, Texts } from './scan.ts';

/** A record's key, as text: one item for each of the suite's `key` columns. */
export type Key = readonly (string | null)[];

export interface KeyedBreach {
  /** The check's name. */
  check: string;
  /** Null for a row of a query that does not return the key. */
  key: Key | null;
}

/** A query's own columns for the suite's key, if it returns them all. */
export function keyAmong(columns: readonly Column[], key: readonly Column[]): Column[] | undefined {
  const names = columns.map(({ name }) => name);
  const found = key.flatMap(({ name }) => columns[names.indexOf(matchName(name, names) ?? '')] ?? []);
  return key.length > 0 && found.length === key.length ? found : undefined;
}

/** The key of every breach, in batches and in bounded memory. */
export async function* streamKeys(
  { local, listed }: ScanRequest,
  breached: BreachedRows | undefined,
  all: readonly Measured[],
  key: readonly Column[],
): AsyncGenerator<KeyedBreach[]> {
  if (breached) {
    const { rows, checks } = breached;
    const parts = key.map((column) => `p${listed.findIndex(({ ref }) => ref === column.ref)}`);
    const query = `select [${parts.join(', ')}], ${checks.map(({ flag }) => flag).join(', ')} from ${rows}`;
    for await (const batch of local.stream<[Texts, ...boolean[]]>(query))
      yield batch.flatMap(([own, ...failed]) =>
        checks.flatMap(({ name }, i) => (failed[i] ? { check: name, key: own } : [])),
      );
  }
  for (const { plan, scan, strays } of all) {
    if (!strays?.count) continue;
    const { database } = scan;
    const own = strays.isMasked ? undefined : keyAmong(strays.dataset.columns, key);
    const parts = own?.map((column) => database.dialect.print(column)) ?? ['1'];
    for await (const batch of database.stream<Texts>(
      `select ${parts.join(', ')} from ${strays.dataset.rows} as strays`,
    ))
      yield batch.map((found) => ({ check: plan.check.name, key: own ? found : null }));
  }
}
