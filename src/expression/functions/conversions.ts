import Big from 'big.js';
import { NUMBER_PATTERN, parseDecimal, toFloat } from '../decimal.ts';
import type { Dialect } from '../dialect.ts';
import { FALSE_WORDS, parseBoolean, TRUE_WORDS } from '../literals.ts';
import { whole } from '../sql-text.ts';
import { DAY, formatPeriod, formatTime, parseTime, SECOND } from '../time.ts';
import { BOOLEAN, decimal, FLOAT, shapeOf, TEXT, TIME } from '../types.ts';
import { trim } from '../white-space.ts';
import { QUOTIENT_SCALE } from './arithmetic.ts';
import { type FunctionDefinition, type Parameter, type Printer, strict } from './definition.ts';

export const PARSED_NUMBER = decimal(26, QUOTIENT_SCALE);
/** A double holds every decimal of this many digits, and the engine converts those correctly. */
const EXACT_IN_DOUBLE = 15;

export function booleanSql(text: string, dialect: Dialect): string {
  const isAmong = (word: string, words: readonly string[]): string => dialect.among(word, words.map(dialect.quoteText));
  return dialect.using(
    dialect.ownCase(text, 'lower'),
    (word) => `case when ${isAmong(word, TRUE_WORDS)} then true when ${isAmong(word, FALSE_WORDS)} then false end`,
  );
}

/** The shortest digits that read back as the same float, with an exponent below 0.0001 and from 10^16. */
function printFloat(value: number): string {
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  const size = Math.abs(value);
  return size === 0 || (size >= 1e-4 && size < 1e16)
    ? String(value)
    : value.toExponential().replace(/(e[+-])(\d)$/, '$10$2');
}

const decimalTextSql: Printer = ([value], { args, dialect }) => {
  const { scale, isUnbounded } = shapeOf(args[0]?.type);
  const text = dialect.cast(value, TEXT);
  if (scale === 0 && !isUnbounded) return text;
  return dialect.using(
    text,
    (digits) => `case when position('.' in ${digits}) = 0 then ${digits} else ${withoutTrailingZeros(digits)} end`,
  );
};

const periodSql: Printer = ([duration], { dialect }) =>
  dialect.using(dialect.integer(duration), (micros) => {
    const digits = (number: string): string => dialect.cast(`abs(${number})`, TEXT);
    const count = (unit: bigint, per?: number): string =>
      digits(`${dialect.quotient(micros, String(unit))}${per ? ` % ${per}` : ''}`);
    const text = dialect.concat(
      `case when ${micros} < 0 then '-P' else 'P' end`,
      ...[count(DAY), "'DT'", count(3600n * SECOND, 24), "'H'", count(60n * SECOND, 60), "'M'", count(SECOND, 60)],
      ...["'.'", `lpad(${digits(`${micros} % ${SECOND}`)}, 6, '0')`],
    );
    return withoutEmptyFraction(text, 'S', dialect);
  });

/** Of text that ends in a fraction. The point goes too, if nothing follows it. */
export const withoutTrailingZeros = (text: string): string => `trim(trailing '.' from trim(trailing '0' from ${text}))`;

/** The same, with an ending. */
export function withoutEmptyFraction(text: string, ending: string, dialect: Dialect): string {
  return dialect.concat(withoutTrailingZeros(text), dialect.quoteText(ending));
}

/** `to_number`, given how an engine reads the text of a number: rounded, or null if that is too large. */
export function numberParser(read: (number: string, dialect: Dialect) => string): Printer {
  return ([text], { dialect }) =>
    dialect.using(
      dialect.trim(text),
      (value) => `case when ${dialect.patterns.matches(value, whole(NUMBER_PATTERN))} then ${read(value, dialect)} end`,
    );
}

function printed(parameter: Parameter, sql: Printer | undefined, js: (value: never) => string): FunctionDefinition {
  return { name: 'to_text', parameters: [parameter], returns: TEXT, sql, js: strict(js) };
}

export const conversionFunctions: FunctionDefinition[] = [
  {
    ...printed('text', ([text], { dialect }) => dialect.cast(text, TEXT), String),
    docs: ['to_text(a)', 'A number without trailing zeros, a time or a duration in ISO 8601, or `true` or `false`.'],
  },
  printed('boolean', ([value]) => `case ${value} when true then 'true' when false then 'false' end`, String),
  printed('decimal', decimalTextSql, (value: Big) => value.toFixed()),
  printed('float', undefined, printFloat),
  printed('time', ([time], { dialect }) => dialect.timeText(time), formatTime),
  printed('duration', periodSql, formatPeriod),
  {
    name: 'to_float',
    docs: ['to_float(number)', 'The nearest float.'],
    parameters: ['decimal'],
    returns: FLOAT,
    sql: ([value], { args, dialect }) => {
      const { digits, scale } = shapeOf(args[0]?.type);
      const isRoundedOnce = digits + scale <= EXACT_IN_DOUBLE || (scale === 0 && digits <= 18);
      return dialect.cast(isRoundedOnce ? value : dialect.cast(value, TEXT), FLOAT);
    },
    js: strict(toFloat),
  },
  { name: 'to_float', parameters: ['float'], returns: FLOAT, sql: ([value]) => value, js: ([value]) => value },
  {
    name: 'to_number',
    docs: ['to_number(text)', `The number, rounded to ${PARSED_NUMBER.scale} places. Null if the text is not one.`],
    parameters: ['printed'],
    returns: PARSED_NUMBER,
    js: strict((text: string) => {
      const value = parseDecimal(trim(text))?.round(PARSED_NUMBER.scale, Big.roundHalfUp);
      return value && value.e < PARSED_NUMBER.digits ? value : null;
    }),
  },
  {
    name: 'to_time',
    docs: ['to_time(text), to_date(text)', 'The time that ISO 8601 text names. Null if it names none.'],
    parameters: ['printed'],
    returns: TIME,
    sql: ([text], { dialect }) => dialect.isoTime(dialect.trim(text)),
    js: strict((text: string) => parseTime(trim(text))),
  },
  {
    name: 'to_boolean',
    docs: [
      'to_boolean(text)',
      `True for ${TRUE_WORDS.join(', ')}; false for ${FALSE_WORDS.join(', ')}; in any case. Else null.`,
    ],
    parameters: ['printed'],
    returns: BOOLEAN,
    sql: ([text], { dialect }) => booleanSql(dialect.trim(text), dialect),
    js: strict((text: string) => parseBoolean(trim(text))),
  },
];
