import { AssayError } from '../../expression/errors.ts';
import { matchName } from '../../expression/names.ts';
import type { Column } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import { printSql } from '../../sources/reported.ts';
import { breachCount, breachedRows, hasFailed } from './breaches.ts';
import type { Measured, Measuring } from './measure.ts';
import type { Scan } from './scan.ts';

/** A record's key, as text: one item for each of the suite's `key` columns. */
export type Key = readonly (string | null)[];

export interface KeyedBreach {
  /** The check's name. */
  check: string;
  /** Null for a row of a query that does not return the key. */
  key: Key | null;
}

/** A query's own columns for the suite's key, if it returns them all. */
function keyAmong(columns: readonly Column[], key: readonly Column[]): Column[] | undefined {
  const names = columns.map(({ name }) => name);
  const found = key.flatMap(({ name }) => columns[names.indexOf(matchName(name, names) ?? '')] ?? []);
  return key.length > 0 && found.length === key.length ? found : undefined;
}

const keySql = (key: readonly Column[]): string => `cast([${key.map(printSql).join(', ')}] as varchar[])`;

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

/** Narrows a run to the records with these keys. */
export async function focusOn(
  keys: readonly Key[] | undefined,
  key: readonly Column[],
  session: Session,
): Promise<Pick<Measuring, 'focus' | 'focusStrays'>> {
  if (!keys) return { focusStrays: (strays) => strays };
  if (keys.some(({ length }) => length !== key.length))
    throw new AssayError(`each key must have ${key.length} values, one for each key column`);
  const table = await session.storeText(
    key.length,
    keys.map((parts) => parts.map((part) => part?.toString())),
  );
  // As JSON, a missing part of a key equals another.
  const joined = (list: string): string => `cast(to_json(${list}) as varchar)`;
  const has = (own: string): string =>
    `(${own} in (select ${joined(`[${key.map((_, i) => `wanted.c${i}`).join(', ')}]`)} from ${table} as wanted))`;
  return {
    focus: { key: joined(keySql(key)), has },
    focusStrays(strays) {
      const own = keyAmong(strays.dataset.columns, key);
      if (!own) return strays;
      return {
        ...strays,
        dataset: {
          ...strays.dataset,
          rows: `(select * from ${strays.dataset.rows} where ${has(joined(keySql(own)))})`,
        },
      };
    },
  };
}
