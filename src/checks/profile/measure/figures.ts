import { TEXT } from '../../../expression/types.ts';
import type { Database } from '../../../sources/database.ts';

/** SQL by name. */
export type Aggregates = Readonly<Record<string, string>>;

/** Each is text, so that nothing is rounded. Null is left out. */
export type Figures = Readonly<Partial<Record<string, string>>>;

/** Runs sets of aggregates in one query. */
export async function queryFigures(
  database: Database,
  sets: readonly Aggregates[],
  relation: string,
): Promise<Figures[]> {
  const selected = sets.flatMap((set) => Object.values(set).map((sql) => database.dialect.cast(sql, TEXT)));
  const [row = []] =
    selected.length > 0
      ? await database.query<(string | null)[]>(`select ${selected.join(',\n  ')}\nfrom ${relation} as measured`)
      : [];
  let next = 0;
  return sets.map((set) => Object.fromEntries(Object.keys(set).map((name) => [name, row[next++] ?? undefined])));
}
