import type { Family } from '../../expression/types.ts';
import { trim } from '../../expression/white-space.ts';
import type { Column, Dataset } from '../dataset.ts';
import { DUCKDB } from '../duckdb/dialect.ts';
import type { Session } from '../duckdb/session.ts';
import { ANY_NUMBER_PATTERN, looksLikeNumber, NAN_PATTERN } from './numbers.ts';
import { countWhere, HEAD_ROWS, matcher, matchesSql, type Sample } from './sample.ts';
import { anyTimePattern, looksLikeTime } from './times.ts';

const BOOLEAN_PATTERN = 'true|false';
const looksLikeBoolean = matcher(BOOLEAN_PATTERN);
const isNaNText = matcher(NAN_PATTERN);

function sampleOf(weighted: Iterable<readonly [string | null, number]>, isComplete: boolean): Sample {
  const values = new Map<string, number>();
  for (const [text, rows] of weighted) {
    const value = trim(text ?? '');
    if (value !== '' && !isNaNText(value)) values.set(value, (values.get(value) ?? 0) + rows);
  }
  return { values, isComplete };
}

export type Head = (column: Column) => Sample;

const headSample = (values: readonly (string | null)[], isComplete: boolean): Sample =>
  sampleOf(
    values.map((value) => [value, 1]),
    isComplete,
  );

/** The first values of each column, if the dataset has them at hand. One so short that they are nearly all is queried. */
export function headAtHand(dataset: Dataset): Head | undefined {
  const [first] = dataset.columns;
  const isLong = first !== undefined && (dataset.firstValues?.(first).length ?? 0) > HEAD_ROWS / 4;
  return isLong ? (column) => headSample(dataset.firstValues?.(column) ?? [], false) : undefined;
}

/** The first values of each column. A column's are only brought into JavaScript when they are asked for. */
export async function queryHead(session: Session, rows: string, columns: readonly Column[]): Promise<Head> {
  const texts = columns.map(({ ref }) => `cast(${ref} as varchar)`);
  const chunks = await (
    await session.run(`select ${texts.join(', ')} from ${rows} limit ${HEAD_ROWS}`)
  ).fetchAllChunks();
  return ({ ref }) => {
    const index = columns.findIndex((column) => column.ref === ref);
    const values = chunks.flatMap((chunk) => chunk.getColumnValues(index) as (string | null)[]);
    return headSample(values, values.length < HEAD_ROWS);
  };
}

/**
 * One value of every shape that these columns have, from one read of all rows. Values have the same shape when they
 * differ only in digits that say nothing of how to read them. Those that are no number or time share one shape.
 */
export async function surveyColumns(
  session: Session,
  rows: string,
  refs: readonly string[],
): Promise<Map<string, Sample>> {
  const isOverTwelve = (start: string): string => `regexp_matches(value, '^${start}(1[3-9]|[23]\\d)[-/]')`;
  const shape = `case
    when ${matchesSql('value', `${ANY_NUMBER_PATTERN}|${NAN_PATTERN}`)} then
      concat(translate(value, '012345678', '999999999'), regexp_matches(value, '^\\D?0'), case when value ilike '%e%' then right(value, 4) end)
    when ${matchesSql('value', `${anyTimePattern()}|${BOOLEAN_PATTERN}`)} then
      concat(translate(value, '012345678', '999999999'), ${isOverTwelve('')}, ${isOverTwelve('\\d\\d?[-/]')})
    else '' end`;
  const cells = refs.map((ref) => `{ref: '${ref}', value: cast(${ref} as varchar)}`).join(', ');
  const found = await session.query<[string, string, bigint]>(`
    select ref, min(value), count(*) from (
      select ref, ${DUCKDB.trim('value')} as value from (select unnest([${cells}], recursive := true) from ${rows}) where value is not null)
    where value <> '' group by ref, ${shape} order by all`);
  return new Map(
    refs.map((ref) => [
      ref,
      sampleOf(
        found.filter((row) => row[0] === ref).map(([, value, count]) => [value, Number(count)]),
        true,
      ),
    ]),
  );
}

/** What at least half of the values look like. */
export function guessFamily(sample: Sample): Family | 'code' | 'text' {
  const half = Math.max(1, countWhere(sample, () => true) / 2);
  if (countWhere(sample, looksLikeNumber) >= half)
    return countWhere(sample, (value) => /^0\d+$/.test(value)) > 0 ? 'code' : 'number';
  if (countWhere(sample, looksLikeTime) >= half) return 'time';
  return countWhere(sample, looksLikeBoolean) >= half ? 'boolean' : 'text';
}
