import type { Session } from '../../../sources/duckdb/session.ts';

/** Runs named aggregates in one query. Each comes back as text, so that nothing is rounded; null is left out. */
export async function queryFigures<Name extends string>(
  session: Session,
  aggregates: Partial<Record<Name, string>>,
  relation: string,
): Promise<Partial<Record<Name, string>>> {
  const named = Object.entries(aggregates);
  const [row = []] = await session.query<(string | null)[]>(
    `select ${named.map(([, sql]) => `cast(${sql} as varchar)`).join(', ')} from ${relation}`,
  );
  return Object.fromEntries(named.map(([name], i) => [name, row[i] ?? undefined])) as Partial<Record<Name, string>>;
}
