import { quoteText } from '../../expression/sql-text.ts';
import { ISO_TIME_PATTERN } from '../../expression/time.ts';
import { TIME } from '../../expression/types.ts';
import type { Column } from '../dataset.ts';
import { DUCKDB } from '../duckdb/dialect.ts';
import { type Conversion, countWhere, type Doubt, matcher, matchesSql, type Sample, SURE_LEAD } from './sample.ts';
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

/** Times that are stored as a count: its unit in microseconds, and where it starts. */
const COUNTS: Record<string, { unit: number; start: string }> = {
  excel: { unit: 86_400e6, start: '1899-12-30' },
  unix: { unit: 1e6, start: '1970-01-01' },
  unix_ms: { unit: 1e3, start: '1970-01-01' },
};

export function timeConversion(
  { name, ref }: Column,
  text: string,
  sample: Sample,
  declared?: string,
): Conversion | Doubt {
  const format = declared ?? inferFormat(name, sample);
  if (typeof format === 'object') return format;
  if (format === undefined || /^iso/i.test(format)) return isoConversion(ref, text, sample);
  if (Object.hasOwn(COUNTS, format)) return { type: TIME, sql: countSql(text, format) };
  const { pattern, strptime } = compileTimeFormat(format);
  const sql = DUCKDB.bindOnce(DUCKDB.trim(text), (value) => {
    const parsed = `try_strptime(${value}, [${strptime.map(quoteText).join(', ')}])`;
    return `case when ${matchesSql(value, pattern)} then cast(${parsed} as timestamp) end`;
  });
  return { type: TIME, sql, note: declared ? undefined : `as ${format}` };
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

const IN_UTC = /^\d{4}-\d\d-\d\d(?:([T ])\d\d:\d\d(:\d\d)?(\.\d{1,6})?(Z| UTC|\+00(?::?00)?)?)?$/;

/** Most values have the shape of the first, and parsing just that is much cheaper than the full pattern. */
function isoConversion(ref: string, text: string, sample: Sample): Conversion {
  const strict = DUCKDB.bindOnce(
    `regexp_replace(replace(${DUCKDB.trim(text)}, ' UTC', 'Z'), ' ([+-])', '\\1')`,
    (value) => DUCKDB.isoTime(value),
  );
  const [usual, separator, seconds, fraction, zone = ''] =
    IN_UTC.exec([...sample.values.keys()].find((value) => IN_UTC.test(value)) ?? '') ?? [];
  if (usual === undefined) return { type: TIME, sql: strict };
  const format = `%Y-%m-%d${separator ? `${separator}%H:%M` : ''}${seconds ? ':%S' : ''}${fraction ? '.%f' : ''}${zone}`;
  const quick = `${ref}_parsed`;
  // The parser alone would take a short year, and reads "infinity" as 1900.
  const isUsual = `strlen(${text}) = ${usual.length} and ${quick} > timestamp '1900-01-01'`;
  return {
    type: TIME,
    prepared: { name: quick, sql: `try_strptime(${text}, '${format}')` },
    sql: `case when ${isUsual} then ${quick} when ${text} is not null then ${strict} end`,
  };
}

function countSql(text: string, format: string): string {
  const { unit, start } = COUNTS[format] as { unit: number; start: string };
  // A spreadsheet's fraction of a day is not exact, so it is read to the second.
  const step = format === 'excel' ? 1e6 : 1;
  return DUCKDB.bindOnce(DUCKDB.trim(text), (value) => {
    const micros = `cast(cast(replace(${value}, ',', '.') as decimal(26, 12)) * ${unit / step} as bigint) * ${step}`;
    return `case when regexp_full_match(${value}, '-?\\d{1,13}([.,]\\d+)?') then try(timestamp '${start}' + to_microseconds(${micros})) end`;
  });
}

/** Why a declared format cannot be used, if it cannot. */
export function timeFormatFault(format: string): string | undefined {
  if (/^iso/i.test(format) || Object.hasOwn(COUNTS, format) || /yy|%[yc]/i.test(format)) return undefined;
  return `the format "${format}" has no year. Write it like DD/MM/YYYY or YYYY-MM-DD HH:mm:ss, or as ${Object.keys(COUNTS).join(', ')}`;
}
