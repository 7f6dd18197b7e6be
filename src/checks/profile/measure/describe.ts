import type { Field } from '../../../expression/tree.ts';
import type { Session } from '../../../sources/duckdb/session.ts';
import { report } from '../../../sources/reported.ts';
import type { ColumnFacts, ColumnProfile, Counted } from '../facts.ts';
import { isOrdered, LONGEST_VALUE } from './aggregates.ts';
import { describeDistribution } from './distribution.ts';
import type { Subject, Tally } from './snapshot.ts';

const VALUES_KEPT = 100;
const VALUES_SHOWN = 10;
/** A value met fewer times than this in a sample may be there by chance. */
const FEWEST_SIGHTINGS = 10;
const LONGEST_SHAPE = 40;
const SHAPE = `regexp_replace(regexp_replace(regexp_replace(left(typed, ${LONGEST_SHAPE}), '[\\p{Ll}\\p{Lo}]', 'a', 'g'), '\\p{Lu}', 'A', 'g'), '[0-8]', '9', 'g')`;
const SAMPLED: (keyof ColumnProfile)[] = ['quartiles', 'commonest', 'commonestUnconvertible', 'shapes', 'histogram'];

/** What a tally says of a column in a dataset of so many rows. It uses the tally up. */
export async function describeColumn(
  session: Session,
  { column, field }: Subject,
  tally: Tally,
  rows: number,
): Promise<Omit<ColumnFacts, 'masked'>> {
  const { some, type, step, figures, isDistinctEstimated } = tally;
  const count = (name: string): number => Number(figures[name] ?? 0);
  const ordered = isOrdered(type) ? await describeDistribution(session, tally) : undefined;
  const values = await commonest(session, some, VALUES_KEPT);
  const strays = count('strays') > 0 && (await commonest(session, `${some} where is_stray`, VALUES_SHOWN));
  const shapes =
    type.kind === 'text' &&
    (await commonest(session, `(select ${SHAPE} as typed, sum(n) as n from ${some} group by 1)`, VALUES_SHOWN));
  await session.run(`drop table ${some}`);

  const [present, distinct] = [count('present'), count('distinct')];
  const mean = Math.round((count('lengths') / present) * 100) / 100;
  const profile: Omit<ColumnProfile, 'approximate' | 'masked'> = {
    name: column.name,
    type: column.typeName,
    looksLike: column.type.kind === 'text' ? convertedName(field, ordered?.isDates) : undefined,
    missing: rows - present,
    blank: count('blank'),
    unconvertible: count('strays'),
    distinct: Math.min(isDistinctEstimated ? Number(distinct.toPrecision(4)) : distinct, present),
    ...(ordered?.distribution ?? { min: figures.min, max: figures.max }),
    lengths: figures.longest ? { min: count('shortest'), max: count('longest'), mean } : undefined,
    commonest: values
      .filter((value) => step === 1 || value.rows >= FEWEST_SIGHTINGS * step)
      .slice(0, VALUES_SHOWN)
      .map((one) => (column.type.kind === 'list' ? one : { ...one, value: report(one.value, column) })),
    commonestUnconvertible: strays || undefined,
    shapes: shapes || undefined,
  };
  const sampled = step > 1 ? SAMPLED.filter((figure) => profile[figure as keyof typeof profile] !== undefined) : [];
  return {
    ...profile,
    approximate: isDistinctEstimated ? ['distinct', ...sampled] : sampled,
    clues: { values, spread: ordered?.spread },
  };
}

function convertedName({ type }: Field, isDates = false): ColumnProfile['looksLike'] {
  if (type.kind === 'time') return isDates ? 'date' : 'timestamp';
  if (type.kind === 'decimal') return type.scale === 0 ? 'integer' : 'decimal';
  return type.kind === 'float' ? 'decimal' : type.kind === 'boolean' ? 'boolean' : undefined;
}

/** Ties are cut by hash, so that the values of a column of unique ones are a fair sample of it. */
async function commonest(session: Session, counted: string, limit: number): Promise<Counted<string>[]> {
  const found = await session.query<[string, number]>(`
    select left(typed, ${LONGEST_VALUE}), cast(n as double)
    from (select typed, n from ${counted} order by n desc, hash(typed) limit ${limit}) order by 2 desc, 1`);
  return found.map(([value, rows]) => ({ value, rows }));
}
