import Big from 'big.js';
import { NUMBER_PATTERN, parseDecimal, toFloat } from '../decimal.ts';
import { FALSE_WORDS, parseBoolean, TRUE_WORDS } from '../literals.ts';
import { amongSql, decimalSql, quoteText, using } from '../sql-text.ts';
import { DAY, formatPeriod, formatTime, ISO_TIME_PATTERN, parseTime, SECOND } from '../time.ts';
import { BOOLEAN, decimal, FLOAT, shapeOf, TEXT, TIME, type Type } from '../types.ts';
import { QUOTIENT_SCALE } from './arithmetic.ts';
import { type FunctionDefinition, type Parameter, strict } from './definition.ts';
import { trim, trimSql } from './text.ts';

const PARSED_NUMBER = decimal(26, QUOTIENT_SCALE);
/** A double holds every decimal of this many digits, and the engine converts those correctly. */
const EXACT_IN_DOUBLE = 15;

/** The cast alone would also take `epoch` and a two-digit year, and a cast to `timestamp` would drop the offset. */
export function isoTimeSql(text: string): string {
  return using(
    text,
    (value) =>
      `case when regexp_full_match(${value}, ${quoteText(ISO_TIME_PATTERN)}) then cast(try_cast(${value} as timestamptz) as timestamp) end`,
  );
}

export function booleanSql(text: string): string {
  const isAmong = (word: string, words: readonly string[]): string => amongSql(word, words.map(quoteText));
  return using(
    `lower(${text})`,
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

/** Without a place before the point, the engine would print 0.5 as `.5`. */
function decimalTextSql(value: string, type: Type | undefined): string {
  const { digits, scale } = shapeOf(type);
  const text = `cast(${value} as varchar)`;
  if (scale === 0) return text;
  const trimmed = `rtrim(rtrim(${text}, '0'), '.')`;
  return digits > 0 ? trimmed : `regexp_replace(${trimmed}, '^(-?)(\\.|$)', '\\10\\2')`;
}

function periodSql(duration: string): string {
  return using(`cast(${duration} as bigint)`, (micros) => {
    const count = (unit: bigint): string => `abs(${micros} // ${unit})`;
    const parts = [count(DAY), `${count(3600n * SECOND)} % 24`, `${count(60n * SECOND)} % 60`, `${count(SECOND)} % 60`];
    const text = `printf('P%dDT%dH%dM%d.%06d', ${parts.join(', ')}, abs(${micros} % ${SECOND}))`;
    return `case when ${micros} < 0 then '-' else '' end || regexp_replace(${text}, '\\.?0*$', 'S')`;
  });
}

function printed(
  parameter: Parameter,
  sql: (value: string, type: Type | undefined) => string,
  js: (value: never) => string,
): FunctionDefinition {
  return {
    name: 'to_text',
    parameters: [parameter],
    returns: TEXT,
    sql: ([value], { args }) => sql(value, args[0]?.type),
    js: strict(js),
  };
}

export const conversionFunctions: FunctionDefinition[] = [
  {
    ...printed('text', (text) => `cast(${text} as varchar)`, String),
    docs: ['to_text(a)', 'A number without trailing zeros, a time or a duration in ISO 8601, or `true` or `false`.'],
  },
  printed('boolean', (value) => `cast(${value} as varchar)`, String),
  printed('decimal', decimalTextSql, (value: Big) => value.toFixed()),
  printed('float', (value) => `regexp_replace(cast(${value} + 0 as varchar), '^-(0)\\.0$|\\.0$', '\\1')`, printFloat),
  printed('time', (value) => `regexp_replace(strftime(${value}, '%Y-%m-%dT%H:%M:%S.%f'), '\\.?0*$', 'Z')`, formatTime),
  printed('duration', periodSql, formatPeriod),
  {
    name: 'to_float',
    docs: ['to_float(number)', 'The nearest float.'],
    parameters: ['decimal'],
    returns: FLOAT,
    sql: ([value], { args }) => {
      const { digits, scale } = shapeOf(args[0]?.type);
      const isRoundedOnce = digits + scale <= EXACT_IN_DOUBLE || (scale === 0 && digits <= 18);
      return `cast(${isRoundedOnce ? value : `cast(${value} as varchar)`} as double)`;
    },
    js: strict(toFloat),
  },
  { name: 'to_float', parameters: ['float'], returns: FLOAT, sql: ([value]) => value, js: ([value]) => value },
  {
    name: 'to_number',
    docs: ['to_number(text)', `The number, rounded to ${PARSED_NUMBER.scale} places. Null if the text is not one.`],
    parameters: ['printed'],
    returns: PARSED_NUMBER,
    sql: ([text]) =>
      using(
        trimSql(text),
        (value) =>
          `case when regexp_full_match(${value}, ${quoteText(NUMBER_PATTERN)}) then try_cast(${value} as ${decimalSql(PARSED_NUMBER)}) end`,
      ),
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
    sql: ([text]) => isoTimeSql(trimSql(text)),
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
    sql: ([text]) => booleanSql(trimSql(text)),
    js: strict((text: string) => parseBoolean(trim(text))),
  },
];
