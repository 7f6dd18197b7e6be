import { DAY } from '../../expression/time.ts';
import { type DecimalType, TEXT, type Type } from '../../expression/types.ts';
import type { Fingerprints } from '../dialect.ts';
import type { Reading } from '../readings.ts';
import { WarehouseDialect } from '../warehouse/dialect.ts';
import type { StoredColumn } from '../warehouse/warehouse.ts';
import { readingOf } from './columns.ts';
import { POSTGRES_EXCEPTIONS } from './functions.ts';
import { POSTGRES_PATTERNS } from './patterns.ts';

const BIGINT_DIGITS = 18;

const hash = (values: readonly string[]): string => `hash_record_extended(row(${values.join(', ')}), 0)`;

class PostgresDialect extends WarehouseDialect {
  readonly title = 'PostgreSQL';
  readonly patterns = POSTGRES_PATTERNS;
  readonly exceptions = POSTGRES_EXCEPTIONS;

  protected override readonly typeNames = {
    text: 'text',
    float: 'double precision',
    time: 'timestamp',
    duration: 'bigint',
    boolean: 'boolean',
  };

  /** It holds 32, of which a few are left for the suite's `where` and for views. */
  override readonly patternCache = { size: 28, patternsIn: (sql: string) => sql.match(/'\(\?w\)(?:[^']|'')*'/g) ?? [] };

  override readonly fingerprints: Fingerprints = {
    hash,
    countLowBits: (number) =>
      `bit_count(cast(bit_or(cast(1 as bigint) << cast(${number} & 63 as integer)) as bit(64)))`,
  };

  readingOf(column: StoredColumn): Reading {
    return readingOf(column, this);
  }

  microsOf(time: string): string {
    return this.integer(`extract(epoch from cast(${time} as timestamp)) * 1000000`);
  }

  /** An interval is multiplied as a float, which holds a day's microseconds but not a millennium's. */
  timeAt(micros: string): string {
    return this.using(
      micros,
      (count) =>
        `timestamp '1970-01-01' + ${count} / ${DAY} * interval '1 day' + ${count} % ${DAY} * interval '1 microsecond'`,
    );
  }

  override each(list: string, element: string, body: string): string {
    return this.using(
      list,
      (items) =>
        `case when ${items} is not null then array(select ${body} from unnest(${items}) as items(${element})) end`,
    );
  }

  /** A number has no limits here, and narrow integers are much quicker as such. */
  override widen(number: string, { digits, scale }: DecimalType): string {
    return `cast(${number} as ${scale === 0 && digits <= BIGINT_DIGITS ? 'bigint' : 'numeric'})`;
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

  protected timeDigits(time: string): string {
    return `to_char(cast(${time} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')`;
  }

  protected override json(value: string): string {
    return this.cast(`to_json(${value})`, TEXT);
  }
}

export const POSTGRES: WarehouseDialect = new PostgresDialect();
