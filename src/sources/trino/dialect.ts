import type Big from 'big.js';
import type { Binding } from '../../expression/dialect.ts';
import { CASED_SINCE } from '../../expression/letter-case.ts';
import { TIME, type Type, type Value } from '../../expression/types.ts';
import type { Printable } from '../dialect.ts';
import type { Reading } from '../readings.ts';
import { WarehouseDialect } from '../warehouse/dialect.ts';
import type { StoredColumn } from '../warehouse/warehouse.ts';
import { finestDigits, readingOf } from './columns.ts';
import { TRINO_DIGITS } from './floats.ts';
import { TRINO_EXCEPTIONS } from './functions.ts';
import { jsonText } from './json.ts';
import { TRINO_PATTERNS } from './patterns.ts';

const BIGINT_DIGITS = 18;
const MOST_REPEATED = 500;

/** Each lambda inside another doubles the time for planning, which not even cancelling the query stops. */
const DEEPEST_LAMBDA = 7;

function lambdaDepth(sql: string, quoted: string): number {
  /** For each open bracket: whether the argument that is being read there is a lambda. */
  const open: boolean[] = [];
  let deepest = 0;
  for (const [token] of sql.matchAll(new RegExp(`${quoted}|->|[(),]`, 'gs'))) {
    if (token === '(') open.push(false);
    if (token === ')') open.pop();
    if (token === ',' || token === '->') open.splice(-1, 1, token === '->');
    if (token === '->') deepest = Math.max(deepest, open.filter(Boolean).length);
  }
  return deepest;
}

/** From the engine's `-1-2` and `1 02:00:00.500` to `-1 year -2 months` and `1 day 02:00:00.5`. */
const INTERVAL_REWRITES = [
  ['^(-?)(\\d+)-(\\d+)$', '$1$2 years $1$3 months'],
  ['^(-?)(\\d+) (?=\\d\\d:)', '$1$2 days $1'],
  ['(\\.\\d*[1-9])0*$|\\.0+$', '$1'],
  ['(?<!\\d)(1 [a-z]+)s', '$1'],
  ['^-?0 [a-z]+ | -?0 months| -?00:00:00$', ''],
  ['^0 months$', '00:00:00'],
];

const intervalText = (span: string): string =>
  INTERVAL_REWRITES.reduce(
    (text, [old, next]) => `regexp_replace(${text}, '${old}', '${next}')`,
    `cast(${span} as varchar)`,
  );

class TrinoDialect extends WarehouseDialect {
  readonly title = 'Trino';
  readonly patterns = TRINO_PATTERNS;
  readonly exceptions = TRINO_EXCEPTIONS;

  override readonly quoted = String.raw`'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/`;
  protected readonly floatDigits = TRINO_DIGITS;
  protected override readonly miscased = new RegExp(`[ß${CASED_SINCE[13]}]`, 'u');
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
      return `${seconds} * 1000000 + ${this.integer(`substr(cast(${value} as varchar), -6)`)}`;
    });
  }

  timeAt(micros: string): string {
    return this.cast(`from_unixtime_nanos(cast(${micros} as decimal(19, 0)) * 1000)`, TIME);
  }

  /**
   * Lambdas are slow to plan, so a little repetition is better, and several values share one. With `[1]` in place of
   * `element_at`, planning would take time exponential in the depth of the values too.
   */
  override bind(bindings: readonly Binding[], body: string): string {
    const repeated = this.writtenOut(bindings, body, MOST_REPEATED);
    if (repeated !== undefined) return repeated;
    const [[name]] = bindings as [Binding];
    const fields = bindings.map(([each], i): Binding => [each, `${name}[${i + 1}]`]);
    const row = `array[row(${bindings.map(([, value]) => value).join(', ')})]`;
    return `element_at(${this.each(row, name, super.bind(fields, body))}, 1)`;
  }

  override each(list: string, element: string, body: string): string {
    if (lambdaDepth(body, this.quoted) >= DEEPEST_LAMBDA) throw this.tooDeep();
    return `transform(${list}, ${element} -> ${body})`;
  }

  /** A cast of a constant is slow to plan, and digits without a point must fit 64 bits. */
  override literal(type: Type, value: Value): string {
    if (typeof value === 'number' && Number.isFinite(value)) return `(${value.toExponential()})`;
    const isWide = type.kind === 'decimal' && value !== null && (value as Big).e >= BIGINT_DIGITS;
    return isWide ? `decimal '${(value as Big).toFixed(type.scale)}'` : super.literal(type, value);
  }

  override withoutNaN(float: string): string {
    return this.using(float, (value) => `case when not is_nan(${value}) then ${value} end`);
  }

  override codeOf(character: string): string {
    return `codepoint(cast(${character} as varchar(1)))`;
  }

  override print(column: Printable): string {
    const { ref, type, typeName } = column;
    if (typeName === 'date') return `split_part(${this.timeDigits(ref)}, ' ', 1)`;
    return type.kind === 'duration' ? intervalText(ref) : super.print(column);
  }

  override isAscii(text: string): string {
    return `(length(to_utf8(${text})) = length(${text}))`;
  }

  /** The engine pads a negative year, and puts a plus before a long one. `coalesce` makes a timestamp of a date. */
  protected timeDigits(time: string): string {
    return `regexp_replace(${finestDigits(`coalesce(${time}, cast(null as timestamp(0)))`)}, '^\\+|^(-)0+', '$1')`;
  }

  protected override json(value: string, type: Type): string {
    return jsonText(value, type);
  }
}

export const TRINO: WarehouseDialect = new TrinoDialect();
