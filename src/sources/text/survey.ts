import type { Dialect } from '../../expression/dialect.ts';
import { type Family, TEXT } from '../../expression/types.ts';
import { trim } from '../../expression/white-space.ts';
import { cellsSql } from '../cells.ts';
import type { Database } from '../database.ts';
import { ANY_NUMBER_PATTERN, looksLikeNumber, NAN_PATTERN } from './number-spellings.ts';
import { countWhere, matcher, matchesSql, type Sample } from './sample.ts';
import { anyTimePattern, looksLikeTime } from './times.ts';

/** No time is longer, nor any number that a decimal can hold. */
const LONGEST_VALUE = 100;
/** For each column. */
const MOST_SHAPES = 5000;

const BOOLEAN_PATTERN = 'true|false';
const looksLikeBoolean = matcher(BOOLEAN_PATTERN);
const isNaNText = matcher(NAN_PATTERN);

export function sampleOf(weighted: Iterable<readonly [string | null, number]>, isComplete: boolean): Sample {
  const values = new Map<string, number>();
  for (const [text, rows] of weighted) {
    const value = trim(text ?? '');
    if (value !== '' && !isNaNText(value)) values.set(value, (values.get(value) ?? 0) + rows);
  }
  return { values, isComplete };
}

/** A trimmed text; or if it is long, a stand-in that says as much about how to read its column. */
export function abridgedSql(text: string, dialect: Dialect): string {
  return dialect.using(
    text,
    (value) => `case when ${dialect.length(value)} > ${LONGEST_VALUE}
      then case when ${matchesSql(value, ANY_NUMBER_PATTERN, dialect)} then '1e${LONGEST_VALUE}' else '...' end else ${value} end`,
  );
}

/**
 * Values have the same shape when they differ only in digits that say nothing of how to read them. Those that are no
 * number or time share one shape.
 */
function shapeSql(value: string, dialect: Dialect): string {
  const nines = [...'012345678'].reduce((text, digit) => `replace(${text}, '${digit}', '9')`, value);
  const flag = (pattern: string): string =>
    `case when ${dialect.patterns.matches(value, pattern)} then 'y' else 'n' end`;
  const isOverTwelve = (start: string): string => flag(`^${start}(?:1[3-9]|[23]\\d)[-/]`);
  const exponent = `case when lower(${value}) like '%e%' then ${dialect.patterns.extract(value, '[eE].+', 0)} else '' end`;
  const number = dialect.concat(flag('^\\D?0'), exponent, nines);
  return `case
    when ${matchesSql(value, `${ANY_NUMBER_PATTERN}|${NAN_PATTERN}`, dialect)} then substr(${number}, 1, ${2 * LONGEST_VALUE})
    when ${matchesSql(value, `${anyTimePattern()}|${BOOLEAN_PATTERN}`, dialect)}
      then substr(${dialect.concat(isOverTwelve(''), isOverTwelve('\\d\\d?[-/]'), nines)}, 1, ${LONGEST_VALUE})
    else '' end`;
}

/** One value of every shape that these columns have, from one read of all rows. */
export async function surveyColumns(database: Database, rows: string, refs: readonly string[]): Promise<Sample[]> {
  const { dialect } = database;
  const cells = cellsSql(rows, new Map(refs.map((ref, i) => [i, dialect.cast(ref, TEXT)])));
  const found = await database.query<[string | number, string, string | bigint]>(`
    select nth, ${abridgedSql('example', dialect)}, n from (
      select nth, example, n, row_number() over (partition by nth order by n desc) as place from (
        select nth, min(${dialect.ranked('bare', TEXT)}) as example, count(*) as n from (
          select nth, bare, ${shapeSql('bare', dialect)} as shape
          from (select nth, ${dialect.trim('cell')} as bare from ${cells} as cells) as trimmed where bare <> '') as shaped
        group by nth, shape) as shapes) as ranked
    where place <= ${MOST_SHAPES + 1} order by 1, ${dialect.ranked('example', TEXT)}`);
  const shapes = refs.map((): [string, number][] => []);
  for (const [nth, example, count] of found) shapes[Number(nth)]?.push([example, Number(count)]);
  return shapes.map((own) => ({ ...sampleOf(own, true), isCut: own.length > MOST_SHAPES }));
}

/** What at least half of the values look like. */
export function guessFamily(sample: Sample): Family | 'code' | 'text' {
  const half = Math.max(1, countWhere(sample, () => true) / 2);
  if (countWhere(sample, looksLikeNumber) >= half)
    return countWhere(sample, (value) => /^0\d+$/.test(value)) > 0 ? 'code' : 'number';
  if (countWhere(sample, looksLikeTime) >= half) return 'time';
  return countWhere(sample, looksLikeBoolean) >= half ? 'boolean' : 'text';
}
