import { AssayError } from '../../../expression/errors.ts';
import type { Field } from '../../../expression/tree.ts';
import { familyOf } from '../../../expression/types.ts';
import type { Column } from '../../../sources/dataset.ts';
import { DUCKDB } from '../../../sources/duckdb/dialect.ts';
import type { Session } from '../../../sources/duckdb/session.ts';
import { QueryError } from '../../../sources/query-error.ts';
import { report } from '../../../sources/reported.ts';
import { Attempts } from '../../../sources/reread.ts';
import type { Table } from '../../../sources/table.ts';
import type { ColumnFacts, ColumnProfile, Counted } from '../facts.ts';
import { describeDistribution, distributionAggregates, measureQuartiles } from './distribution.ts';
import { queryFigures } from './figures.ts';
import type { Snapshot } from './snapshot.ts';
import { tallyColumn } from './tally.ts';

const VALUES_KEPT = 100;
const VALUES_SHOWN = 10;
/** A value met fewer times than this in a sample may be there by chance. */
const FEWEST_SIGHTINGS = 10;
const LONGEST_VALUE = 500;
const LONGEST_SHAPE = 40;
const SHAPE = `regexp_replace(regexp_replace(regexp_replace(left(typed, ${LONGEST_SHAPE}), '[\\p{Ll}\\p{Lo}]', 'a', 'g'), '\\p{Lu}', 'A', 'g'), '[0-8]', '9', 'g')`;
const SAMPLED: (keyof ColumnProfile)[] = [
  'distinct',
  'quartiles',
  'commonest',
  'commonestUnconvertible',
  'shapes',
  'histogram',
];

/** Text whose spelling is ambiguous is measured as text, with the doubt as its `problem`. */
export async function measureColumn(snapshot: Snapshot, column: Column): Promise<ColumnFacts> {
  const attempts = new Attempts();
  const table = attempts.watch(snapshot.tableOf(column));
  const facts = await attempts.settle(async () => {
    table.startPlan();
    if (column.type.kind === 'list') return measureField(snapshot, table, column, table.identity(column));
    const guessed = await attempts.isolate(async () => table.guessedField(column));
    if (!(guessed instanceof AssayError)) {
      const measured = await measureField(snapshot, table, column, guessed);
      const asTime =
        mayBeCompactDates(measured) &&
        (await attempts.isolate(async () => table.field(column).convertible?.convert('time')));
      if (!asTime || asTime instanceof AssayError) return measured;
      const dates = await measureField(snapshot, table, column, asTime);
      return dates.unconvertible - measured.unconvertible <= snapshot.rows / 100 ? dates : measured;
    }
    if (guessed instanceof QueryError) throw guessed;
    return { ...(await measureField(snapshot, table, column, table.field(column))), problem: guessed.message };
  });
  if (!facts.masked) return facts;
  const { name, type, looksLike, problem, masked, missing, blank, unconvertible, distinct, clues } = facts;
  const approximate = facts.approximate.filter((figure) => figure === 'distinct');
  const counts = { missing, blank, unconvertible, distinct, approximate };
  return { name, type, looksLike, problem, masked, ...counts, clues: { ...clues, values: [], spread: undefined } };
}

/** 20260131 is also a number, so it takes the column's name to tell. */
function mayBeCompactDates({ name, looksLike, quartiles }: ColumnProfile): boolean {
  const isCompact = quartiles?.every((quartile) => /^(19|20)\d{6}$/.test(String(quartile))) ?? false;
  return looksLike === 'integer' && isCompact && /date|day|(^|_)dt$|_(at|on)$/i.test(name);
}

async function measureField(snapshot: Snapshot, table: Table, column: Column, field: Field): Promise<ColumnFacts> {
  const { session } = snapshot;
  const { type } = field;
  const isText = column.type.kind === 'text';
  const isOrdered = familyOf(type.kind) === 'number' || type.kind === 'time';
  const isCode = field.convertible?.guess() === 'code';
  const tally = await tallyColumn(snapshot, table, column, field);
  const quartiles = isOrdered ? await measureQuartiles(session, tally, type) : [];
  const figures = await queryFigures<string>(
    session,
    {
      present: 'sum(n)',
      distinct: tally.distinct,
      strays: 'sum(case when is_stray then n end)',
      ...(isText && {
        blank: `sum(case when ${type.kind === 'text' ? 'true' : 'is_stray'} then case when ${DUCKDB.trim('typed')} = '' then n end end)`,
        shortest: 'min(length(typed))',
        longest: 'max(length(typed))',
        meanLength: 'round(sum(length(typed) * n) / sum(n), 2)',
      }),
      ...(type.kind === 'text' && { min: `left(min(v), ${LONGEST_VALUE})`, max: `left(max(v), ${LONGEST_VALUE})` }),
      ...(isOrdered && distributionAggregates(type, quartiles)),
    },
    tally.all,
  );
  const count = (name: string): number => Number(figures[name] ?? 0);
  const ordered = isOrdered ? await describeDistribution(session, tally, type, quartiles, figures) : undefined;
  const values = await commonest(session, tally.some, VALUES_KEPT);
  const strays = count('strays') > 0 && (await commonest(session, `${tally.some} where is_stray`, VALUES_SHOWN));
  const shapes =
    type.kind === 'text' &&
    (await commonest(session, `(select ${SHAPE} as typed, sum(n) as n from ${tally.some} group by 1)`, VALUES_SHOWN));
  await session.run(`drop table ${tally.some}`);

  const reading = table.notes[0]?.slice(`read ${column.name} `.length);
  const profile: Omit<ColumnProfile, 'approximate'> = {
    name: column.name,
    type: column.typeName,
    looksLike: isCode ? 'code' : isText ? convertedName(field, ordered?.isDates) : undefined,
    masked: table.isMasked(column),
    missing: snapshot.rows - count('present'),
    blank: count('blank'),
    unconvertible: count('strays'),
    distinct: Math.min(tally.step > 1 ? Number(count('distinct').toPrecision(4)) : count('distinct'), count('present')),
    ...(ordered?.distribution ?? { min: figures.min, max: figures.max }),
    lengths: figures.longest ? { min: count('shortest'), max: count('longest'), mean: count('meanLength') } : undefined,
    commonest: values
      .filter(({ rows }) => tally.step === 1 || rows >= FEWEST_SIGHTINGS * tally.step)
      .slice(0, VALUES_SHOWN)
      .map(({ value, rows }) => ({ value: column.type.kind === 'list' ? value : report(value, column), rows })),
    commonestUnconvertible: strays || undefined,
    shapes: shapes || undefined,
  };
  return {
    ...profile,
    approximate:
      tally.step > 1 ? SAMPLED.filter((figure) => profile[figure as keyof typeof profile] !== undefined) : [],
    clues: {
      values,
      spread: ordered?.spread,
      timeFormat: type.kind === 'time' ? reading?.replace(/^as /, '') : undefined,
      hasDecimalComma: type.kind !== 'time' && reading !== undefined,
    },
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
