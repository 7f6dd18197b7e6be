import type { PatternSql } from '../../expression/patterns/pattern-sql.ts';
import type { Expression } from '../../expression/tree.ts';
import { type DecimalType, OTHER, TEXT, type Type, type Value } from '../../expression/types.ts';
import { SPACE_RUN } from '../../expression/white-space.ts';
import type { ColumnType } from '../dataset.ts';
import type { Printable } from '../dialect.ts';
import type { Reading } from '../readings.ts';
import { WarehouseDialect } from '../warehouse/dialect.ts';
import type { StoredColumn } from '../warehouse/warehouse.ts';
import { readingOf } from './columns.ts';
import { MYSQL_EXCEPTIONS } from './functions.ts';
import { MARIADB_PATTERNS, MYSQL_PATTERNS } from './patterns.ts';
import { quoteName, quoteText } from './quoting.ts';

const EPOCH = "timestamp '1970-01-01 00:00:00'";
const MOST_DIGITS = 65;

/** MySQL and MariaDB differ in their patterns, and in the name of the collation that compares exactly. */
class MySqlDialect extends WarehouseDialect {
  readonly title: string;
  readonly patterns: PatternSql;
  readonly exceptions = MYSQL_EXCEPTIONS;
  readonly #collation: string;

  override readonly quoteText = quoteText;
  override readonly quoteName = quoteName;
  override readonly quoted =
    String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\x60[^\x60]*\x60|(?:--\s|#)[^\n]*|/\*.*?\*/`;
  override readonly random = 'rand()';
  protected override readonly typeNames = {
    float: 'double',
    time: 'datetime(6)',
    duration: 'signed',
    boolean: 'signed',
  };

  constructor(title: string, patterns: PatternSql, collation: string) {
    super();
    this.title = title;
    this.patterns = patterns;
    this.#collation = collation;
  }

  readingOf(column: StoredColumn, declared?: ColumnType): Reading {
    return readingOf(column, declared, this);
  }

  microsOf(time: string): string {
    return `timestampdiff(microsecond, ${EPOCH}, ${time})`;
  }

  timeAt(micros: string): string {
    return `(${EPOCH} + interval ${micros} microsecond)`;
  }

  override literal(type: Type, value: Value): string {
    if (typeof value !== 'number') return super.literal(type, value);
    if (!Number.isFinite(value)) throw this.refusal('an infinite number', 'its floats are finite');
    return `(${value.toExponential()})`;
  }

  override cast(value: string, type: Type): string {
    return type.kind === 'text'
      ? `(convert(${value} using utf8mb4) collate ${this.#collation})`
      : super.cast(value, type);
  }

  override widen(number: string, { scale }: DecimalType): string {
    return `cast(${number} as decimal(${MOST_DIGITS}, ${scale}))`;
  }

  override integer(value: string): string {
    return `cast(${value} as signed)`;
  }

  override quotient(dividend: string, divisor: string): string {
    return `(${dividend} div ${divisor})`;
  }

  override withoutNaN(float: string): string {
    return float;
  }

  override concat(...texts: string[]): string {
    return `concat(${texts.join(', ')})`;
  }

  override length(text: string): string {
    return `char_length(${text})`;
  }

  /** The engine's trim takes one text to remove, not a set of characters. */
  override trim(text: string): string {
    return this.using(text, (value) => {
      const isBare = `ascii(${value}) between 33 and 126 and ascii(right(${value}, 1)) between 33 and 126`;
      return `case when ${isBare} then ${value} else ${this.patterns.replace(value, `^${SPACE_RUN}|${SPACE_RUN}$`, '')} end`;
    });
  }

  override differs(a: string, b: string): string {
    return `(not (${a} <=> ${b}))`;
  }

  override same(a: string, b: string): string {
    return `${a} <=> ${b}`;
  }

  /** The engine cannot index long text for a join, and sorts it by its first kilobyte alone. */
  override keyFor(value: Expression): Expression {
    if (value.type.kind !== 'text' && value.type.kind !== 'other') return value;
    const name = value.kind === 'field' ? value.name : '';
    return { kind: 'field', name, type: OTHER, ref: `unhex(sha2(${this.sql(value)}, 256))` };
  }

  /** The limit has the rows stored and indexed. Merged into the join, they would be read again for each lookup. */
  override lookup(relation: string): string {
    return `(select * from ${relation} as looked_up limit ${2n ** 63n - 1n})`;
  }

  override antiJoin(rows: string, others: string, on: string, matched: string): string {
    return `${rows} left join ${others} on ${on} where ${matched} is null`;
  }

  override print(column: Printable): string {
    const { ref, type } = column;
    if (type.kind !== 'boolean') return super.print(column);
    // A truth value is stored as a small integer, which may be neither of them.
    return `(case ${ref} when 1 then 'true' when 0 then 'false' else ${this.cast(ref, TEXT)} end)`;
  }

  protected override summand(number: string): string {
    return number;
  }

  protected timeDigits(time: string): string {
    return `date_format(${time}, '%Y-%m-%d %H:%i:%s.%f')`;
  }
}

export const MYSQL: WarehouseDialect = new MySqlDialect('MySQL', MYSQL_PATTERNS, 'utf8mb4_0900_bin');
export const MARIADB: WarehouseDialect = new MySqlDialect('MariaDB', MARIADB_PATTERNS, 'utf8mb4_nopad_bin');
