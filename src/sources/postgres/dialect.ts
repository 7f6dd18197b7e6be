import type { Binding } from '../../expression/dialect.ts';
import type { Case, Change } from '../../expression/letter-case.ts';
import { quoteText } from '../../expression/sql-text.ts';
import { DAY } from '../../expression/time.ts';
import { type DecimalType, TEXT, type Type } from '../../expression/types.ts';
import type { Fingerprints, Printable } from '../dialect.ts';
import type { Reading } from '../readings.ts';
import { WarehouseDialect } from '../warehouse/dialect.ts';
import type { StoredColumn } from '../warehouse/warehouse.ts';
import { readingOf } from './columns.ts';
import { POSTGRES_DIGITS } from './floats.ts';
import { POSTGRES_EXCEPTIONS, yearSql } from './functions.ts';
import { POSTGRES_PATTERNS } from './patterns.ts';
import { NO_NESTED_LOOPS } from './settings.ts';

const BIGINT_DIGITS = 18;

/** Past this many characters of repetition a value is named in a subquery, which keeps a scan on one core. */
const MOST_REPEATED = 50_000;

const UNCHANGED_ASCII = Array.from({ length: 95 }, (_, i) => String.fromCharCode(126 - i)).map(
  (character): Change => [character, character],
);

const hash = (values: readonly string[]): string => `hash_record_extended(row(${values.join(', ')}), 0)`;

class PostgresDialect extends WarehouseDialect {
  readonly title = 'PostgreSQL';
  readonly patterns = POSTGRES_PATTERNS;
  readonly exceptions = POSTGRES_EXCEPTIONS;

  override readonly quoteText = (text: string): string => {
    if (text.includes('\0')) throw this.refusal('text with a NUL character', 'its text cannot hold one');
    return quoteText(text);
  };

  protected readonly floatDigits = POSTGRES_DIGITS;

  /** No locale is sure to be installed but "C". */
  protected override readonly miscased = /\P{ASCII}/u;

  protected override readonly typeNames = {
    text: 'text',
    float: 'double precision',
    time: 'timestamp',
    duration: 'bigint',
    boolean: 'boolean',
  };

  /** It holds 32, of which a few are left for the suite's `where` and for views. */
  override readonly patternCache = { size: 28, patternsIn: (sql: string) => sql.match(/'\(\?w\)(?:[^']|'')*'/g) ?? [] };

  override readonly bulkJoinHint = NO_NESTED_LOOPS;

  override readonly fingerprints: Fingerprints = {
    hash,
    countLowBits: (number) =>
      `bit_count(cast(bit_or(cast(1 as bigint) << cast(${number} & 63 as integer)) as bit(64)))`,
  };

  readingOf(column: StoredColumn): Reading {
    return readingOf(column, this);
  }

  /** The engine rounds the epoch of the last time that 64 bits can count, so it is asked for the second before. */
  microsOf(time: string): string {
    return this.using(`cast(${time} as timestamp)`, (value) => {
      const micros = this.integer(`(extract(epoch from ${value} - interval '1 second') + 1) * 1000000`);
      return `case when isfinite(${value}) then ${micros} end`;
    });
  }

  /** An interval is multiplied as a float, which holds a day's microseconds but not a millennium's. */
  timeAt(micros: string): string {
    return this.using(
      micros,
      (count) =>
        `timestamp '1970-01-01' + ${count} / ${DAY} * interval '1 day' + ${count} % ${DAY} * interval '1 microsecond'`,
    );
  }

  /** `offset 0` keeps the planner from writing the values out itself. */
  override bind(bindings: readonly Binding[], body: string): string {
    const named = bindings.map(([name, value]) => `${value} as ${name}`).join(', ');
    return (
      this.writtenOut(bindings, body, MOST_REPEATED) ?? `(select ${body} from (select ${named} offset 0) as named)`
    );
  }

  /** In FROM, `unnest` would take a composite element apart. */
  override each(list: string, element: string, body: string): string {
    return this.using(
      list,
      (items) =>
        `case when ${items} is not null then array(select ${body} from (select unnest(${items}) as ${element}) as items) end`,
    );
  }

  /** A number has no limits here, and narrow integers are much quicker as such. */
  override widen(number: string, { digits, scale, isUnbounded }: DecimalType): string {
    return `cast(${number} as ${scale === 0 && digits <= BIGINT_DIGITS && !isUnbounded ? 'bigint' : 'numeric'})`;
  }

  override position(number: string): string {
    return `cast(${number} as integer)`;
  }

  /** Equality needs no collation of its own, and without one it can use an index. */
  override ranked(value: string, type: Type): string {
    return type.kind === 'text' ? `(${value} collate "C")` : value;
  }

  protected override summand(number: string): string {
    return number;
  }

  override timeText(time: string): string {
    return this.using(
      time,
      (value) => `case when isfinite(${value}) then ${super.timeText(value)} else cast(${value} as text) end`,
    );
  }

  override print(column: Printable): string {
    const { ref, type, typeName } = column;
    if (typeName === 'date') return `split_part(${this.timeText(ref)}, 'T', 1)`;
    if (type.kind !== 'duration') return super.print(column);
    // The engine writes `-1 mons +2 days`.
    return `regexp_replace(replace(replace(cast(${ref} as text), 'mon', 'month'), '+', ''), '(-1 [a-z]+)s', '\\1', 'g')`;
  }

  override ownCase(text: string, wanted: Case): string {
    return `${wanted}(${text} collate "C")`;
  }

  /** The engine searches the list for each character, so the commonest come first. */
  protected override translate(text: string, changes: readonly Change[]): string {
    return super.translate(text, [...UNCHANGED_ASCII, ...changes]);
  }

  protected timeDigits(time: string): string {
    const year = `case when ${time} < timestamp '0001-01-01 BC' then cast(${yearSql(time)} as text)
      when ${time} < timestamp '0001-01-01' then '0000' else to_char(${time}, 'YYYY') end`;
    return `(${year} || to_char(cast(${time} as timestamp), '-MM-DD HH24:MI:SS.US'))`;
  }

  protected override json(value: string): string {
    return this.cast(`to_json(${value})`, TEXT);
  }
}

export const POSTGRES: WarehouseDialect = new PostgresDialect();
