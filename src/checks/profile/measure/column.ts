import { AssayError } from '../../../expression/errors.ts';
import type { Column } from '../../../sources/dataset.ts';
import type { Session } from '../../../sources/duckdb/session.ts';
import { QueryError } from '../../../sources/query-error.ts';
import { Attempts } from '../../../sources/reread.ts';
import type { Table } from '../../../sources/table.ts';
import type { ColumnFacts, ColumnProfile } from '../facts.ts';
import { describeColumn } from './describe.ts';
import type { Snapshot, Subject } from './snapshot.ts';

interface Reading extends Subject {
  /** Why its text could not be converted. */
  readonly problem?: string;
  /** It is digits with leading zeros. */
  readonly isCode?: boolean;
}

/** Measures one part of a snapshot, with each text column as what it looks like. */
export function measureColumns(session: Session, snapshot: Snapshot, part: Table): Promise<ColumnFacts[]> {
  const attempts = new Attempts();
  attempts.watch(part);

  async function measure(readings: readonly Reading[]): Promise<ColumnFacts[]> {
    part.finishPlan();
    const facts: ColumnFacts[] = [];
    for (const [i, tally] of (await snapshot.tally(part, readings)).entries()) {
      const reading = readings[i] as Reading;
      facts.push(completed(await describeColumn(session, reading, tally, snapshot.rows), reading, part));
    }
    return facts;
  }

  return attempts.settle(async () => {
    part.startPlan();
    const readings: Reading[] = [];
    for (const column of part.columns) readings.push(await readingOf(column, part, attempts));
    const measured = await measure(readings);

    const dated: Reading[] = [];
    for (const column of part.columns.filter((_, i) => mayBeCompactDates(measured[i] as ColumnFacts))) {
      const field = await attempts.isolate(async () => part.field(column).convertible?.convert('time'));
      if (field && !(field instanceof AssayError)) dated.push({ column, field });
    }
    const asDates = await measure(dated);
    return measured.map((facts, i) => {
      const dates = asDates[dated.findIndex(({ column }) => column === readings[i]?.column)];
      const best = dates && dates.unconvertible - facts.unconvertible <= snapshot.rows / 100 ? dates : facts;
      return best.masked ? countsOf(best) : best;
    });
  });
}

/** Text whose spelling is ambiguous is measured as text. So is a server's masked text, as a guess would need its values. */
async function readingOf(column: Column, part: Table, attempts: Attempts): Promise<Reading> {
  if (column.type.kind === 'list') return { column, field: part.identity(column) };
  if (part.dataset.isRemote && part.isMasked(column)) return { column, field: part.field(column) };
  const field = await attempts.isolate(async () => part.guessedField(column));
  if (field instanceof QueryError) throw field;
  return field instanceof AssayError
    ? { column, field: part.field(column), problem: field.message }
    : { column, field, isCode: field.convertible?.guess() === 'code' };
}

/** Adds how the column was read. */
function completed(facts: Omit<ColumnFacts, 'masked'>, reading: Reading, part: Table): ColumnFacts {
  const { column, field, problem, isCode } = reading;
  const noted = (start: string): string | undefined => {
    const lead = `read ${column.name} ${start}`;
    return part.notes.find((note) => note.startsWith(lead))?.slice(lead.length);
  };
  const isTime = field.type.kind === 'time';
  const { name, type, looksLike, clues, ...figures } = facts;
  return {
    ...{ name, type, looksLike: isCode ? 'code' : looksLike, problem, masked: part.isMasked(column), ...figures },
    clues: {
      ...clues,
      timeFormat: isTime ? noted('as ') : undefined,
      hasDecimalComma: !isTime && noted('with a decimal comma') !== undefined,
    },
  };
}

function countsOf(facts: ColumnFacts): ColumnFacts {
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
