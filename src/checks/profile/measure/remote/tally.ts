import { TEXT } from '../../../../expression/types.ts';
import type { Column } from '../../../../sources/dataset.ts';
import { DUCKDB } from '../../../../sources/duckdb/dialect.ts';
import type { Session } from '../../../../sources/duckdb/session.ts';
import type { Table } from '../../../../sources/table.ts';
import { isNaNSql } from '../../../../sources/text/numbers.ts';
import { aggregatesOf, LONGEST_VALUE, type Values } from '../aggregates.ts';
import { type Figures, queryFigures } from '../figures.ts';
import type { Subject, Tally } from '../snapshot.ts';
import { countedFigures, positionOf, storeCounted } from '../tally.ts';
import { countedSql, fetchValues, storedValue } from './values.ts';

/** About this many of a column's values leave the server, at most. */
const MOST_FETCHED = 10_000;

export interface Counted {
  readonly local: Session;
  readonly part: Table;
  readonly rows: number;
  /** Of each column: `present` and `distinct`; `blank` if it is masked, or else for text its greatest `size`. */
  readonly counts: ReadonlyMap<Column, Figures>;
}

/**
 * Takes at most three scans. One counts the values of all the columns that have few, which gives all their figures.
 * One samples the other columns, and the last finds their exact figures. A masked column needs none.
 */
export async function tallyRemotely(counted: Counted, subjects: readonly Subject[]): Promise<Tally[]> {
  const { local, part, rows, counts } = counted;
  const countsOf = ({ column }: Subject): Figures => counts.get(column) ?? {};
  const isLong = (subject: Subject): boolean => Number(countsOf(subject).size) > LONGEST_VALUE;
  const stepOf = (subject: Subject): number =>
    Number(countsOf(subject).distinct) > MOST_FETCHED ? Math.ceil(rows / MOST_FETCHED) : 1;
  const shown = subjects.filter(({ column }) => !part.isMasked(column));

  const tallies = new Map<Subject, Tally>();
  const partlyKnown: [Subject, Omit<Tally, 'figures'>][] = [];
  for (const step of new Set(shown.map(stepOf))) {
    const alike = shown.filter((subject) => stepOf(subject) === step);
    const fetched = await fetchValues(local, part, alike, { step, hasLongValues: alike.some(isLong) });
    for (const subject of alike) {
      const { sql, type } = await countedSql(local, fetched, part, subject, step);
      const tally = { ...(await storeCounted(local, sql, type)), step };
      if (step > 1 || isLong(subject)) partlyKnown.push([subject, tally]);
      else tallies.set(subject, { ...tally, figures: await countedFigures(local, subject, tally) });
    }
  }

  const aggregates = partlyKnown.map(([subject, { type, quartiles }]) =>
    aggregatesOf(valuesOf(subject, part), positionOf(quartiles[1], type)),
  );
  const exact = await queryFigures(part.database, aggregates, part.relation());
  for (const [i, [subject, tally]] of partlyKnown.entries())
    tallies.set(subject, { ...tally, figures: { ...countsOf(subject), ...exact[i] } });

  const all: Tally[] = [];
  for (const subject of subjects) all.push(tallies.get(subject) ?? (await withoutValues(local, countsOf(subject))));
  return all;
}

function valuesOf({ column, field }: Subject, part: Table): Values {
  const { dialect } = part;
  const stored = dialect.sql(storedValue(column, part));
  if (!field.unconvertible) {
    const typed = column.type.kind === 'text' ? stored : undefined;
    return { dialect, type: field.type, v: stored, typed, isStray: 'false', isPresent: `${stored} is not null` };
  }
  const [v, isStray] = [dialect.sql(field), dialect.sql(field.unconvertible)];
  // Among numbers, NaN is missing.
  const typed =
    field.type.kind === 'decimal' || field.type.kind === 'float'
      ? `(case when not ${isNaNSql(stored, dialect)} then ${stored} end)`
      : stored;
  return { dialect, type: field.type, v, typed, isStray, isPresent: `${typed} is not null` };
}

async function withoutValues(local: Session, figures: Figures): Promise<Tally> {
  const text = DUCKDB.cast('null', TEXT);
  const none = `(select ${text} as typed, ${text} as v, false as is_stray, 0 as n)`;
  return { ...(await storeCounted(local, none, TEXT)), step: 1, figures };
}
