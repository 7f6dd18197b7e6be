import type Big from 'big.js';
import { AssayError } from './errors.ts';
import type { Printer } from './functions/definition.ts';
import { isoTimeSql } from './iso-time-sql.ts';
import { type Case, type Change, changesTo } from './letter-case.ts';
import type { PatternSql } from './patterns/pattern-sql.ts';
import { decimalSql, quoteName, quoteText } from './sql-text.ts';
import { formatTime } from './time.ts';
import { type DecimalType, FLOAT, TEXT, type Type, type Value } from './types.ts';
import { WHITE_SPACE } from './white-space.ts';

/**
 * An engine's own SQL for catalogue functions, or why it has none. A key is a function's name, or that and its first
 * parameter for one overload: `to_text(float)`.
 */
export type Exceptions = Readonly<Record<string, Printer | { refused: string }>>;

export type Binding = readonly [name: string, value: string];

let variables = 0;

/**
 * How an engine spells what the catalogue's SQL is built from. The defaults are standard SQL, and a dialect states only
 * where its engine differs. Arguments and results are self-contained SQL: they need no brackets to be operands.
 */
export abstract class Dialect {
  /** The engine's name, for messages only. */
  abstract readonly title: string;
  abstract readonly patterns: PatternSql;
  abstract readonly exceptions: Exceptions;

  readonly quoteText: (text: string) => string = quoteText;
  readonly quoteName: (name: string) => string = quoteName;

  /** The types of the expression language as the engine names them in a cast. */
  protected readonly typeNames: Readonly<Record<string, string>> = {
    text: 'varchar',
    float: 'double',
    time: 'timestamp',
    duration: 'bigint',
    boolean: 'boolean',
  };

  /** Whether its floats can be infinite. */
  readonly hasInfinity: boolean = true;

  /** SQL up to this long is repeated rather than bound to a name. */
  protected readonly longestRepeated: number = 120;

  /** The letters whose case the engine's own functions do not change as they should, either way. None is ASCII. */
  protected readonly miscased?: RegExp;

  /** A time as a count of microseconds since 1970, and back. */
  abstract microsOf(time: string): string;
  abstract timeAt(micros: string): string;

  /** In ISO 8601, with a fraction only where there is one. */
  abstract timeText(time: string): string;

  /** `body`, in which each name stands for its value. */
  abstract bind(bindings: readonly Binding[], body: string): string;

  /** The list of `body`, in which `element` stands for each element of `list` in turn. */
  each(_list: string, _element: string, _body: string): string {
    throw this.refusal('any and all', 'it has no lists');
  }

  /** Folds the codes of ASCII text into an integer that starts at 0. `step` is SQL over `state` and `code`. */
  foldCodes?(text: string, step: string): string;

  refusal(what: string, reason: string): AssayError {
    return new AssayError(`${what} cannot run on ${this.title}: ${reason}`);
  }

  literal(type: Type, value: Value): string {
    if (typeof value === 'string') return this.quoteText(value);
    if (value === null || typeof value === 'boolean') return String(value);
    if (type.kind === 'time') return this.timeLiteral(value as bigint);
    if (type.kind === 'duration') return this.integer(String(value));
    if (type.kind !== 'decimal') return this.cast(`'${value}'`, FLOAT);
    const digits = (value as Big).toFixed(type.scale);
    return digits.startsWith('-') ? `(${digits})` : digits;
  }

  protected timeLiteral(time: bigint): string {
    const [, date, clock] = /^((?!0000)\d{4}-\d\d-\d\d)T(.*)Z$/.exec(formatTime(time)) ?? [];
    return date ? `timestamp '${date} ${clock}'` : this.timeAt(String(time));
  }

  cast(value: string, type: Type): string {
    return `cast(${value} as ${type.kind === 'decimal' ? decimalSql(type) : this.typeNames[type.kind]})`;
  }

  /** An exact number with room for this shape, which holds it without rounding. */
  widen(number: string, shape: DecimalType): string {
    return this.cast(number, shape);
  }

  /** A number, rounded half away from zero, or its digits, as a 64-bit integer. */
  integer(value: string): string {
    return `cast(${value} as bigint)`;
  }

  /** A whole number, as the type that functions take for a position in text. */
  position(number: string): string {
    return this.integer(number);
  }

  /** Of two integers, rounded towards zero. */
  quotient(dividend: string, divisor: string): string {
    return `(${dividend} / ${divisor})`;
  }

  /** Digits that read back as the same float, in whatever form the engine likes. */
  floatText(float: string): string {
    return this.cast(float, TEXT);
  }

  /** NaN is missing. */
  withoutNaN(float: string): string {
    return this.using(float, (value) => `nullif(${value}, ${this.cast("'NaN'", FLOAT)})`);
  }

  /** Null if any of the texts is. */
  concat(...texts: string[]): string {
    return `(${texts.join(' || ')})`;
  }

  /** In code points. */
  length(text: string): string {
    return `length(${text})`;
  }

  /** Of a single ASCII character. */
  codeOf(character: string): string {
    return `ascii(${character})`;
  }

  isAscii(text: string): string {
    return `(octet_length(${text}) = ${this.length(text)})`;
  }

  trim(text: string): string {
    return `trim(both ${this.quoteText(WHITE_SPACE)} from ${text})`;
  }

  changeCase(text: string, wanted: Case): string {
    const { miscased } = this;
    const changes = miscased ? changesTo(wanted).filter(([letter]) => miscased.test(letter)) : [];
    if (changes.length === 0) return this.ownCase(text, wanted);
    const mended = (value: string): string =>
      `case when ${this.isAscii(value)} then ${value} else ${this.translate(value, changes)} end`;
    return this.ownCase(this.using(text, mended), wanted);
  }

  /** The engine's own function, which is right for ASCII whatever the locale. */
  ownCase(text: string, wanted: Case): string {
    return `${wanted}(${text})`;
  }

  /** Changes single characters. None that is put in is also taken out. */
  protected translate(text: string, changes: readonly Change[]): string {
    const [from, to] = [0, 1].map((side) => this.quoteText(changes.map((change) => change[side]).join('')));
    return `translate(${text}, ${from}, ${to})`;
  }

  /** The value as an operand of `<`, `min` and their like, where text ranks by code point. */
  ranked(value: string, _type: Type): string {
    return value;
  }

  /** As `<>`, except that a missing value equals only another. */
  differs(a: string, b: string): string {
    return `(${a} is distinct from ${b})`;
  }

  /** Whether a value is among constants that are not null. */
  among(value: string, constants: readonly string[]): string {
    return `(${value} in (${constants.join(', ')}))`;
  }

  /** The time that ISO 8601 text names, or null. */
  isoTime(text: string): string {
    return isoTimeSql(text, this);
  }

  /**
   * SQL that uses `values` several times. Long ones are bound once, so nested uses do not grow exponentially. `body`
   * must use no operand but those that it is given.
   */
  usingAll<Values extends readonly string[]>(values: Values, body: (values: Values) => string): string {
    const bindings: Binding[] = [];
    const standIns = values.map((value) => {
      if (value.length <= this.longestRepeated) return value;
      const name = `let_${variables++}`;
      bindings.push([name, value]);
      return name;
    });
    const sql = body(standIns as readonly string[] as Values);
    return bindings.length > 0 ? this.bind(bindings, sql) : `(${sql})`;
  }

  using(value: string, body: (value: string) => string): string {
    return this.usingAll([value] as const, ([standIn]) => body(standIn));
  }

  /** As `using`, for a value that is short to write and costly to compute. */
  bindOnce(value: string, body: (value: string) => string): string {
    const name = `let_${variables++}`;
    return this.bind([[name, value]], body(name));
  }
}
