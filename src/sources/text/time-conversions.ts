import type { Dialect } from '../../expression/dialect.ts';
import { whole } from '../../expression/sql-text.ts';
import { decimal, TIME } from '../../expression/types.ts';
import type { Database } from '../database.ts';
import { respelledSql } from './respell.ts';
import { type Conversion, matchesSql, type Sample } from './sample.ts';
import { compileTimeFormat } from './time-formats.ts';

/** The SQL that reads a time, once its spelling is known. */

/** A dialect's reading of ISO 8601 names its text many times, so that is computed first. */
function throughIso(ref: string, iso: string, dialect: Dialect): Conversion {
  const name = `${ref}_iso`;
  return { type: TIME, prepared: { name, sql: iso }, sql: dialect.isoTime(name) };
}

export function isoConversion(ref: string, text: string, sample: () => Sample, database: Database): Conversion {
  const { dialect, nativeReading } = database;
  const tidied = `replace(replace(replace(${dialect.trim(text)}, ' UTC', 'Z'), ' +', '+'), ' -', '-')`;
  if (!nativeReading) {
    // A time without its zone is read much more quickly.
    const iso = `case when ${text} like '____-__-_____:__:__Z' then substr(${text}, 1, 19) else ${tidied} end`;
    return throughIso(ref, iso, dialect);
  }
  const strict = dialect.bindOnce(tidied, (value) => dialect.isoTime(value));
  const quick = nativeReading.quickTime(text, sample().values.keys());
  if (!quick) return { type: TIME, sql: strict };
  const name = `${ref}_parsed`;
  return {
    type: TIME,
    prepared: { name, sql: quick.value },
    sql: `case when ${quick.isRight(name)} then ${name} when ${text} is not null then ${strict} end`,
  };
}

export function formatConversion(ref: string, text: string, format: string, database: Database): Conversion {
  const { dialect, nativeReading } = database;
  const { pattern, strptime, tokens } = compileTimeFormat(format);
  if (nativeReading) {
    // %z takes only an offset in digits.
    const hasZone = tokens?.own.some(({ code }) => code === '%z');
    const inDigits = (value: string): string => (hasZone ? `replace(${value}, 'Z', '+00')` : value);
    const parsed = (value: string): string =>
      `case when ${matchesSql(value, pattern, dialect)} then ${nativeReading.strptime(inDigits(value), strptime)} end`;
    return { type: TIME, sql: dialect.bindOnce(dialect.trim(text), parsed) };
  }
  if (!tokens)
    throw dialect.refusal(`the format "${format}"`, 'only DuckDB reads % codes. Write it like DD/MM/YYYY HH:mm:ss');
  return throughIso(ref, respelledSql(text, pattern, tokens, dialect), dialect);
}

interface Count {
  /** In microseconds: what it counts, and what that is rounded to. */
  readonly unit: bigint;
  readonly step: bigint;
  readonly start: string;
}

/** Times that are stored as a count. A spreadsheet's fraction of a day is not exact, so it is read to the second. */
export const COUNTS: Record<string, Count> = {
  excel: { unit: 86_400_000_000n, step: 1_000_000n, start: '1899-12-30' },
  unix: { unit: 1_000_000n, step: 1n, start: '1970-01-01' },
  unix_ms: { unit: 1000n, step: 1n, start: '1970-01-01' },
};

const microsAt = (time: string): bigint => BigInt(Date.parse(time)) * 1000n;

/** A count that leads outside the years 1 to 9999 is no time, as not every engine could hold it. */
export function countConversion(text: string, format: string, dialect: Dialect): Conversion {
  const { unit, step, start } = COUNTS[format] as Count;
  const [first, last] = ['0001-01-01', '9999-12-31T23:59:59Z'].map((end) => (microsAt(end) - microsAt(start)) / step);
  const sql = dialect.bindOnce(dialect.trim(text), (value) => {
    const steps = `${dialect.cast(`replace(${value}, ',', '.')`, decimal(14, 12))} * ${unit / step}`;
    const time = dialect.timeAt(`(${dialect.integer(steps)} * ${step} + (${microsAt(start)}))`);
    const isCount = dialect.patterns.matches(value, whole('-?\\d{1,13}(?:[.,]\\d+)?'));
    return `case when ${isCount} then case when ${steps} between ${first} and ${last} then ${time} end end`;
  });
  return { type: TIME, sql };
}
