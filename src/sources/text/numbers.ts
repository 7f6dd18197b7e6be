import { NUMBER_PATTERN } from '../../expression/decimal.ts';
import type { Dialect } from '../../expression/dialect.ts';
import { decimalSql, quoteText } from '../../expression/sql-text.ts';
import { type DecimalType, decimal, FLOAT, MAX_PRECISION, TEXT } from '../../expression/types.ts';
import { DUCKDB } from '../duckdb/dialect.ts';
import { type Conversion, countWhere, type Doubt, matcher, matchesSql, type Sample, SURE_LEAD } from './sample.ts';

type DecimalMark = '.' | ',';

const SPACES = " \u00a0\u202f'\u2019";
const SIGN = '[-+\u2212]?';
const INFINITY_PATTERN = '[-+]?inf(?:inity)?';
export const NAN_PATTERN = '[-+]?(?:NaN|nan|NAN)';

export function isNaNSql(text: string, dialect: Dialect): string {
  const isPositive = `${dialect.ranked(text, TEXT)} between '0' and ':'`;
  return `(case when ${isPositive} then false else ${dialect.patterns.matches(text, `^\\s*${NAN_PATTERN}\\s*$`)} end)`;
}

function spelling(mark: DecimalMark): { pattern: string; matches: (value: string) => boolean; separators: string } {
  const separators = `[${mark === '.' ? ',' : '.'}${SPACES}]`;
  const plain = NUMBER_PATTERN.replace('[+-]?', SIGN).replaceAll('\\.', `[${mark}]`);
  const pattern = `${plain}|${SIGN}[1-9]\\d{0,2}(?:${separators}\\d{3})+(?:[${mark}]\\d+)?`;
  return { pattern, matches: matcher(pattern), separators };
}

const SPELLINGS = { '.': spelling('.'), ',': spelling(',') };
const isInfinity = matcher(INFINITY_PATTERN);

export const ANY_NUMBER_PATTERN = `${SPELLINGS['.'].pattern}|${SPELLINGS[','].pattern}|${INFINITY_PATTERN}`;
export const looksLikeNumber = matcher(ANY_NUMBER_PATTERN);

export interface NumberOptions {
  mark?: DecimalMark;
  mayUseDecimalComma?: boolean;
  asFloat?: boolean;
  /** The error that a query raises on meeting a number which the sample did not foresee. */
  alarm: string;
}

export function numberConversion(
  ref: string,
  text: string,
  sample: Sample,
  options: NumberOptions,
): Conversion | Doubt {
  const found = options.mark ?? inferMark(sample, options.mayUseDecimalComma ?? false);
  if (typeof found === 'object') return found;
  const mark = found ?? '.';
  const shape = options.asFloat ? undefined : shapeOf(sample, mark);
  const { pattern, separators } = SPELLINGS[mark];
  const withPoint = (value: string): string => (mark === ',' ? `replace(${value}, ',', '.')` : value);
  const bare = (value: string): string =>
    withPoint(`replace(regexp_replace(${value}, ${quoteText(separators)}, '', 'g'), '\u2212', '-')`);
  const unforeseen = `error(${quoteText(options.alarm)})`;

  // The engine's casts round, and take 0x10 and 1_000, so only text of a known shape reaches them.
  const type = shape ? decimalSql(shape) : 'double';
  const fraction = shape?.scale === 0 ? '' : `(?:[${mark}]\\d{1,${shape?.scale ?? 99}})?`;
  const usual = `regexp_full_match(${text}, '-?\\d{1,${shape?.digits ?? 99}}${fraction}')`;
  const unusual = DUCKDB.bindOnce(DUCKDB.trim(text), (value) => {
    const digits = bare(value);
    const isSure = sample.isComplete || !shape;
    const converted = `cast(${digits} as ${type})`;
    const fits = shape && `regexp_full_match(${digits}, '[-+]?\\d{0,${shape.digits}}(?:\\.\\d{0,${shape.scale}}0*)?')`;
    // Until the column's mark is known, one that could mean something else is unforeseen.
    const doubtful = options.mayUseDecimalComma ? '[.,]' : ',';
    const isDoubtful = `regexp_matches(${value}, '${doubtful}') and ${matchesSql(value, SPELLINGS[','].pattern)}`;
    const arms = [
      found === undefined && !sample.isComplete ? `when ${isDoubtful} then ${unforeseen}` : '',
      `when ${matchesSql(value, pattern)} then ${isSure ? converted : `case when ${fits} then ${converted} else ${unforeseen} end`}`,
      `when ${matchesSql(value, INFINITY_PATTERN)} then ${shape ? unforeseen : `cast(${value} as double)`}`,
    ];
    return `case ${arms.join(' ')} end`;
  });
  const quick = `${ref}_cast`;
  const isQuick = shape && mark === '.' && shape.digits + shape.scale <= FAST_PRECISION;
  const first = isQuick ? `when ${isCastExact(text, quick, shape.scale)} then ${quick}` : '';
  return {
    type: shape ?? FLOAT,
    prepared: isQuick ? { name: quick, sql: `try_cast(${text} as ${type})` } : undefined,
    sql: `case ${first} when ${usual} then cast(${withPoint(text)} as ${type}) when ${text} is not null then ${unusual} end`,
    note: mark === ',' && !options.mark ? 'with a decimal comma' : undefined,
  };
}

/**
 * A test that is much cheaper than a pattern, and that most positive values pass. Text that a cast rounded has more
 * digits than the result can hold, so a cast was exact if the text is no longer than the result's digits and places.
 * A power of ten is left out, since rounding up to one gains a digit.
 */
function isCastExact(text: string, cast: string, scale: number): string {
  const places = scale > 0 ? scale + 1 : 0;
  const leastByLength = Array.from(
    { length: Math.min(QUICK_DIGITS, FAST_PRECISION - scale) + places },
    (_, i) => 10 ** Math.max(0, i - places),
  );
  const least = `cast([${leastByLength.join(', ')}] as decimal(${FAST_PRECISION}, ${scale})[])[strlen(${text})]`;
  return `${cast} > ${least} and not contains(${text}, '_')`;
}

/** The mark that more values need. Undefined where nothing tells yet. */
function inferMark(sample: Sample, mayUseDecimalComma: boolean): DecimalMark | Doubt | undefined {
  const needing = (mark: DecimalMark, other: DecimalMark): number =>
    countWhere(
      sample,
      (value) => /[.,]/.test(value) && SPELLINGS[mark].matches(value) && !SPELLINGS[other].matches(value),
    );
  const [points, commas] = [needing('.', ','), needing(',', '.')];
  // Without a clear lead the point is tried, and a decimal comma then has the column surveyed.
  if (!sample.isComplete && points + commas > 0 && Math.abs(points - commas) < SURE_LEAD) return undefined;
  if (points !== commas) return points > commas ? '.' : ',';
  if (points > 0) return mayUseDecimalComma ? ',' : '.';

  const marked = [...sample.values.keys()].filter((value) => /[.,]/.test(value) && looksLikeNumber(value));
  const example = marked.find((value) => mayUseDecimalComma || value.includes(','));
  if (example === undefined) return marked.length > 0 ? '.' : undefined;
  return {
    example,
    question: 'could have a decimal mark or a thousands separator',
    setting: `read: {decimal: "."} or read: {decimal: ","}`,
  };
}

/** The places given to a fraction beyond those sampled, so that a longer one later seldom costs a second read. */
const USUAL_SCALE = 4;
/** The widest decimal that the engine keeps in 64 bits. */
const FAST_PRECISION = 18;
const QUICK_DIGITS = 12;

/** A decimal that holds every sampled number exactly. Undefined if none does. */
function shapeOf(sample: Sample, mark: DecimalMark): DecimalType | undefined {
  let [digits, scale] = [1, 0];
  for (const value of sample.values.keys()) {
    if (isInfinity(value)) return undefined;
    if (!SPELLINGS[mark].matches(value)) continue;
    const [mantissa = '', exponent = '0'] = value.split(/e/i);
    const [whole = 0, fraction = 0] = mantissa.split(mark).map((part) => part.replace(/\D/g, '').length);
    digits = Math.max(digits, whole + Number(exponent));
    scale = Math.max(scale, fraction - Number(exponent));
  }
  if (digits + scale > MAX_PRECISION) return undefined;
  if (sample.isComplete) return decimal(digits, scale);
  const roomy = scale > 0 && digits + USUAL_SCALE < FAST_PRECISION ? Math.max(scale, USUAL_SCALE) : scale;
  return decimal((digits + roomy < FAST_PRECISION ? FAST_PRECISION : MAX_PRECISION) - roomy, roomy);
}
