import { withoutTrailingZeros } from '../../expression/functions/conversions.ts';
import { BOOLEAN, FLOAT, OTHER, TEXT, TIME } from '../../expression/types.ts';
import type { ColumnType } from '../dataset.ts';
import { decimalReading, integerReading, type Reading } from '../readings.ts';
import type { WarehouseDialect } from '../warehouse/dialect.ts';
import type { StoredColumn } from '../warehouse/warehouse.ts';
import { singleAsDouble } from './floats.ts';

const INTEGER_DIGITS: Record<string, number> = {
  tinyint: 3,
  smallint: 5,
  mediumint: 8,
  int: 10,
  bigint: 20,
  year: 4,
  bit: 20,
};

/** A date with a zero in it is the engine's spelling of none. */
const withoutZeroDate = (time: string): string =>
  `case when year(${time}) * month(${time}) * day(${time}) > 0 then ${time} end`;

export function readingOf(
  { type }: StoredColumn,
  declared: ColumnType | undefined,
  dialect: WarehouseDialect,
): Reading {
  const [, name = '', size, scale = 0] = /^(\w+)(?:\((\d+)(?:,(\d+))?\))?/.exec(type) ?? [];
  const asText = (value: string): string => dialect.cast(value, TEXT);
  // Adding drops the zeros of `zerofill`, and makes a number of bits and years.
  const asNumber = /^bit|^year|zerofill$/.test(type) ? (value: string): string => `(${value} + 0)` : undefined;

  if (Object.hasOwn(INTEGER_DIGITS, name)) {
    const isTruth = declared ? declared === 'boolean' : /^(tinyint|bit)\(1\)/.test(type);
    return isTruth
      ? {
          type: BOOLEAN,
          typeName: 'boolean',
          select: asNumber,
          read: (value) => `${value} <> 0`,
          isComparedAsText: true,
          isStoredAsInteger: true,
        }
      : { ...integerReading(INTEGER_DIGITS[name] as number), select: asNumber };
  }
  if (name === 'decimal') return { ...decimalReading(Number(size ?? 10), Number(scale)), select: asNumber };
  if (name === 'float') return { type: FLOAT, typeName: 'float', select: singleAsDouble };
  // With a fixed number of places, it would be compared only to those.
  if (name === 'double')
    return { type: FLOAT, typeName: 'float', select: size ? (double) => dialect.cast(double, FLOAT) : asNumber };
  if (name === 'time' && Number(size) > 0)
    return { type: TEXT, typeName: name, select: (time) => withoutTrailingZeros(asText(time)) };
  if (/^(date|datetime|timestamp)$/.test(name))
    return { type: TIME, typeName: name === 'date' ? 'date' : 'timestamp', read: withoutZeroDate };
  if (/binary|blob|geom|point|linestring|polygon|vector/.test(name))
    return { type: OTHER, typeName: 'blob', select: (bytes) => asText(`hex(${bytes})`) };
  return { type: TEXT, typeName: name === 'time' || name === 'uuid' ? name : 'text', select: asText };
}
