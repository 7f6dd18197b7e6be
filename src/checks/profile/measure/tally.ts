import type { Type } from '../../../expression/types.ts';
import { DUCKDB } from '../../../sources/duckdb/dialect.ts';
import type { Session } from '../../../sources/duckdb/session.ts';
import { aggregatesOf, isOrdered, positionSql, printedSql } from './aggregates.ts';
import { type Figures, queryFigures } from './figures.ts';
import type { Subject, Tally } from './snapshot.ts';

/** Measuring counted values in the local engine, whether they were counted there or on a server. */

/** Stores a query of `typed`, `v`, `is_stray` and `n`, without its missing values. */
export async function storeCounted(
  session: Session,
  counted: string,
  type: Type,
): Promise<Pick<Tally, 'some' | 'type' | 'quartiles'>> {
  const some = await session.store(presentAmong(counted));
  return { some, type, quartiles: isOrdered(type) ? await measureQuartiles(session, some, type) : [] };
}

export const presentAmong = (counted: string): string =>
  `(select * from ${counted} where case when v is null then is_stray else true end)`;

/** Each is a value of the column. They come first, as the other figures are taken around the median. */
async function measureQuartiles(session: Session, some: string, type: Type): Promise<string[]> {
  const quartile = (i: number): string =>
    printedSql(`min(case when upto * 4 >= total * ${i} then v end)`, type, DUCKDB);
  const ranked = `(select v, sum(n) over (order by v rows unbounded preceding) as upto, sum(n) over () as total
    from ${some} where ${positionSql('v', type, DUCKDB)} is not null)`;
  const [found = {}] = await queryFigures(session, [{ 1: quartile(1), 2: quartile(2), 3: quartile(3) }], ranked);
  return Object.values(found).flatMap((text) => text ?? []);
}

export function positionOf(text: string | undefined, { kind }: Type): number {
  return (kind === 'time' ? Date.parse(text ?? '') / 1000 : Number(text)) || 0;
}

/** Every row of a column, one by one in a relation like `some`, and SQL over it for the number of distinct values. */
interface Uncounted {
  readonly rows: string;
  readonly distinct: string;
}

/** A tally's figures: from `some`, unless that is only a sample of `all`. */
export async function countedFigures(
  session: Session,
  { column }: Subject,
  { some, type, quartiles }: Pick<Tally, 'some' | 'type' | 'quartiles'>,
  all?: Uncounted,
): Promise<Figures> {
  const typed = column.type.kind === 'text' ? 'typed' : undefined;
  const values = { dialect: DUCKDB, type, v: 'v', typed, isStray: 'is_stray', isPresent: 'true' };
  const aggregates = aggregatesOf(all ? values : { ...values, n: 'n' }, positionOf(quartiles[1], type));
  const distinct = all?.distinct ?? 'count(*)';
  const [figures = {}] = await queryFigures(session, [{ ...aggregates, distinct }], all?.rows ?? some);
  return figures;
}
