import { NUMBER_PATTERN } from '../../expression/decimal.ts';
import { type DecimalType, decimal, MAX_PRECISION } from '../../expression/types.ts';
import { countWhere, type Doubt, FAST_PRECISION, matcher, type Sample, SURE_LEAD } from './sample.ts';

/** The ways to write a number, and what a sample shows of a column's own. */

export type DecimalMark = '.' | ',';

const SPACES = " \u00a0\u202f'\u2019";
const SIGN = '[-+\u2212]?';
export const INFINITY_PATTERN = '[-+]?inf(?:inity)?';
export const NAN_PATTERN = '[-+]?(?:NaN|nan|NAN)';

function spelling(mark: DecimalMark): { pattern: string; matches: (value: string) => boolean; separators: string } {
  const separators = `[${mark === '.' ? ',' : '.'}${SPACES}]`;
  const plain = NUMBER_PATTERN.replace('[+-]?', SIGN).replaceAll('\\.', `[${mark}]`);
  const pattern = `${plain}|${SIGN}[1-9]\\d{0,2}(?:${separators}\\d{3})+(?:[${mark}]\\d+)?`;
  return { pattern, matches: matcher(pattern), separators };
}

export const SPELLINGS = { '.': spelling('.'), ',': spelling(',') };
export const isInfinity = matcher(INFINITY_PATTERN);

export const ANY_NUMBER_PATTERN = `${SPELLINGS['.'].pattern}|${SPELLINGS[','].pattern}|${INFINITY_PATTERN}`;
export const looksLikeNumber = matcher(ANY_NUMBER_PATTERN);

/** The mark that more values need. Undefined where nothing tells yet. */
export function inferMark(sample: Sample, mayUseDecimalComma: boolean): DecimalMark | Doubt | undefined {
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

/** A decimal that holds every sampled number exactly. Undefined if none does. */
export function shapeOf(sample: Sample, mark: DecimalMark): DecimalType | undefined {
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
