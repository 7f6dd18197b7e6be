import { BOOLEAN, FLOAT, OTHER, TEXT, TIME } from '../../expression/types.ts';
import type { ColumnType } from '../dataset.ts';
import { decimalReading, integerReading, type Reading } from '../readings.ts';
import type { WarehouseDialect } from '../warehouse/dialect.ts';
import type { StoredColumn } from '../warehouse/warehouse.ts';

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
const withoutZeroDate = (time: string): string => `case when month(${time}) > 0 and day(${time}) > 0 then ${time} end`;

export function readingOf(
  { type }: StoredColumn,
  declared: ColumnType | undefined,
  dialect: WarehouseDialect,
): Reading {
  const [, name = '', size, scale = 0] = /^(\w+)(?:\((\d+)(?:,(\d+))?\))?/.exec(type) ?? [];
  const asText = (value: string): string => dialect.cast(value, TEXT);

  if (Object.hasOwn(INTEGER_DIGITS, name)) {
    // Adding drops the zeros of `zerofill`, and makes a number of bits and years.
    const select = /bit|year|zerofill/.test(type) ? (value: string): string => `(${value} + 0)` : undefined;
    const isTruth = declared ? declared === 'boolean' : /^(tinyint|bit)\(1\)/.test(type);
    return isTruth
      ? { type: BOOLEAN, typeName: 'boolean', select, read: (value) => `${value} <> 0`, isComparedAsText: true }
      : { ...integerReading(INTEGER_DIGITS[name] as number), select };
  }
  if (name === 'decimal') return decimalReading(Number(size ?? 10), Number(scale));
  if (name === 'double') return { type: FLOAT, typeName: 'float' };
  // Through its digits, so that a stored 0.1 is 0.1 and not 0.10000000149.
  if (name === 'float') return { type: FLOAT, typeName: 'float', read: (float) => dialect.cast(asText(float), FLOAT) };
  if (/^(date|datetime|timestamp)$/.test(name))
    return { type: TIME, typeName: name === 'date' ? 'date' : 'timestamp', read: withoutZeroDate };
  if (/binary|blob|geom|point|linestring|polygon|vector/.test(name))
    return { type: OTHER, typeName: 'blob', select: (bytes) => asText(`hex(${bytes})`) };
  return { type: TEXT, typeName: name === 'time' || name === 'uuid' ? name : 'text', select: asText };
}
