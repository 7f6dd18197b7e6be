import type { Dialect } from '../../expression/dialect.ts';
import { AssayError } from '../../expression/errors.ts';
import { whole } from '../../expression/sql-text.ts';
import { type DecimalType, FLOAT, TEXT } from '../../expression/types.ts';
import type { Database } from '../database.ts';
import {
  type DecimalMark,
  INFINITY_PATTERN,
  inferMark,
  isInfinity,
  NAN_PATTERN,
  SPELLINGS,
  shapeOf,
} from './number-spellings.ts';
import { type Conversion, countWhere, type Doubt, matchesSql, type Sample } from './sample.ts';

export function isNaNSql(text: string, dialect: Dialect): string {
  const isPositive = `${dialect.ranked(text, TEXT)} between '0' and ':'`;
  return `(case when ${isPositive} then false else ${dialect.patterns.matches(text, `^\\s*${NAN_PATTERN}\\s*$`)} end)`;
}

export interface NumberOptions {
  mark?: DecimalMark;
  mayUseDecimalComma?: boolean;
  asFloat?: boolean;
  /** SQL for a number that the sample did not foresee. There is none if the sample is complete. */
  unforeseen: string;
}

export function numberConversion(
  { name, ref }: { name: string; ref: string },
  text: string,
  sample: Sample,
  options: NumberOptions,
  { dialect, nativeReading }: Database,
): Conversion | Doubt {
  const found = options.mark ?? inferMark(sample, options.mayUseDecimalComma ?? false);
  if (typeof found === 'object') return found;
  const mark = found ?? '.';
  const shape = options.asFloat ? undefined : shapeOf(sample, mark);
  if (shape && sample.isCut)
    throw new AssayError(`column "${name}" spells numbers in too many ways to read exactly. Declare it as a float`);
  const { patterns } = dialect;
  const { unforeseen } = options;
  const { pattern, separators } = SPELLINGS[mark];
  const withPoint = (value: string): string => (mark === ',' ? `replace(${value}, ',', '.')` : value);

  const unusual = dialect.bindOnce(dialect.trim(text), (value) => {
    const digits = withPoint(`replace(${patterns.replace(value, separators, '')}, '\u2212', '-')`);
    const converted = shape ? dialect.cast(digits, shape) : floatSql(digits, dialect);
    const fits =
      shape &&
      !sample.isComplete &&
      patterns.matches(digits, whole(`[-+]?\\d{0,${shape.digits}}(?:\\.\\d{0,${shape.scale}}0*)?`));
    // Until the column's mark is known, one that could mean something else is unforeseen.
    const doubtful = patterns.matches(value, options.mayUseDecimalComma ? '[.,]' : ',');
    const isDoubtful = `${doubtful} and ${matchesSql(value, SPELLINGS[','].pattern, dialect)}`;
    const infinite = shape ? unforeseen : infinitySql(value, dialect);
    const arms = [
      found === undefined && !sample.isComplete ? `when ${isDoubtful} then ${unforeseen}` : '',
      `when ${matchesSql(value, pattern, dialect)} then ${fits ? `case when ${fits} then ${converted} else ${unforeseen} end` : converted}`,
      shape && sample.isComplete ? '' : `when ${matchesSql(value, INFINITY_PATTERN, dialect)} then ${infinite}`,
    ];
    return `case ${arms.join(' ')} end`;
  });

  // Engines' casts round, and take 0x10 and 1_000, so only text of a known shape reaches them.
  const usual = `when ${isUsualSql(text, mark, shape, sample, dialect)} then ${dialect.cast(withPoint(text), shape ?? FLOAT)}`;
  const quick = shape && mark === '.' ? nativeReading?.quickNumber(text, shape) : undefined;
  const cast = `${ref}_cast`;
  const notes = [
    mark === ',' && !options.mark && 'with a decimal comma',
    !dialect.hasInfinity && countWhere(sample, isInfinity) > 0 && `without infinity, as ${dialect.title} has none`,
  ];
  return {
    type: shape ?? FLOAT,
    prepared: quick && { name: cast, sql: quick.value },
    sql: `case ${quick ? `when ${quick.isRight(cast)} then ${cast}` : ''} ${usual} when ${text} is not null then ${unusual} end`,
    note: notes.filter(Boolean).join(' and ') || undefined,
  };
}

/** Plain digits that fit. Columns that are known in full share a pattern, as a server keeps few of them compiled. */
function isUsualSql(
  text: string,
  mark: DecimalMark,
  shape: DecimalType | undefined,
  { isComplete }: Sample,
  dialect: Dialect,
): string {
  const isPlain = (digits: string, places?: string): string =>
    dialect.patterns.matches(text, whole(`-?\\d${digits}${places ? `(?:[${mark}]\\d${places})?` : ''}`));
  if (!shape) return `${dialect.length(text)} < ${SAFE_ORDER} and ${isPlain('+', '+')}`;
  return isComplete ? isPlain('+', '+') : isPlain(`{1,${shape.digits}}`, shape.scale > 0 ? `{1,${shape.scale}}` : '');
}

/** With the sign of `text`. On an engine whose floats are all finite it does not convert. */
function infinitySql(text: string, dialect: Dialect): string {
  if (!dialect.hasInfinity) return 'null';
  const [below, above] = [-Infinity, Infinity].map((value) => dialect.literal(FLOAT, value));
  return `case when ${text} like '-%' then ${below} else ${above} end`;
}

/** Text this short, with an exponent of at most two digits, is well within a float's range. */
const SAFE_ORDER = 200;
/** The ends of that range, as 1000 plus the power of ten of `0.digits`, and then the digits. */
const [OVERFLOW, UNDERFLOW] = ['1309179769313486231581', '0677247032822920623273'];

/** The nearest float. Past its range that is infinity or zero, where engines' casts would fail. */
function floatSql(text: string, dialect: Dialect): string {
  return dialect.using(text, (number) => {
    const part = (pattern: string): string => `coalesce(${dialect.patterns.extract(number, pattern, 1)}, '')`;
    const digits = `replace(${part('^[-+]?[0.]*([1-9][\\d.]*)')}, '.', '')`;
    const exponent = `coalesce(${dialect.integer(dialect.patterns.extract(number, '[eE]\\+?(-?\\d+)', 1))}, 0)`;
    const order = `${dialect.length(part('^[-+]?0*([1-9]\\d*)'))} - ${dialect.length(part('^[-+]?0*\\.(0*)'))} + ${exponent}`;
    const power = `lpad(${dialect.cast(`greatest(0, least(9999, 1000 + ${order}))`, TEXT)}, 4, '0')`;
    const size = dialect.ranked(dialect.concat(power, digits), TEXT);
    const isSafe = `${dialect.length(number)} < ${SAFE_ORDER} and not ${dialect.patterns.matches(number, '[eE][-+]?\\d{3}')}`;
    return `case when ${isSafe} then ${dialect.cast(number, FLOAT)}
      when ${digits} = '' or ${size} < '${UNDERFLOW}' then ${dialect.literal(FLOAT, 0)}
      when ${size} >= '${OVERFLOW}' then ${infinitySql(number, dialect)} else ${dialect.cast(number, FLOAT)} end`;
  });
}
