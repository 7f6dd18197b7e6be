import type Big from 'big.js';
import { NUMBER_PATTERN } from '../../expression/decimal.ts';
import type { Exceptions } from '../../expression/dialect.ts';
import { shapesOf } from '../../expression/functions/arithmetic.ts';
import { PARSED_NUMBER } from '../../expression/functions/conversions.ts';
import { native, type Printer } from '../../expression/functions/definition.ts';
import { elementNumber } from '../../expression/functions/lists.ts';
import { sharedType } from '../../expression/functions/logic.ts';
import { placesOf } from '../../expression/functions/numbers.ts';
import { WORD } from '../../expression/functions/text.ts';
import { monthsAdder } from '../../expression/functions/times.ts';
import { CASED_SINCE } from '../../expression/letter-case.ts';
import { textOf } from '../../expression/literals.ts';
import { decimalSql, quoteText } from '../../expression/sql-text.ts';
import type { Expression, Literal } from '../../expression/tree.ts';
import { type DecimalType, decimal, MAX_PRECISION, shapeOf, TEXT } from '../../expression/types.ts';
import { WHITE_SPACE } from '../../expression/white-space.ts';
import { LONGEST_SEARCHED } from './among.ts';

/** The engine divides decimals as doubles, so this divides their digits as integers and rounds half away from zero. */
const exactQuotient: Printer = (operands, { args, type, dialect }) =>
  // Binding the operands first keeps a chain of divisions within the engine's limit on depth.
  dialect.usingAll(operands, ([a, b]) => {
    const [left, right] = shapesOf(args);
    const { scale } = shapeOf(type);
    const digitsOf = (sql: string, shape: DecimalType): string =>
      shape.scale === 0
        ? `cast(${sql} as hugeint)`
        : `cast(replace(cast(cast(${sql} as ${decimalSql(shape)}) as varchar), '.', '') as hugeint)`;
    const wide = decimalSql(decimal(MAX_PRECISION, 0));
    const shifted = `${digitsOf(a, left)} * 1${'0'.repeat(scale + right.scale - left.scale)}`;
    const mayOverflow = left.digits + scale + right.scale > MAX_PRECISION;
    const dividend = mayOverflow ? `cast(cast(${shifted} as ${wide}) as hugeint)` : `(${shifted})`;
    const quotient = dialect.usingAll(
      [dividend, digitsOf(b, right)] as const,
      ([n, d]) => `(${n} + sign(${n}) * (abs(${d}) >> 1)) // nullif(${d}, 0)`,
    );
    return `cast(${quotient} as ${wide}) * 0.${'1'.padStart(scale, '0')}`;
  });

const isConstant = (item: Expression | undefined): item is Literal => item?.kind === 'literal' && item.value !== null;

/** Items that are not plain constants are compared one by one, as the engine would fold them into a join. */
const isListed: Printer = ([subject, ...items], { args, dialect }) => {
  const type = sharedType(args);
  const constants = args.slice(1).filter(isConstant);
  const isAmongConstants = (value: string): string =>
    // Many numbers are looked up by their digits, which is as quick for any number of them.
    type.kind === 'decimal' && constants.length > LONGEST_SEARCHED
      ? dialect.among(
          dialect.cast(dialect.widen(value, decimal(type.digits + 1, type.scale)), TEXT),
          constants.map((constant) => quoteText((constant.value as Big).toFixed(type.scale))),
        )
      : dialect.among(
          value,
          constants.map((constant) => dialect.literal(type, constant.value)),
        );
  const computed = items.filter((_, i) => !isConstant(args[i + 1]));
  return dialect.usingAll([subject, ...computed] as const, ([a, ...others]) =>
    [...(constants.length > 0 ? [isAmongConstants(a)] : []), ...others.map((other) => `${a} = ${other}`)].join(' or '),
  );
};

/** Text of ASCII words and spaces is split without a pattern, which is several times faster. */
const title: Printer = ([text], { dialect }) => {
  const joined = (runs: string, titled: string, separator: string): string =>
    `list_aggregate(list_transform(${runs}, lambda run: ${titled}), 'string_agg', '${separator}')`;
  return dialect.using(text, (value) => {
    const words = joined(`string_split(${value}, ' ')`, 'upper(run[1]) || lower(run[2:])', ' ');
    const titled = dialect.concat(dialect.changeCase('run[1]', 'upper'), dialect.changeCase('run[2:]', 'lower'));
    const runs = `regexp_extract_all(${value}, '(?s)(?:${WORD}|[${CASED_SINCE[15]}])+|.')`;
    return `case when regexp_full_match(${value}, '[A-Za-z0-9 ]*') then ${words} else ${joined(runs, titled, '')} end`;
  });
};

/** Without a place before the point, the engine would print 0.5 as `.5`. */
const decimalText: Printer = ([value], { args }) => {
  const { digits, scale } = shapeOf(args[0]?.type);
  const text = `cast(${value} as varchar)`;
  if (scale === 0) return text;
  const trimmed = `rtrim(rtrim(${text}, '0'), '.')`;
  return digits > 0 ? trimmed : `regexp_replace(${trimmed}, '^(-?)(\\.|$)', '\\10\\2')`;
};

const quantifier =
  (decisive: boolean): Printer =>
  ([list], { dialect }) =>
    dialect.using(
      list,
      (truths) =>
        `case when list_contains(${truths}, ${decisive}) then ${decisive} when list_count(${truths}) = len(${truths}) then ${!decisive} end`,
    );

export const DUCKDB_EXCEPTIONS: Exceptions = {
  '/(decimal)': exactQuotient,
  'round(float)': ([a], { args }) => `round(${a}, ${placesOf(args)})`,
  in: isListed,
  'min(ordered)': native('least'),
  'max(ordered)': native('greatest'),

  startswith: native('starts_with'),
  endswith: native('ends_with'),
  contains: native('contains'),
  title,
  normalize: native('nfc_normalize'),
  is_blank: ([text], { dialect }) =>
    dialect.using(
      text,
      (value) =>
        `case when ascii(${value}) between 33 and 126 then false else trim(${value}, ${quoteText(WHITE_SPACE)}) = '' end`,
    ),
  concat: (args) => `list_aggregate(cast([${args.join(', ')}] as varchar[]), 'string_agg', '')`,

  'from_microseconds(float)': ([count]) => `cast(round(${count}) as bigint)`,
  add_months: monthsAdder((time, months) => `${time} + to_months(cast(${months} as integer))`),
  weekday: ([time]) => `isodow(cast(${time} as timestamp))`,

  'to_text(decimal)': decimalText,
  'to_text(float)': ([value], { dialect }) =>
    `regexp_replace(${dialect.floatText(`(${value} + 0)`)}, '^-(0)\\.0$|\\.0$', '\\1')`,
  to_number: ([text], { dialect }) =>
    dialect.using(
      dialect.trim(text),
      (value) =>
        `case when regexp_full_match(${value}, ${quoteText(NUMBER_PATTERN)}) then try_cast(${value} as ${decimalSql(PARSED_NUMBER)}) end`,
    ),

  any: quantifier(true),
  all: quantifier(false),
  'min(list)': native('list_min'),
  'max(list)': native('list_max'),
  'length(list)': native('len'),
  count: native('list_count'),
  // The engine's sum can pass 38 digits, which reading its digits back refuses.
  sum: ([list], { type, dialect }) =>
    type.kind === 'decimal'
      ? `cast(cast(list_sum(${list}) as varchar) as ${decimalSql(type)})`
      : dialect.withoutNaN(`list_sum(${list})`),
  '[](list)': ([list], { args }) => `${list}[${elementNumber(args)}]`,
  '[](record)': ([record], { args }) => `struct_extract(${record}, ${quoteText(textOf(args[1]) ?? '')})`,
};
