import { ISO_TIME_PATTERN } from '../../expression/time.ts';
import type { Database } from '../database.ts';
import type { Column } from '../dataset.ts';
import { type Conversion, countWhere, type Doubt, matcher, type Sample, SURE_LEAD } from './sample.ts';
import { COUNTS, countConversion, formatConversion, isoConversion } from './time-conversions.ts';
import { compileTimeFormat } from './time-formats.ts';

/** ISO 8601, also as warehouses export it: with ` UTC`, or a space before the offset. */
const ISO_PATTERN = `${ISO_TIME_PATTERN}(?: UTC| [+-]\\d\\d:?\\d\\d)?`;
const isIso = matcher(ISO_PATTERN);

/** The spellings that are recognised unasked. Of two that fit equally many values the first wins, unless they disagree. */
const FORMATS = [
  'YYYY-MM-DD',
  'YYYY/MM/DD',
  'YYYY.MM.DD',
  'DD.MM.YYYY',
  'DD/MM/YYYY',
  'MM/DD/YYYY',
  'DD-MM-YYYY',
  'MM-DD-YYYY',
  'DD MMM YYYY',
  'DD-MMM-YYYY',
  'DD MMMM YYYY',
  'MMM DD YYYY',
  'MMM DD, YYYY',
  'MMMM DD, YYYY',
  'YYYY-MM',
];
/** A two-digit year leaves the century open, so these are only ever suggested. */
const SHORT_FORMATS = ['DD/MM/YY', 'MM/DD/YY', 'DD.MM.YY', 'DD-MMM-YY'];
const COMPACT = 'YYYYMMDD';
const isCompact = matcher('(?:19|20)\\d\\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\\d|3[01])');

let spellings: { format: string; pattern: string; matches: (value: string) => boolean }[] | undefined;
function knownSpellings(): NonNullable<typeof spellings> {
  spellings ??= [...FORMATS, ...SHORT_FORMATS].map((format) => {
    const { pattern } = compileTimeFormat(format);
    return { format, pattern, matches: matcher(pattern) };
  });
  return spellings;
}

export function anyTimePattern(): string {
  return [ISO_PATTERN, ...knownSpellings().map(({ pattern }) => pattern)].join('|');
}

export function looksLikeTime(value: string): boolean {
  return (
    isIso(value) || (value.length >= 6 && /\d\d/.test(value) && knownSpellings().some(({ matches }) => matches(value)))
  );
}

/** `sample` is only asked for where it is needed, as it may cost a query. */
export function timeConversion(
  { name, ref }: Column,
  text: string,
  sample: () => Sample,
  declared: string | undefined,
  database: Database,
): Conversion | Doubt {
  const format = declared ?? inferFormat(name, sample());
  if (typeof format === 'object') return format;
  if (format === undefined || /^iso/i.test(format)) return isoConversion(ref, text, sample, database);
  if (Object.hasOwn(COUNTS, format)) return countConversion(text, format, database.dialect);
  return { ...formatConversion(ref, text, format, database), note: declared ? undefined : `as ${format}` };
}

/** The spelling that fits most values. Undefined is ISO 8601. */
function inferFormat(name: string, sample: Sample): string | Doubt | undefined {
  const all = countWhere(sample, () => true);
  const iso = countWhere(sample, isIso);
  if (iso > 0 && iso === all) return undefined;

  const ranked = knownSpellings()
    .map((spelling) => ({ ...spelling, count: countWhere(sample, spelling.matches) }))
    .sort((a, b) => b.count - a.count);
  const [best] = ranked;
  const doubt = (fits: (value: string) => boolean, question: string, formats: string[]): Doubt => ({
    example: [...sample.values.keys()].find(fits) ?? '',
    question,
    setting: `columns: {${JSON.stringify(name).replace(/^"(\w+)"$/, '$1')}: {type: date, format: ${formats[0]}}}${formats
      .slice(1)
      .map((other) => ` (or ${other})`)
      .join('')}`,
  });

  if (best && best.count > iso) {
    const swapped = best.format.replace(/^DD([-/])MM\b|^MM([-/])DD\b/, (_, a, b) => (a ? `MM${a}DD` : `DD${b}MM`));
    const lead = sample.isComplete ? 1 : SURE_LEAD;
    const rival = ranked.find(
      ({ format, count }) => format === swapped && format !== best.format && best.count - count < lead,
    );
    if (rival) return doubt(best.matches, 'could be day first or month first', [best.format, rival.format]);
    return SHORT_FORMATS.includes(best.format)
      ? doubt(best.matches, 'has a two-digit year', [best.format])
      : best.format;
  }
  if (iso > 0) return undefined;
  if (countWhere(sample, isCompact) * 2 > all) return COMPACT;
  const isCount = (value: string): boolean => /^\d{5,13}([.,]\d+)?$/.test(value);
  if (countWhere(sample, isCount) * 2 > all) return doubt(isCount, 'is a number, not a date', Object.keys(COUNTS));
  return sample.isComplete ? undefined : doubt(() => true, 'is not a date', ['DD/MM/YYYY']);
}

/** Why a declared format cannot be used, if it cannot. */
export function timeFormatFault(format: string): string | undefined {
  if (/^iso/i.test(format) || Object.hasOwn(COUNTS, format) || /yy|%[yc]/i.test(format)) return undefined;
  return `the format "${format}" has no year. Write it like DD/MM/YYYY or YYYY-MM-DD HH:mm:ss, or as ${Object.keys(COUNTS).join(', ')}`;
}
