import type { Exceptions } from '../../expression/dialect.ts';
import { numberParser, PARSED_NUMBER } from '../../expression/functions/conversions.ts';
import { native, type Printer } from '../../expression/functions/definition.ts';
import { elementNumber } from '../../expression/functions/lists.ts';
import { positionSql, titleSql } from '../../expression/functions/text.ts';
import { monthsAdder } from '../../expression/functions/times.ts';
import { textOf } from '../../expression/literals.ts';
import { decimalSql } from '../../expression/sql-text.ts';
import { decimal, MAX_PRECISION } from '../../expression/types.ts';
import { floatPrinter } from '../warehouse/float-text.ts';
import { TRINO_DIGITS } from './floats.ts';

const charactersOf = (text: string): string => `regexp_extract_all(${text}, '[\\s\\S]')`;

const title: Printer = ([text], { dialect }) =>
  dialect.using(text, (value) =>
    titleSql(dialect, (change) => {
      const lists = [value, dialect.concat("' '", value)].map(charactersOf).join(', ');
      return `array_join(zip_with(${lists}, (this, previous) -> ${change('this', 'previous')}), '')`;
    }),
  );

const present = (list: string): string => `filter(${list}, item -> item is not null)`;

const listSum: Printer = ([list], { type, dialect }) => {
  const wide = type.kind === 'decimal' ? decimal(MAX_PRECISION, type.scale) : type;
  const added = dialect.cast('coalesce(total + item, total, item)', wide);
  const total = `reduce(${list}, ${dialect.cast('null', wide)}, (total, item) -> ${added}, total -> total)`;
  return type.kind === 'float' ? dialect.withoutNaN(total) : total;
};

export const TRINO_EXCEPTIONS: Exceptions = {
  // The engine's function keeps the places that it had, and so may overflow. Its cast rounds the same way.
  'round(decimal)': ([a], { type, dialect }) => dialect.cast(a, type),
  // Java makes NaN of 1 to an infinite power.
  '^': (args, { dialect }) =>
    dialect.withoutNaN(
      dialect.usingAll(args, ([a, b]) => `if(abs(${a}) = 1 and is_infinite(${b}), 1, power(${a} + 0, ${b}))`),
    ),

  startswith: native('starts_with'),
  title,
  right: (args, site) => `reverse(substr(reverse(${args[0]}), 1, ${positionSql(args, site, 1)}))`,
  // The engine finds empty text between all characters.
  replace: (args, { dialect }) =>
    dialect.usingAll(
      args,
      ([text, old, next]) => `replace(${text}, ${old}, if(${old} = '', substr(${next}, 1, 0), ${next}))`,
    ),

  add_months: monthsAdder((time, months, dialect) => `date_add('month', ${dialect.integer(months)}, ${time})`),
  weekday: ([time]) => `day_of_week(${time})`,

  'to_text(float)': floatPrinter(TRINO_DIGITS),
  to_number: numberParser((text) => `try_cast(${text} as ${decimalSql(PARSED_NUMBER)})`),

  any: ([truths]) => `any_match(${truths}, truth -> truth)`,
  all: ([truths]) => `all_match(${truths}, truth -> truth)`,
  'min(list)': ([list]) => `array_min(${present(list)})`,
  'max(list)': ([list]) => `array_max(${present(list)})`,
  'length(list)': native('cardinality'),
  count: ([list]) => `cardinality(${present(list)})`,
  sum: listSum,
  '[](list)': ([list], { args }) => `element_at(${list}, ${elementNumber(args)})`,
  '[](record)': ([record], { args: [owner, name] }) => {
    const names = owner?.type.kind === 'record' ? [...owner.type.members.keys()] : [];
    return `${record}[${names.indexOf(textOf(name) ?? '') + 1}]`;
  },
};
