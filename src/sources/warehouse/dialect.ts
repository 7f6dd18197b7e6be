import type { Binding } from '../../expression/dialect.ts';
import type { AssayError } from '../../expression/errors.ts';
import { withoutEmptyFraction } from '../../expression/functions/conversions.ts';
import { TEXT, type Type } from '../../expression/types.ts';
import type { ColumnType } from '../dataset.ts';
import { type Printable, QueryDialect } from '../dialect.ts';
import type { Reading } from '../readings.ts';
import { type FloatDigits, shortestText } from './float-text.ts';
import type { StoredColumn } from './warehouse.ts';

/** Far above any expression that a person writes, and below what a server takes in one statement. */
const LONGEST_SQL = 1_000_000;

/** The dialect of a database server. */
export abstract class WarehouseDialect extends QueryDialect {
  /** `declared` is the type that the suite gives the column, which settles one that the engine leaves open. */
  abstract readingOf(column: StoredColumn, declared?: ColumnType): Reading;

  protected abstract readonly floatDigits: FloatDigits;

  /** As `2026-03-01 09:30:00.000000`. */
  protected abstract timeDigits(time: string): string;

  /** A list or a record as JSON. */
  protected json(_value: string, _type: Type): string {
    throw this.refusal('a list', 'it has none');
  }

  timeText(time: string): string {
    return withoutEmptyFraction(`replace(${this.timeDigits(time)}, ' ', 'T')`, 'Z', this);
  }

  print({ ref, type, typeName }: Printable): string {
    if (type.kind === 'list' || type.kind === 'record') return this.json(ref, type);
    if (type.kind === 'float') return shortestText(ref, this, this.floatDigits, '.0');
    return typeName === 'timestamp' ? this.timeText(ref) : this.cast(ref, TEXT);
  }

  /** Standard SQL cannot name a value inside an expression, so it is written out wherever it is used. */
  bind(bindings: readonly Binding[], body: string): string {
    const sql = this.writtenOut(bindings, body, LONGEST_SQL);
    if (sql === undefined) throw this.tooDeep();
    return sql;
  }

  protected tooDeep(): AssayError {
    return this.refusal('this expression', 'it nests too deeply. Split it into several');
  }

  /** `body` with each value in place of its name. Undefined if repeating them would add more than `most` characters. */
  protected writtenOut(bindings: readonly Binding[], body: string, most: number): string | undefined {
    const values = new Map(bindings);
    let added = -bindings.reduce((sum, [, value]) => sum + value.length, 0);
    const sql = body.replace(new RegExp(`${this.quoted}|\\w+`, 'gs'), (word) => {
      const value = values.get(word);
      added += value?.length ?? 0;
      return added > most ? '' : (value ?? word);
    });
    return added > most ? undefined : `(${sql})`;
  }
}
