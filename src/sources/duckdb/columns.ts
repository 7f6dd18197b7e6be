import { type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api';
import { quoteName, quoteText } from '../../expression/sql-text.ts';
import { BOOLEAN, DURATION, FLOAT, OTHER, TEXT, TIME } from '../../expression/types.ts';
import type { Column } from '../dataset.ts';
import {
  columnsOf,
  decimalReading,
  firstFaithful,
  integerReading as integer,
  listReading,
  type Reading,
  recordReading,
} from '../readings.ts';
import { DUCKDB } from './dialect.ts';

const cast =
  (type: string) =>
  (value: string): string =>
    `cast(${value} as ${type})`;
const timestamp: Reading = { type: TIME, typeName: 'timestamp', read: cast('timestamp') };
const printable = (typeName: string): Reading => ({ type: TEXT, typeName, read: cast('varchar') });

/** Through its digits, so that a stored 0.1 is 0.1 and not 0.10000000149. The engine prints 9e9 as 8999999488. */
function floatAsDouble(float: string): string {
  const own = `cast(${float} as varchar)`;
  const rounded = [5, 6, 7, 8].map((places) => `printf('%.${places}e', ${float})`);
  const shortest = firstFaithful(rounded, (digits) => `cast(${digits} as float) = ${float}`);
  return `cast(case when abs(${float}) between 1e7 and 1e20 then ${shortest} when not isnan(${float}) then ${own} end as double)`;
}

/** The engine's cast rounds, which could carry a time into the next day. */
function withoutNanoseconds(time: string): string {
  const nanos = `epoch_ns(${time})`;
  const micros = `${nanos} // 1000 - cast(${nanos} % 1000 < 0 as integer)`;
  return `case when isfinite(${time}) then make_timestamp(${micros}) else cast(${time} as timestamp) end`;
}

const SCALARS: Partial<Record<Id, Reading>> = {
  [Id.BOOLEAN]: { type: BOOLEAN, typeName: 'boolean' },
  [Id.TINYINT]: integer(3),
  [Id.UTINYINT]: integer(3),
  [Id.SMALLINT]: integer(5),
  [Id.USMALLINT]: integer(5),
  [Id.INTEGER]: integer(10),
  [Id.UINTEGER]: integer(10),
  [Id.BIGINT]: integer(19),
  [Id.UBIGINT]: integer(20),
  [Id.HUGEINT]: { ...integer(38), read: cast('decimal(38, 0)') },
  [Id.UHUGEINT]: { ...integer(38), read: cast('decimal(38, 0)') },
  [Id.DOUBLE]: { type: FLOAT, typeName: 'float', read: (value) => DUCKDB.withoutNaN(value) },
  [Id.FLOAT]: { type: FLOAT, typeName: 'float', read: floatAsDouble },
  [Id.ENUM]: printable('text'),
  [Id.UUID]: printable('uuid'),
  [Id.TIME]: printable('time'),
  [Id.DATE]: { ...timestamp, typeName: 'date' },
  [Id.TIMESTAMP]: { type: TIME, typeName: 'timestamp' },
  [Id.TIMESTAMP_S]: timestamp,
  [Id.TIMESTAMP_MS]: timestamp,
  [Id.TIMESTAMP_NS]: { ...timestamp, read: withoutNanoseconds },
  // Exact, as the session's zone is UTC, and many times faster than the cast.
  [Id.TIMESTAMP_TZ]: {
    ...timestamp,
    read: (value) =>
      `case when isfinite(${value}) then make_timestamp(epoch_us(${value})) else cast(${value} as timestamp) end`,
  },
  [Id.INTERVAL]: { type: DURATION, typeName: 'duration', read: (value) => `epoch_us(${value})` },
};

function readingOf(stored: DuckDBType, mayHaveCollations: boolean): Reading {
  if (stored.typeId === Id.DECIMAL) return decimalReading(stored.width, stored.scale);
  if (stored.typeId === Id.LIST || stored.typeId === Id.ARRAY)
    return listReading(readingOf(stored.valueType, false), DUCKDB);
  if (stored.typeId === Id.STRUCT) {
    const members = stored.entryNames.map((name) => ({
      name,
      of: (record: string): string => `struct_extract(${record}, ${quoteText(name)})`,
      reading: readingOf(stored.typeForEntry(name), mayHaveCollations),
    }));
    return recordReading(
      members,
      (values) => `struct_pack(${members.map(({ name }, i) => `${quoteName(name)} := ${values[i]}`).join(', ')})`,
    );
  }
  if (stored.alias === 'JSON') return printable('text');
  if (stored.typeId === Id.VARCHAR)
    return {
      type: TEXT,
      typeName: 'text',
      select: mayHaveCollations ? (text) => `${text} collate "binary"` : undefined,
    };
  return SCALARS[stored.typeId] ?? { type: OTHER, typeName: (Id[stored.typeId] ?? 'other').toLowerCase() };
}

/** The columns of a typed relation named `stored_rows`, and the select list that gives them their refs. */
export function typedColumns(
  stored: readonly { name: string; type: DuckDBType }[],
  { mayHaveCollations }: { mayHaveCollations: boolean },
): { columns: Column[]; selectList: string } {
  return columnsOf(
    stored.map(({ name, type }) => ({ name, reading: readingOf(type, mayHaveCollations) })),
    DUCKDB,
  );
}
