import { BOOLEAN, FLOAT, OTHER, TEXT, TIME } from '../../expression/types.ts';
import { decimalReading, integerReading, type Reading } from '../readings.ts';
import type { WarehouseDialect } from '../warehouse/dialect.ts';

const INTEGER_DIGITS: Record<string, number> = { tinyint: 3, smallint: 5, integer: 10, bigint: 19 };

export function readingOf(type: string, dialect: WarehouseDialect): Reading {
  const [, name = '', size, scale = 0] = /^(\w+)(?:\((\d+)(?:, ?(\d+))?\))?/.exec(type) ?? [];
  const asText = (value: string): string => dialect.cast(value, TEXT);
  if (Object.hasOwn(INTEGER_DIGITS, name)) return integerReading(INTEGER_DIGITS[name] as number);
  switch (name) {
    case 'boolean':
      return { type: BOOLEAN, typeName: 'boolean' };
    case 'decimal':
      return decimalReading(Number(size), Number(scale));
    case 'double':
      return { type: FLOAT, typeName: 'float', read: (float) => dialect.withoutNaN(float) };
    case 'real':
      // Through its digits, so that a stored 0.1 is 0.1 and not 0.10000000149.
      return { type: FLOAT, typeName: 'float', read: (real) => dialect.withoutNaN(dialect.cast(asText(real), FLOAT)) };
    case 'date':
      return { type: TIME, typeName: 'date' };
    case 'timestamp':
      return {
        type: TIME,
        typeName: 'timestamp',
        select: type.endsWith('with time zone')
          ? (time) => dialect.cast(`${time} at time zone 'UTC'`, TIME)
          : undefined,
      };
    case 'varchar':
      return { type: TEXT, typeName: 'text' };
    case 'char':
      return { type: TEXT, typeName: 'text', select: (text) => `trim(trailing ' ' from ${asText(text)})` };
    case 'varbinary':
      return { type: OTHER, typeName: 'blob', select: (bytes) => `to_hex(${bytes})` };
    case 'json':
    case 'map':
    case 'array':
    case 'row':
      return { type: TEXT, typeName: 'text', select: (value) => `json_format(cast(${value} as json))` };
    default:
      return { type: TEXT, typeName: name, select: asText };
  }
}
