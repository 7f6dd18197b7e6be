import { DAY, SECOND } from '../../../expression/time.ts';
import { decimal, FLOAT, familyOf, MAX_PRECISION, TEXT, type Type } from '../../../expression/types.ts';
import type { QueryDialect } from '../../../sources/dialect.ts';
import type { Aggregates } from './figures.ts';

/** SQL for a column's values, as a `Tally` names them. */
export interface Values {
  readonly dialect: QueryDialect;
  /** That of `v`. */
  readonly type: Type;
  readonly v: string;
  /** Absent unless the column is stored as text. */
  readonly typed?: string;
  readonly isStray: string;
  readonly isPresent: string;
  /** Absent where each row stands for itself alone. */
  readonly n?: string;
}

/** A longer text is cut. */
export const LONGEST_VALUE = 500;
/** Leaves a sum twelve digits to grow in. */
const WIDEST_SUMMED = 26;
/** Squares of floats past this, or below its inverse, come near the end of their range, where servers fail. */
export const LARGEST_SQUARED = 1e140;

export const isOrdered = ({ kind }: Type): boolean => familyOf(kind) === 'number' || kind === 'time';

const isOnCalendar = (time: string): string =>
  `${time} between timestamp '0001-01-01 00:00:00' and timestamp '9999-12-31 23:59:59.999999'`;

/** A number, or a time's seconds since 1970, as a float. Null if it is infinite, or a time beyond the calendar. */
export function positionSql(value: string, { kind }: Type, dialect: QueryDialect): string {
  if (kind === 'decimal') return dialect.cast(value, FLOAT);
  if (kind === 'float') return `(case when ${dialect.isFinite(value)} then ${value} end)`;
  return `(case when ${isOnCalendar(value)} then ${dialect.cast(dialect.microsOf(value), FLOAT)} / ${SECOND} end)`;
}

export function printedSql(value: string, type: Type, dialect: QueryDialect): string {
  return type.kind === 'time' ? dialect.print({ ref: value, type, typeName: 'timestamp' }) : dialect.cast(value, TEXT);
}

/** The figures that one pass gives exactly. Moments are taken around `median`, so that they keep their digits. */
export function aggregatesOf(values: Values, median: number): Aggregates {
  const { dialect, type, v, isStray, isPresent } = values;
  const cut = (text: string): string => `substr(${text}, 1, ${LONGEST_VALUE})`;
  const ranked = dialect.ranked(v, type);
  return {
    present: rowsWhere(isPresent, values),
    strays: rowsWhere(isStray, values),
    ...(values.typed && textAggregates(values.typed, values)),
    ...(type.kind === 'text' && { min: cut(`min(${ranked})`), max: cut(`max(${ranked})`) }),
    ...(isOrdered(type) && orderedAggregates(values, median)),
  };
}

function rowsWhere(condition: string, { n = '1' }: Values): string {
  return `sum(case when ${condition} then ${n} else 0 end)`;
}

function total(number: string, { n }: Values): string {
  return `sum(${number}${n ? ` * ${n}` : ''})`;
}

export const isBlankSql = (text: string, dialect: QueryDialect): string => `${dialect.trim(text)} = ''`;

function textAggregates(typed: string, values: Values): Aggregates {
  const { dialect, type, isStray } = values;
  const length = dialect.length(typed);
  const isBlank = isBlankSql(typed, dialect);
  return {
    blank: rowsWhere(type.kind === 'text' ? isBlank : `case when ${isStray} then ${isBlank} end`, values),
    shortest: `min(${length})`,
    longest: `max(${length})`,
    lengths: total(length, values),
  };
}

function orderedAggregates(values: Values, median: number): Aggregates {
  const { dialect, type, v, n } = values;
  const x = positionSql(v, type, dialect);
  const ends = {
    min: printedSql(`min(${v})`, type, dialect),
    max: printedSql(`max(${v})`, type, dialect),
    low: `min(${x})`,
    high: `max(${x})`,
  };
  if (type.kind === 'time') {
    const rowsOff = (unit: bigint): string =>
      rowsWhere(`case when ${isOnCalendar(v)} then ${dialect.microsOf(v)} % ${unit} <> 0 end`, values);
    return { ...ends, uneven: rowsOff(3600n * SECOND), timed: rowsOff(DAY) };
  }
  const float = (number: number): string => dialect.literal(FLOAT, number);
  const difference = `(${x} - ${float(Math.abs(median) < LARGEST_SQUARED ? median : 0)})`;
  const offset =
    type.kind === 'float'
      ? `(case when abs(${v}) < ${float(LARGEST_SQUARED)} then case when abs(${difference}) > ${float(1 / LARGEST_SQUARED)} then ${difference} else 0 end end)`
      : difference;
  const isSummable = type.kind === 'decimal' && type.digits + type.scale <= WIDEST_SUMMED;
  return {
    ...ends,
    uneven: rowsWhere(`${v} <> floor(${v})`, values),
    negative: rowsWhere(`${v} < 0`, values),
    finite: rowsWhere(`${x} is not null`, values),
    offsets: total(offset, values),
    squares: total(`${offset} * ${offset}`, values),
    ...(isSummable && {
      sum: n ? total(dialect.widen(v, decimal(MAX_PRECISION, type.scale)), values) : dialect.sum(v, type),
    }),
  };
}
