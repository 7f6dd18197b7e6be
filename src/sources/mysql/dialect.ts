import { CASED_SINCE, type Case, type Change } from '../../expression/letter-case.ts';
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
import { MYSQL_DIGITS, ownText } from './floats.ts';
import { MYSQL_EXCEPTIONS } from './functions.ts';
import { MARIADB_PATTERNS, MYSQL_PATTERNS } from './patterns.ts';
import { quoteName, quoteText } from './quoting.ts';

const EPOCH = "timestamp '1970-01-01 00:00:00'";
const MOST_DIGITS = 65;
const MICROS_BEFORE_EPOCH = 62_135_596_800_000_000n;

/** The collation with the newest tables of letter case, and the letters that even those miss. */
interface Casing {
  readonly collation: string;
  readonly miscased: RegExp;
}

/** MySQL and MariaDB differ in their patterns, and in their collations. */
class MySqlDialect extends WarehouseDialect {
  readonly title: string;
  readonly patterns: PatternSql;
  readonly exceptions = MYSQL_EXCEPTIONS;
  readonly #collation: string;
  readonly #caseCollation: string;
  protected override readonly miscased: RegExp;
  protected readonly floatDigits = MYSQL_DIGITS;

  override readonly quoteText = quoteText;
  override readonly quoteName = quoteName;
  override readonly quoted =
    String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\x60[^\x60]*\x60|(?:--\s|#)[^\n]*|/\*.*?\*/`;
  /** It then sorts them, which is many times quicker than its temporary table on disk. */
  override readonly selectManyGroups = 'select sql_big_result';
  override readonly hasInfinity = false;
  override readonly random = 'rand()';
  protected override readonly typeNames = {
    float: 'double',
    time: 'datetime(6)',
    duration: 'signed',
    boolean: 'signed',
  };

  constructor(title: string, patterns: PatternSql, collation: string, casing: Casing) {
    super();
    this.title = title;
    this.patterns = patterns;
    this.#collation = collation;
    this.#caseCollation = casing.collation;
    this.miscased = casing.miscased;
  }

  readingOf(column: StoredColumn, declared?: ColumnType): Reading {
    return readingOf(column, declared, this);
  }

  microsOf(time: string): string {
    return `timestampdiff(microsecond, ${EPOCH}, ${time})`;
  }

  /** MySQL would make a zero date of a time in the year 0. An unsigned count raises an error instead. */
  timeAt(micros: string): string {
    const count = `(${micros} + cast(${MICROS_BEFORE_EPOCH} as unsigned))`;
    return `(timestamp '0001-01-01 00:00:00.000000' + interval ${count} microsecond)`;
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

  override floatText(float: string): string {
    return this.cast(ownText(float), TEXT);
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
    // MySQL would drop the fraction in casting the bare result of a replacement to a decimal.
    const trimmed = this.concat(this.patterns.replace(text, `^${SPACE_RUN}|${SPACE_RUN}$`, ''));
    if (text.length > this.longestRepeated) return trimmed;
    const isBare = `ascii(${text}) between 33 and 126 and ascii(right(${text}, 1)) between 33 and 126`;
    return `(case when ${isBare} then ${text} else ${trimmed} end)`;
  }

  /** It is given a copy, as MySQL changes text in place, where another use of the same column may be holding it. */
  override ownCase(text: string, wanted: Case): string {
    return `(${wanted}(concat(${text}, '') collate ${this.#caseCollation}) collate ${this.#collation})`;
  }

  protected override translate(text: string, changes: readonly Change[]): string {
    return changes.reduce((inner, [from, to]) => `replace(${inner}, '${from}', '${to}')`, text);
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

  /** A sum of floats that overflows is silently 0. A product that overflows is an error, and this one bounds the sum. */
  override sum(number: string, type: Type): string {
    const sum = super.sum(number, type);
    return type.kind === 'float' ? `(${sum} + sign(max(abs(${number})) * count(${number})) * 0)` : sum;
  }

  protected override summand(number: string): string {
    return number;
  }

  protected timeDigits(time: string): string {
    return `date_format(${time}, '%Y-%m-%d %H:%i:%s.%f')`;
  }
}

export const MYSQL: WarehouseDialect = new MySqlDialect('MySQL', MYSQL_PATTERNS, 'utf8mb4_0900_bin', {
  collation: 'utf8mb4_0900_as_cs',
  // It also fails on letters that take more bytes in their other case.
  miscased: new RegExp(`[ßȺȾȿɀɐɑɒɜɡɥɦɪɫɬɱɽʇʝʞ${CASED_SINCE[9]}]`, 'u'),
});
export const MARIADB: WarehouseDialect = new MySqlDialect('MariaDB', MARIADB_PATTERNS, 'utf8mb4_nopad_bin', {
  collation: 'utf8mb4_uca1400_as_cs',
  miscased: new RegExp(`[ß${CASED_SINCE[15]}]`, 'u'),
});
