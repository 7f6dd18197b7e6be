import { quoteName } from '../../../expression/sql-text.ts';
import { type ColumnFacts, holdsTimes, rowsIn, type Spread } from '../facts.ts';
import { type Bulk, bulkOf, isSentinel } from './bulk.ts';
import { isNamedAs, wordsOf } from './names.ts';
import { FEWEST_TO_GENERALISE, isFew, type Proposal } from './proposal.ts';
import { roundDown, roundUp } from './rounding.ts';

interface Limits {
  min?: number;
  max?: number;
}

const UNIX_TIME_IN_2001 = 1e9;

/** Scales that a name implies. One applies only where the bulk of the values bears it out. */
const SCALES: [name: RegExp, min: number, max: number][] = [
  [/(^| )lat(itude)?$/, -90, 90],
  [/(^| )(lon|lng|long|longitude)$/, -180, 180],
  [/^month$/, 1, 12],
  [/^quarter$/, 1, 4],
  [/^day$/, 1, 31],
  [/^hour$/, 0, 23],
  [/^minute$/, 0, 59],
  [/(^| )(probability|share|fraction|rate|ratio)$/, 0, 1],
  [/(^| )(percent|percentage|pct|humid|humidity)( |$)|%/, 0, 100],
  [/^age$/, 0, 120],
  [/(^| )(rating|stars)$/, 0, 5],
  [/(^| )rating$/, 0, 10],
  [/(^| )rating$/, 0, 100],
];

export function draftRange(column: ColumnFacts, now: Date): Proposal[] {
  const { name, clues } = column;
  const { spread } = clues;
  if (!spread) return [];
  const bulk = bulkOf(spread);
  const isAmple = rowsIn(spread.bands) >= FEWEST_TO_GENERALISE;
  if (holdsTimes(column)) return isAmple ? timeRange(column, spread, bulk, now) : [];

  if (isAmple && bulk.low === 0 && bulk.high === 1 && spread.uneven === 0 && !isNamedAs('count', column))
    return [{ kind: 'in', options: { column: name, values: [0, 1] } }];
  const limits = numberLimits(column, spread, bulk, isAmple);
  if (limits.min === undefined && limits.max === undefined) return [];
  const tail = isAmple && limits.max === undefined && bulk.hasLongHighTail ? ', with a long tail' : '';
  return [{ kind: 'between', options: { column: name, ...limits }, evidence: `${seen(column)}${tail}` }];
}

function seen({ min, max }: ColumnFacts): string {
  const brief = (value: unknown): unknown =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(7)) : value;
  return `seen ${brief(min)} to ${brief(max)}`;
}

function numberLimits(column: ColumnFacts, spread: Spread, bulk: Bulk, isAmple: boolean): Limits {
  const isUnsigned = isMeantUnsigned(column, spread, bulk);
  if (isNamedAs('identifier', column)) return isUnsigned && spread.negative > 0 ? { min: 0 } : {};
  const [low, high] = [isUnsigned ? Math.max(0, bulk.low) : bulk.low, bulk.high];
  const scale = SCALES.find(([name, min, max]) => name.test(wordsOf(column.name)) && low >= min && high <= max);
  if (scale) return { min: scale[1], max: scale[2] };
  if (!isAmple) return isUnsigned && (isNamedAs('money', column) || isNamedAs('count', column)) ? { min: 0 } : {};

  const span = high - low || Math.abs(high);
  if (span === 0 || Math.max(-low, high) > Number.MAX_SAFE_INTEGER / 10) return isUnsigned ? { min: 0 } : {};
  const isUnixTime = low >= UNIX_TIME_IN_2001 && /time/i.test(column.name);
  if (isUnixTime || (isNamedAs('growing', column) && low > 0)) {
    const room = Math.max((high - low) / 2, 10, low > 9999 ? low / 10 : 0);
    return { min: Math.max(0, roundDown(low - room, room)) };
  }
  // Amounts and counts spread upwards in proportion to their size.
  const room = isUnsigned ? Math.max(span, high / 2) : span / 2;
  const [least, most] = [spread.bands[0]?.from ?? low, spread.bands.at(-1)?.to ?? high];
  const longRoom = (end: number): number => 10 * Math.abs(end - spread.quartiles[1]);
  const [roomBelow, roomAbove] = [
    bulk.hasLongLowTail ? longRoom(low) : room,
    bulk.hasLongHighTail ? longRoom(high) : room,
  ];
  // A long tail gets a limit only to keep out what is wild already.
  // Where values may be negative but none was seen, nothing says how far they could go.
  const min = (bulk.hasLongLowTail && least === low) || least >= 0 ? undefined : roundDown(low - roomBelow, roomBelow);
  const max = bulk.hasLongHighTail && most === high ? undefined : roundUp(high + roomAbove, roomAbove);
  const isMarkerInside = most > high && isSentinel(most) && max !== undefined && max >= most;
  return { min: isUnsigned ? 0 : min, max: isMarkerInside ? roundDown((high + most) / 2, (most - high) / 2) : max };
}

/** Whether negative values, if there are any, are faults rather than the low end of the scale. */
function isMeantUnsigned(column: ColumnFacts, { negative, bands, quartiles }: Spread, bulk: Bulk): boolean {
  if (isNamedAs('signed', column)) return false;
  if (bulk.low >= 0) return true;
  const lowest = column.clues.values.find(({ value }) => Number(value) === column.min);
  if (lowest?.rows === negative && isSentinel(Number(column.min))) return true;
  const isQuantity = (['money', 'count', 'age', 'identifier'] as const).some((role) => isNamedAs(role, column));
  if (!isFew(isQuantity ? Math.ceil(negative / 2) : negative, rowsIn(bands))) return false;
  return isQuantity || -bulk.low > 2 * (quartiles[2] - quartiles[0]);
}

function timeRange(column: ColumnFacts, { bands }: Spread, { low, high }: Bulk, now: Date): Proposal[] {
  const yearOf = (seconds: number): number => new Date(seconds * 1000).getUTCFullYear();
  const years = yearOf(high) - yearOf(low);
  const year = years < 10 ? yearOf(low) - 1 : roundDown(yearOf(low) - years / 4, 10);
  if (!(year >= 1000 && year <= 9999)) return [];
  const floor = { kind: 'between', options: { column: column.name, min: `${year}-01-01` }, evidence: seen(column) };
  const present = now.getTime() / 1000;
  if (high > present || (bands.at(-1)?.to ?? high) <= present) return [floor];
  const options = { name: `not_future(${column.name})`, formula: `${quoteName(column.name)} <= now()` };
  return [floor, { kind: 'expect', options, evidence: 'nearly all are in the past' }];
}
