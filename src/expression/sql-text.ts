import type Big from 'big.js';
import { compareText } from './text-order.ts';
import { type DecimalType, MAX_PRECISION, type Type, type Value } from './types.ts';

/** The only ways in which a user's text enters a query. */
export function quoteText(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  // A NUL would end the statement.
  return text.includes('\0') ? `(${quoted.replaceAll('\0', "' || chr(0) || '")})` : quoted;
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""').replaceAll('\0', '')}"`;
}

export function decimalSql({ digits, scale }: DecimalType): string {
  return `decimal(${Math.min(MAX_PRECISION, Math.max(1, digits + scale))}, ${scale})`;
}

export function literalSql(type: Type, value: Value): string {
  if (typeof value === 'string') return quoteText(value);
  if (value === null || typeof value === 'boolean') return String(value);
  if (type.kind === 'time') return `make_timestamp(cast(${value} as bigint))`;
  if (type.kind === 'duration') return `cast(${value} as bigint)`;
  if (type.kind !== 'decimal') return `cast('${value}' as double)`;
  const digits = (value as Big).toFixed(type.scale);
  return digits.startsWith('-') ? `(${digits})` : digits;
}

/** The engine plans a lambda's body twice, so nesting belongs in the values: in the body it takes exponential time. */
export function letSql(bindings: readonly (readonly [name: string, value: string])[], body: string): string {
  if (bindings.length === 0) return body;
  const names = bindings.map(([name]) => name).join(', ');
  return `invoke(lambda ${names}: ${body}, ${bindings.map(([, value]) => value).join(', ')})`;
}

const LONGEST_REPEATED = 120;
let variables = 0;

/**
 * SQL that uses `values` several times. Long ones are bound once, so nested uses do not grow exponentially. `body` must
 * use no operand but those that it is given.
 */
export function usingAll<Values extends readonly string[]>(values: Values, body: (values: Values) => string): string {
  const bindings: [string, string][] = [];
  const standIns = values.map((value) => {
    if (value.length <= LONGEST_REPEATED) return value;
    const name = `let_${variables++}`;
    bindings.push([name, value]);
    return name;
  });
  return letSql(bindings, body(standIns as readonly string[] as Values));
}

export function using(value: string, body: (value: string) => string): string {
  return usingAll([value] as const, ([standIn]) => body(standIn));
}

/** As `using`, for a value that is short to write and costly to compute. */
export function bindOnce(value: string, body: (value: string) => string): string {
  const name = `let_${variables++}`;
  return letSql([[name, value]], body(name));
}

/** The engine runs a longer IN list of constants as a join. */
const LONGEST_IN = 4;
const LONGEST_SEARCHED = 48;
/** Well within what RE2 compiles, and runs as an automaton. */
const LONGEST_PATTERN = 20_000;

/** A pattern that matches only this text. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Comparisons halve the sorted texts until they fit in one pattern, which reads the value once. */
function amongTextsSql(value: string, sorted: readonly string[]): string {
  const pattern = sorted.map(escapePattern).join('|');
  if (pattern.length <= LONGEST_PATTERN) return `regexp_full_match(${value}, ${quoteText(pattern)})`;
  const half = Math.floor(sorted.length / 2);
  const middle = quoteText(sorted[half] as string);
  if (half === 0) return `${value} = ${middle}`;
  const [below, above] = [sorted.slice(0, half), sorted.slice(half)].map((texts) => amongTextsSql(value, texts));
  return `case when ${value} < ${middle} then ${below} else ${above} end`;
}

/**
 * Whether a value is among constants that are not null. It is never planned as a join, because a join gives up the
 * order of rows, on which the row numbers of text files depend.
 */
export function amongSql(value: string, constants: readonly string[]): string {
  return using(value, (subject) => {
    if (constants.length <= LONGEST_IN) return `(${subject} in (${constants.join(', ')}))`;
    if (constants.length > LONGEST_SEARCHED && constants.every((constant) => constant.startsWith("'"))) {
      const texts = constants.map((quoted) => quoted.slice(1, -1).replaceAll("''", "'"));
      return `(${amongTextsSql(subject, texts.sort(compareText))})`;
    }
    // The engine would rewrite list_contains as IN.
    return `(case when ${subject} is not null then list_position([${constants.join(', ')}], ${subject}) is not null end)`;
  });
}

/** NaN is missing. */
export function withoutNaN(float: string): string {
  // The engine expands nullif into a CASE that repeats its first argument.
  return using(float, (value) => `nullif(${value}, cast('nan' as double))`);
}
