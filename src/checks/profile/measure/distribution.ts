import Big from 'big.js';
import { DUCKDB } from '../../../sources/duckdb/dialect.ts';
import type { Session } from '../../../sources/duckdb/session.ts';
import { type Reported, reportNumber } from '../../../sources/reported.ts';
import type { Bin, ColumnProfile, Spread } from '../facts.ts';
import { LARGEST_SQUARED, positionSql } from './aggregates.ts';
import type { Figures } from './figures.ts';
import type { Tally } from './snapshot.ts';
import { positionOf } from './tally.ts';

/** The figures of a column of numbers or times. */

type Distribution = Pick<ColumnProfile, 'min' | 'max' | 'mean' | 'stddev' | 'quartiles' | 'histogram'>;

const BINS = 16;
const SIGNIFICANT_DIGITS = 12;

const rounded = (value: number): number => Number(value.toPrecision(SIGNIFICANT_DIGITS));

export async function describeDistribution(
  session: Session,
  tally: Tally,
): Promise<{ distribution: Distribution; spread?: Spread; isDates: boolean }> {
  const { type, quartiles, figures } = tally;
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
  const { binned, bands } = await groupPositions(session, tally, { low, width, count, median });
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
  const hasMoments = !isTime && Math.max(-low, high) < LARGEST_SQUARED;
  return {
    distribution: { ...ends, ...(hasMoments && moments(figures, median)), quartiles: quartiles.map(show), histogram },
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
  { some, type }: Tally,
  { low, width, count, median }: Record<'low' | 'width' | 'count' | 'median', number>,
): Promise<{ binned: Map<number, number>; bands: Bin<number>[] }> {
  const from = (origin: number): string => `(x - cast('${origin}' as double))`;
  const groups = await session.query<[number | null, number, number, number]>(`
    select bin, min(x), max(x), cast(sum(n) as double) from (
      select x, n, least(floor(${from(low)} / cast('${width}' as double)), ${count - 1}) as bin, sign(${from(median)}) as side,
        floor(log2(nullif(abs(${from(median)}), 0))) as band
      from (select ${positionSql('v', type, DUCKDB)} as x, n from ${some}) where x is not null)
    group by grouping sets ((bin), (side, band)) order by 2`);
  return {
    binned: new Map(groups.flatMap(([bin, , , rows]) => (bin === null ? [] : [[bin, rows]]))),
    bands: groups.flatMap(([bin, start, to, rows]) => (bin === null ? { from: start, to, rows } : [])),
  };
}
