import Big from 'big.js';
import type { Type } from '../../../expression/types.ts';
import { DUCKDB } from '../../../sources/duckdb/dialect.ts';
import type { Session } from '../../../sources/duckdb/session.ts';
import { type Reported, reportNumber } from '../../../sources/reported.ts';
import type { Bin, ColumnProfile, Spread } from '../facts.ts';
import { queryFigures } from './figures.ts';
import type { Tally } from './tally.ts';

/** The figures of a column of numbers or times. */

type Figures = Partial<Record<string, string>>;
type Distribution = Pick<ColumnProfile, 'min' | 'max' | 'mean' | 'stddev' | 'quartiles' | 'histogram'>;

const BINS = 16;
/** Leaves a sum twelve digits to grow in. */
const WIDEST_SUMMED = 26;
const SIGNIFICANT_DIGITS = 12;

const rounded = (value: number): number => Number(value.toPrecision(SIGNIFICANT_DIGITS));
const printed = (value: string, type: Type): string =>
  DUCKDB.print({ ref: value, type, typeName: type.kind === 'time' ? 'timestamp' : 'number' });

/** The value as a double; null if it is infinite. */
function positionSql({ kind }: Type): string {
  if (kind === 'decimal') return 'cast(v as double)';
  return `(case when isfinite(v) then ${kind === 'time' ? 'epoch(v)' : 'v'} end)`;
}

/** Each is a value of the column. They come first, as the other figures are taken around the median. */
export async function measureQuartiles(session: Session, { some }: Tally, type: Type): Promise<string[]> {
  const quartiles = [1, 2, 3].map((i) => [i, printed(`min(case when upto * 4 >= total * ${i} then v end)`, type)]);
  const ranked = `(select v, sum(n) over (order by v rows unbounded preceding) as upto, sum(n) over () as total
    from ${some} where ${positionSql(type)} is not null)`;
  return Object.values(await queryFigures(session, Object.fromEntries(quartiles), ranked)).flatMap((q) => q ?? []);
}

function positionOf(text: string | undefined, { kind }: Type): number {
  return (kind === 'time' ? Date.parse(text ?? '') / 1000 : Number(text)) || 0;
}

/** Aggregates over a tally, for `describeDistribution`. */
export function distributionAggregates(type: Type, quartiles: readonly string[]): Record<string, string> {
  const x = positionSql(type);
  const rowsWhere = (condition: string): string => `sum(case when ${condition} then n else 0 end)`;
  const ends = { min: printed('min(v)', type), max: printed('max(v)', type), low: `min(${x})`, high: `max(${x})` };
  if (type.kind === 'time')
    return {
      ...ends,
      uneven: rowsWhere('epoch_us(v) % 3600000000 <> 0'),
      timed: rowsWhere('epoch_us(v) % 86400000000 <> 0'),
    };
  const offset = `(${x} - cast('${positionOf(quartiles[1], type)}' as double))`;
  const isSummable = type.kind === 'decimal' && type.digits + type.scale <= WIDEST_SUMMED;
  return {
    ...ends,
    uneven: rowsWhere('v <> floor(v)'),
    negative: rowsWhere('v < 0'),
    finite: rowsWhere(`${x} is not null`),
    offsets: `sum(${offset} * n)`,
    squares: `sum(${offset} * ${offset} * n)`,
    ...(isSummable && {
      sum: `sum(${type.scale === 0 ? 'cast(v as hugeint)' : `cast(v as decimal(38, ${type.scale}))`} * n)`,
    }),
  };
}

export async function describeDistribution(
  session: Session,
  tally: Tally,
  type: Type,
  quartiles: readonly string[],
  figures: Figures,
): Promise<{ distribution: Distribution; spread?: Spread; isDates: boolean }> {
  const isTime = type.kind === 'time';
  const isDates = figures.timed === '0';
  const show = (text: string): number | string =>
    isTime ? (isDates ? text.replace(/T.*/, '') : text) : reportNumber(text);
  const ends: Record<string, Reported> =
    figures.min && figures.max ? { min: show(figures.min), max: show(figures.max) } : {};
  const [low, high] = [Number(figures.low), Number(figures.high)];
  if (quartiles.length === 0 || !Number.isFinite(high - low)) return { distribution: ends, isDates };

  const [lower = 0, median = 0, upper = 0] = quartiles.map((text) => positionOf(text, type));
  const isWhole = !isTime && figures.uneven === '0';
  const width = (isWhole ? Math.ceil((high - low + 1) / BINS) : (high - low) / BINS) || 1;
  const count = Math.min(BINS, Math.floor((high - low) / width) + 1);
  const { binned, bands } = await groupPositions(session, tally, type, { low, width, count, median });
  const edge = (position: number): number | string =>
    isTime
      ? show(new Date(Math.round(position) * 1000).toJSON()?.replace('.000', '') ?? '')
      : isWhole
        ? position
        : rounded(position);
  const histogram = Array.from({ length: count }, (_, i) => ({
    from: edge(low + i * width),
    to: edge(Math.min(high, low + (i + 1) * width - (isWhole ? 1 : 0))),
    rows: binned.get(i) ?? 0,
  }));
  // A sample may have missed the extremes.
  if (low < (bands[0]?.from ?? low)) bands.unshift({ from: low, to: low, rows: 1 });
  if (high > (bands.at(-1)?.to ?? high)) bands.push({ from: high, to: high, rows: 1 });
  return {
    distribution: { ...ends, ...(!isTime && moments(figures, median)), quartiles: quartiles.map(show), histogram },
    spread: {
      quartiles: [lower, median, upper],
      bands,
      negative: Number(figures.negative ?? 0),
      uneven: Number(figures.uneven),
    },
    isDates,
  };
}

function moments({ finite, offsets, squares, sum }: Figures, median: number): Distribution {
  const [count, shift] = [Number(finite), Number(offsets) / Number(finite)];
  const stddev = Math.sqrt(Math.max(0, Number(squares) - count * shift * shift) / (count - 1));
  const exact = sum === undefined ? undefined : new Big(sum).div(count);
  const mean = exact ? reportNumber(exact.prec(Math.max(SIGNIFICANT_DIGITS, exact.e + 3))) : rounded(median + shift);
  return {
    ...((exact || Number.isFinite(mean)) && { mean }),
    ...(Number.isFinite(stddev) && { stddev: rounded(stddev) }),
  };
}

async function groupPositions(
  session: Session,
  { some }: Tally,
  type: Type,
  { low, width, count, median }: Record<'low' | 'width' | 'count' | 'median', number>,
): Promise<{ binned: Map<number, number>; bands: Bin<number>[] }> {
  const from = (origin: number): string => `(x - cast('${origin}' as double))`;
  const groups = await session.query<[number | null, number, number, number]>(`
    select bin, min(x), max(x), cast(sum(n) as double) from (
      select x, n, least(floor(${from(low)} / cast('${width}' as double)), ${count - 1}) as bin, sign(${from(median)}) as side,
        floor(log2(nullif(abs(${from(median)}), 0))) as band
      from (select ${positionSql(type)} as x, n from ${some}) where x is not null)
    group by grouping sets ((bin), (side, band)) order by 2`);
  return {
    binned: new Map(groups.flatMap(([bin, , , rows]) => (bin === null ? [] : [[bin, rows]]))),
    bands: groups.flatMap(([bin, start, to, rows]) => (bin === null ? { from: start, to, rows } : [])),
  };
}
