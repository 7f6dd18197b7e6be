import Big from 'big.js';
import { Dialect } from '../expression/dialect.ts';
import { toSql } from '../expression/to-sql.ts';
import type { Expression } from '../expression/tree.ts';
import { decimal, FLOAT, MAX_PRECISION, type Type, type Value } from '../expression/types.ts';
import type { Column } from './dataset.ts';

export type Printable = Pick<Column, 'ref' | 'type' | 'typeName'>;

/** What it takes to find repeated keys from one number for each row. */
export interface Fingerprints {
  /** A 64-bit integer that equal values share, missing ones included. */
  hash(values: readonly string[]): string;
  /** An aggregate: how many distinct values the lowest six bits of this number take. */
  countLowBits(number: string): string;
}

export const STANDARD_QUOTED = String.raw`\b[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|\$(?<tag>\w*)\$.*?\$\k<tag>\$`;

const ZEROS: Record<string, Value> = { boolean: false, decimal: new Big(0), float: 0, time: 0n, duration: 0n };

/** A dialect's part in whole queries. An optional member is a capability: without it, shared code takes a longer way. */
export abstract class QueryDialect extends Dialect {
  /** A pattern for quoted text, quoted names and comments in users' queries. */
  readonly quoted: string = STANDARD_QUOTED;

  /** Whether any query, however nested, can be run for each row of another with `lateral`. */
  readonly correlatesAnyQuery: boolean = false;

  /** A comment for a query whose joins must not loop over one side for each row of the other, whatever is estimated. */
  readonly bulkJoinHint: string = '';

  /** What starts a query that groups its rows into nearly as many groups. */
  readonly selectManyGroups: string = 'select';

  /** A float from 0 to 1, drawn afresh for each row. */
  readonly random: string = 'random()';

  /** Present where a query with more patterns than this compiles them all again for every row. */
  readonly patternCache?: { size: number; patternsIn(sql: string): string[] };

  readonly fingerprints?: Fingerprints;

  /** A cast that gives null where it would fail. */
  tryCast?(value: string, typeName: string): string;

  /** An aggregate: the exact percentile, interpolated linearly between neighbours. */
  percentile?(number: string, fraction: string): string;

  /** A stored value as the text that reports and exports are made from. */
  abstract print(column: Printable): string;

  sql(expression: Expression): string {
    return toSql(expression, this);
  }

  /** Whether there is SQL for this function of the catalogue. */
  supports(name: string): boolean {
    return typeof this.exceptions[name] !== 'object';
  }

  /** A join condition in which missing equals missing. Few planners can hash `is not distinct from`. */
  same(a: string, b: string, type: Type): string {
    const zero = this.literal(type, ZEROS[type.kind] ?? '');
    return `coalesce(${a}, ${zero}) = coalesce(${b}, ${zero}) and (${a} is null) = (${b} is null)`;
  }

  /** A value to join and group by in place of this one. It is equal, and missing, exactly when this one is. */
  keyFor(value: Expression): Expression {
    return value;
  }

  /** A relation that rows are about to be looked up in, by a key that has no index. */
  lookup(relation: string): string {
    return relation;
  }

  /**
   * A FROM clause, with its WHERE, for the `rows` that meet `on` with none of `others`. Both end in their alias, and
   * `_matched` is a column of `others` that `on` requires to be present.
   */
  antiJoin(rows: string, others: string, on: string, _matched: string): string {
    return `${rows} where not exists (select 1 from ${others} where ${on})`;
  }

  /** An aggregate that is exact for decimals. */
  sum(number: string, type: Type): string {
    return `sum(${type.kind === 'decimal' ? this.summand(number, type.scale) : number})`;
  }

  protected summand(number: string, scale: number): string {
    return this.widen(number, decimal(MAX_PRECISION, scale));
  }

  isFinite(float: string): string {
    return `(abs(${float}) <= ${this.literal(FLOAT, Number.MAX_VALUE)})`;
  }
}
