import type Big from 'big.js';
import type { Binding } from '../../expression/dialect.ts';
import { TIME, type Type, type Value } from '../../expression/types.ts';
import type { Reading } from '../readings.ts';
import { WarehouseDialect } from '../warehouse/dialect.ts';
import type { StoredColumn } from '../warehouse/warehouse.ts';
import { readingOf } from './columns.ts';
import { TRINO_EXCEPTIONS } from './functions.ts';
import { TRINO_PATTERNS } from './patterns.ts';

const BIGINT_DIGITS = 18;

class TrinoDialect extends WarehouseDialect {
  readonly title = 'Trino';
  readonly patterns = TRINO_PATTERNS;
  readonly exceptions = TRINO_EXCEPTIONS;

  override readonly quoted = String.raw`'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/`;
  protected override readonly typeNames = {
    text: 'varchar',
    float: 'double',
    time: 'timestamp(6)',
    duration: 'bigint',
    boolean: 'boolean',
  };

  readingOf({ type }: StoredColumn): Reading {
    return readingOf(type, this);
  }

  /** The engine's arithmetic on times stops at milliseconds. */
  microsOf(time: string): string {
    return this.using(this.cast(time, TIME), (value) => {
      const seconds = `date_diff('second', timestamp '1970-01-01 00:00:00', date_trunc('second', ${value}))`;
      return `${seconds} * 1000000 + ${this.integer(`substr(${this.timeDigits(value)}, -6)`)}`;
    });
  }

  timeAt(micros: string): string {
    return this.cast(`from_unixtime_nanos(cast(${micros} as decimal(19, 0)) * 1000)`, TIME);
  }

  override bind(bindings: readonly Binding[], body: string): string {
    return bindings.reduceRight((inner, [name, value]) => `${this.each(`array[${value}]`, name, inner)}[1]`, body);
  }

  override each(list: string, element: string, body: string): string {
    return `transform(${list}, ${element} -> ${body})`;
  }

  /** Digits without a point must fit 64 bits. */
  override literal(type: Type, value: Value): string {
    const isWide = type.kind === 'decimal' && value !== null && (value as Big).e >= BIGINT_DIGITS;
    return isWide ? `decimal '${(value as Big).toFixed(type.scale)}'` : super.literal(type, value);
  }

  override withoutNaN(float: string): string {
    return this.using(float, (value) => `case when not is_nan(${value}) then ${value} end`);
  }

  override isAscii(text: string): string {
    return `(length(to_utf8(${text})) = length(${text}))`;
  }

  protected timeDigits(time: string): string {
    return `cast(${this.cast(time, TIME)} as varchar)`;
  }

  protected override json(value: string): string {
    return `json_format(cast(${value} as json))`;
  }
}

export const TRINO: WarehouseDialect = new TrinoDialect();
