import { QUOTIENT_SCALE } from '../../expression/functions/arithmetic.ts';
import { BOOLEAN, DURATION, decimal, FLOAT, MAX_PRECISION, OTHER, TEXT, TIME } from '../../expression/types.ts';
import { decimalReading, integerReading, listReading, type Reading } from '../readings.ts';
import type { WarehouseDialect } from '../warehouse/dialect.ts';
import type { StoredColumn } from '../warehouse/warehouse.ts';
import { realAsDouble } from './floats.ts';

const withoutNaN = (number: string): string => `nullif(${number}, 'NaN')`;
const asText = (value: string): string => `(cast(${value} as text) collate "C")`;

/** As the session's zone is UTC, every kind of time compares and converts as it should, and can use its index. */
const READINGS: Record<string, Reading> = {
  boolean: { type: BOOLEAN, typeName: 'boolean' },
  smallint: integerReading(5),
  integer: integerReading(10),
  bigint: integerReading(19),
  numeric: {
    type: { ...decimal(MAX_PRECISION, QUOTIENT_SCALE), isUnbounded: true },
    typeName: 'decimal',
    read: withoutNaN,
  },
  money: { ...decimalReading(19, 2), select: (money) => `cast(${money} as numeric)` },
  'double precision': { type: FLOAT, typeName: 'float', read: withoutNaN },
  real: { type: FLOAT, typeName: 'float', select: realAsDouble, read: withoutNaN },
  date: { type: TIME, typeName: 'date' },
  timestamp: { type: TIME, typeName: 'timestamp' },
  interval: {
    type: DURATION,
    typeName: 'duration',
    // A month counts as 30 days, so a year as 360, where the engine's is 5¼ days longer.
    read: (span) => `cast((extract(epoch from ${span}) - extract(year from ${span}) * 453600) * 1000000 as bigint)`,
  },
  uuid: { type: TEXT, typeName: 'uuid', select: asText },
  time: { type: TEXT, typeName: 'time', select: asText },
  // Its cast to text would add /32 to a plain address.
  inet: { type: TEXT, typeName: 'text', select: (address) => asText(`abbrev(${address})`) },
  bytea: { type: OTHER, typeName: 'blob', select: (bytes) => `upper(encode(${bytes}, 'hex'))` },
};

export function readingOf({ type, hasPlainCollation }: Omit<StoredColumn, 'name'>, dialect: WarehouseDialect): Reading {
  if (type.endsWith('[]')) {
    // Any array may have several dimensions, or start at another index. It is read as its elements in order.
    const { read = String, ...element } = readingOf({ type: type.slice(0, -2) }, dialect);
    return { ...listReading({ ...element, read }, dialect), isComparedAsText: true };
  }
  const [, precision, scale = 0] = /^numeric\((\d+)(?:,(-?\d+))?\)$/.exec(type) ?? [];
  if (precision) return { ...decimalReading(Number(precision), Number(scale)), read: withoutNaN };
  const bare = /^(timestamp|time|interval)\b/.exec(type)?.[1] ?? type;
  if (Object.hasOwn(READINGS, bare)) return READINGS[bare] as Reading;
  // Any other type is its text. The cast also drops the padding of `character`.
  const isPlain = hasPlainCollation && /^(text|character varying)/.test(type);
  return { type: TEXT, typeName: 'text', select: isPlain ? undefined : asText };
}
