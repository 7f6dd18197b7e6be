import { type Bin, rowsIn, type Spread } from '../facts.ts';
import { isFew } from './proposal.ts';

/** Where a column's values lie once the wild ones are set aside. */
export interface Bulk {
  readonly low: number;
  readonly high: number;
  /** Whether the values thin out so slowly that the next may be far beyond any seen. */
  readonly hasLongLowTail: boolean;
  readonly hasLongHighTail: boolean;
}

/** A value is wild when it is this many times further from the median than the value before it. */
const GAP = 10;
const GAP_IN_LONG_TAIL = 100;
/** A tail is long when it reaches this many times further than the quartile on its side. */
const LONG_TAIL = 10;

export const isSentinel = (value: number): boolean => /^(-9{2,}|9{3,})(\.9+)?$/.test(String(value));

export function bulkOf({ bands, quartiles: [lower, median, upper] }: Spread): Bulk {
  const total = rowsIn(bands);
  const above = bands.filter(({ from }) => from > median);
  const below = bands.filter(({ to }) => to < median).map(({ from, to, rows }) => ({ from: to, to: from, rows }));
  // Where most values are the same, their size is the only measure of what is far.
  const width = upper - lower || Math.abs(median);
  const low = walkOut(below.reverse(), median, width, total);
  const high = walkOut(above, median, width, total);
  return { low: low.end, high: high.end, hasLongLowTail: low.isLong, hasLongHighTail: high.isLong };
}

/** Each band runs away from the median. */
function walkOut(
  bands: readonly Bin<number>[],
  median: number,
  width: number,
  total: number,
): { end: number; isLong: boolean } {
  let end = median;
  const isLong = (): boolean => Math.abs(end - median) > LONG_TAIL * width;
  for (const [i, { from, to }] of bands.entries()) {
    const reach = Math.max(Math.abs(end - median), width) || Infinity;
    const leap = Math.abs(from - median) / reach;
    const isMarker = from === to && isSentinel(from) && i === bands.length - 1 && leap > 3;
    if (isMarker || (leap > (isLong() ? GAP_IN_LONG_TAIL : GAP) && isFew(rowsIn(bands.slice(i)), total))) break;
    end = to;
  }
  return { end, isLong: isLong() };
}
