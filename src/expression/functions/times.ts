import Big from 'big.js';
import type { Dialect } from '../dialect.ts';
import { addMonths, calendarOf, DAY, floorTo, withinRange } from '../time.ts';
import type { Expression } from '../tree.ts';
import { DURATION, decimal, INTEGER, shapeOf, TIME, type Type } from '../types.ts';
import { type FunctionDefinition, type Parameter, type Printer, strict } from './definition.ts';
import { nearestWholeSql } from './numbers.ts';

const nearestWhole = (value: Big): bigint => BigInt(value.toFixed(0, Big.roundHalfUp));

/** An exact number as a 64-bit integer. By way of a decimal, as an engine may wrap an unsigned integer round. */
export const wholeCountSql = (count: string, arg: Expression | undefined, dialect: Dialect): string =>
  dialect.integer(dialect.widen(count, shapeOf(arg?.type)));

export const nearestIntegerSql = (float: string, dialect: Dialect): string =>
  dialect.using(float, (n) => dialect.integer(`(sign(${n}) * ${nearestWholeSql(`abs(${n})`)})`));

/** `add_months`, given how an engine adds them. Too many months are no fault where there is no time to move. */
export function monthsAdder(add: (time: string, months: string, dialect: Dialect) => string): Printer {
  return (args, { dialect }) =>
    dialect.usingAll(
      args,
      ([time, months]) => `case when ${time} is not null then ${add(dialect.cast(time, TIME), months, dialect)} end`,
    );
}

function part(
  name: string,
  description: string,
  sqlName: string | undefined,
  read: (calendar: ReturnType<typeof calendarOf>) => number,
): FunctionDefinition {
  return {
    name,
    docs: [`${name}(time)`, description],
    parameters: ['time'],
    returns: decimal(6, 0),
    sql: sqlName ? ([time], { dialect }) => `extract(${sqlName} from ${dialect.cast(time, TIME)})` : undefined,
    js: strict((time: bigint) => new Big(read(calendarOf(time)))),
  };
}

/** In SQL a time is a timestamp and a duration a count of microseconds; these operators work on the counts. */
function onMicros(name: '+' | '-', left: Type, right: Type, result: Type): FunctionDefinition {
  return {
    name,
    parameters: [left.kind as Parameter, right.kind as Parameter],
    returns: result,
    sql: ([a, b], { dialect }) => {
      const micros = (sql: string, type: Type): string => (type === TIME ? dialect.microsOf(sql) : sql);
      const count = `(${micros(a, left)} ${name} ${micros(b, right)})`;
      return result === TIME ? dialect.timeAt(count) : count;
    },
    js: strict((a: bigint, b: bigint) => withinRange(name === '+' ? a + b : a - b)),
  };
}

export const timeFunctions: FunctionDefinition[] = [
  onMicros('+', TIME, DURATION, TIME),
  onMicros('+', DURATION, TIME, TIME),
  onMicros('+', DURATION, DURATION, DURATION),
  onMicros('-', TIME, TIME, DURATION),
  onMicros('-', TIME, DURATION, TIME),
  onMicros('-', DURATION, DURATION, DURATION),
  {
    name: 'negate',
    parameters: ['duration'],
    returns: DURATION,
    sql: ([a]) => `- ${a}`,
    js: strict((a: bigint) => withinRange(-a)),
  },
  {
    name: 'abs',
    parameters: ['duration'],
    returns: DURATION,
    sql: ([a]) => `abs(${a})`,
    js: strict((a: bigint) => withinRange(a < 0n ? -a : a)),
  },
  {
    name: 'microseconds',
    docs: ['microseconds(duration)', 'The length of a duration. For days, divide: `(shipped - ordered) / 1d`.'],
    parameters: ['duration'],
    returns: INTEGER,
    sql: ([duration]) => duration,
    js: strict((duration: bigint) => new Big(String(duration))),
  },
  {
    name: 'from_microseconds',
    docs: ['from_microseconds(number)', 'A duration of that length, rounded to the microsecond.'],
    parameters: ['decimal'],
    returns: DURATION,
    sql: ([count], { args, dialect }) => wholeCountSql(count, args[0], dialect),
    js: strict((count: Big) => withinRange(nearestWhole(count))),
  },
  {
    name: 'from_microseconds',
    parameters: ['float'],
    returns: DURATION,
    sql: ([count], { dialect }) => nearestIntegerSql(count, dialect),
    js: strict((count: number) => {
      const size = BigInt(Math.round(Math.min(Math.abs(count), Number.MAX_VALUE)));
      return withinRange(count < 0 ? -size : size);
    }),
  },
  {
    name: 'date',
    docs: ['date(time)', 'The midnight that starts its day, in UTC.'],
    parameters: ['time'],
    returns: TIME,
    sql: ([time], { dialect }) => dialect.cast(`cast(${time} as date)`, TIME),
    js: strict((time: bigint) => floorTo(time, DAY)),
  },
  {
    name: 'add_months',
    docs: ['add_months(time, months)', 'Moves by whole months, stopping at the last day of a shorter one.'],
    parameters: ['time', 'decimal'],
    returns: TIME,
    sql: monthsAdder((time, months, dialect) => `${time} + interval '1' month * ${dialect.integer(months)}`),
    js: strict((time: bigint, months: Big) => addMonths(time, nearestWhole(months))),
  },
  part('year', 'In UTC, as are all parts of a time.', 'year', ({ year }) => year),
  part('month', 'From 1 to 12.', 'month', ({ date }) => date.getUTCMonth() + 1),
  part('day', 'The day of the month.', 'day', ({ date }) => date.getUTCDate()),
  part('weekday', 'From 1 for Monday to 7 for Sunday.', undefined, ({ date }) => date.getUTCDay() || 7),
  part('hour', 'From 0 to 23.', 'hour', ({ date }) => date.getUTCHours()),
  part('minute', 'From 0 to 59.', 'minute', ({ date }) => date.getUTCMinutes()),
];
