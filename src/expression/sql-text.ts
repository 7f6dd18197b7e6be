import type Big from 'big.js';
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
  const digits = (value as Big).toFixed();
  return digits.startsWith('-') ? `(${digits})` : digits;
}

const LONGEST_REPEATED = 120;
let variables = 0;

/** SQL that uses `value` several times. A long value is bound once, so nested uses do not grow exponentially. */
export function using(value: string, body: (value: string) => string): string {
  return value.length <= LONGEST_REPEATED ? body(value) : bindOnce(value, body);
}

/** As `using`, for a value that is short to write and costly to compute. */
export function bindOnce(value: string, body: (value: string) => string): string {
  const variable = `let_${variables++}`;
  return `list_transform([${value}], lambda ${variable}: ${body(variable)})[1]`;
}

/** The engine runs a longer IN list of constants as a join. */
const LONGEST_IN = 4;
const LONGEST_SEARCHED = 48;

/**
 * Whether a value is among constants that are not null. It is never planned as a join, because a join gives up the
 * order of rows, on which the row numbers of text files depend.
 */
export function amongSql(value: string, constants: readonly string[]): string {
  if (constants.length <= LONGEST_IN) return `(${value} in (${constants.join(', ')}))`;
  const isHashable = constants.length > LONGEST_SEARCHED && constants.every((constant) => constant.startsWith("'"));
  return using(value, (subject) => {
    const place = isHashable
      ? `try_cast(${subject} as enum(${[...new Set(constants)].join(', ')}))`
      : `list_position([${constants.join(', ')}], ${subject})`;
    return `(case when ${subject} is not null then ${place} is not null end)`;
  });
}

/** NaN is missing. */
export function withoutNaN(float: string): string {
  // The engine expands nullif into a CASE that repeats its first argument.
  return using(float, (value) => `nullif(${value}, cast('nan' as double))`);
}
