import type { Exceptions } from '../../expression/dialect.ts';
import { divisorSql } from '../../expression/functions/arithmetic.ts';
import { rankedSql } from '../../expression/functions/comparison.ts';
import { numberParser, PARSED_NUMBER } from '../../expression/functions/conversions.ts';
import { native, type Printer } from '../../expression/functions/definition.ts';
import { elementNumber } from '../../expression/functions/lists.ts';
import { isBlankByFirstCharacter, titleSql } from '../../expression/functions/text.ts';
import { shapeOf } from '../../expression/types.ts';
import { floatPrinter } from '../warehouse/float-text.ts';
import { floatPower, floatRemainder, POSTGRES_DIGITS } from './floats.ts';

/** The engine has no year 0: its year before 1 is -1. An infinite time has no year. */
export const yearSql = (time: string): string =>
  `case when isfinite(${time}) then extract(year from ${time}) + cast(${time} < timestamp '0001-01-01' as integer) end`;

/** The engine's own function follows the locale, and under "C" knows only ASCII. */
const title: Printer = ([text], { dialect }) =>
  dialect.using(text, (value) => {
    const pairs = `unnest(string_to_array(${value}, null), string_to_array(' ' || ${value}, null)) as pairs(this, previous)`;
    const changed = titleSql(dialect, (change) => `array(select ${change('this', 'previous')} from ${pairs})`);
    return `case when not ${dialect.isAscii(value)} then array_to_string(${changed}, '') else initcap(${value} collate "C") end`;
  });

/** By sorting, as `min` and `max` do not take truth values. */
const firstElement =
  (order: 'asc' | 'desc'): Printer =>
  ([list], { type, dialect }) =>
    `(select item from unnest(${list}) as item order by ${dialect.ranked('item', type)} ${order} nulls last limit 1)`;

export const POSTGRES_EXCEPTIONS: Exceptions = {
  // The engine rounds a quotient to a scale of its own, so it is cut off one place further and rounded once.
  '/(decimal)': ([a, b], { type, dialect }) => {
    const { scale } = shapeOf(type);
    return `round(div(cast(${a} as numeric) * 1e${scale + 1}, ${divisorSql(b, dialect)}) * 1e-${scale + 1}, ${scale})`;
  },
  '%(float)': floatRemainder,
  '^': floatPower,
  'min(ordered)': (args, site) => `least(${rankedSql(args, site).join(', ')})`,
  'max(ordered)': (args, site) => `greatest(${rankedSql(args, site).join(', ')})`,

  is_blank: isBlankByFirstCharacter,
  title,

  year: ([time], { dialect }) => dialect.using(time, yearSql),
  weekday: ([time]) => `extract(isodow from cast(${time} as timestamp))`,

  'to_text(float)': floatPrinter(POSTGRES_DIGITS),
  to_number: numberParser((text) => {
    const number = `round(cast(${text} as numeric), ${PARSED_NUMBER.scale})`;
    return `case when abs(${number}) < 1e${PARSED_NUMBER.digits} then ${number} end`;
  }),

  any: ([truths]) => `true = any(${truths})`,
  all: ([truths]) => `true = all(${truths})`,
  'min(list)': firstElement('asc'),
  'max(list)': firstElement('desc'),
  'length(list)': native('cardinality'),
  count: ([list]) => `cardinality(array_remove(${list}, null))`,
  sum: ([list], { type, dialect }) => {
    const total = `(select sum(item) from unnest(${list}) as item)`;
    return type.kind === 'float' ? dialect.withoutNaN(total) : total;
  },
  '[](list)': ([list], { args }) => `(${list})[${elementNumber(args)}]`,
  '[](record)': { refused: 'a composite value is read as its text' },
};
