import { type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api';
import { quoteName, quoteText, withoutNaN } from '../../expression/sql-text.ts';
import { BOOLEAN, DURATION, decimal, FLOAT, OTHER, TEXT, TIME, type Type } from '../../expression/types.ts';
import type { Column } from '../dataset.ts';

/** A stored type in the expression language's terms. */
interface Reading {
  type: Type;
  typeName: string;
  read?: (value: string) => string;
}

const cast =
  (type: string) =>
  (value: string): string =>
    `cast(${value} as ${type})`;
const integer = (digits: number): Reading => ({ type: decimal(digits, 0), typeName: 'integer' });
const timestamp: Reading = { type: TIME, typeName: 'timestamp', read: cast('timestamp') };
const printable = (typeName: string): Reading => ({ type: TEXT, typeName, read: cast('varchar') });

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
  [Id.DOUBLE]: { type: FLOAT, typeName: 'float', read: withoutNaN },
  // Through its digits, so that a stored 0.1 is 0.1 and not 0.10000000149.
  [Id.FLOAT]: {
    type: FLOAT,
    typeName: 'float',
    read: (value) => `case when not isnan(${value}) then cast(cast(${value} as varchar) as double) end`,
  },
  [Id.VARCHAR]: { type: TEXT, typeName: 'text' },
  [Id.ENUM]: printable('text'),
  [Id.UUID]: printable('uuid'),
  [Id.TIME]: printable('time'),
  [Id.DATE]: { ...timestamp, typeName: 'date' },
  [Id.TIMESTAMP]: { type: TIME, typeName: 'timestamp' },
  [Id.TIMESTAMP_S]: timestamp,
  [Id.TIMESTAMP_MS]: timestamp,
  [Id.TIMESTAMP_NS]: timestamp,
  // Exact, as the session's zone is UTC, and many times faster than the cast.
  [Id.TIMESTAMP_TZ]: {
    ...timestamp,
    read: (value) =>
      `case when isfinite(${value}) then make_timestamp(epoch_us(${value})) else cast(${value} as timestamp) end`,
  },
  [Id.INTERVAL]: { type: DURATION, typeName: 'duration', read: (value) => `epoch_us(${value})` },
};

function readingOf(stored: DuckDBType, depth = 0): Reading {
  if (stored.typeId === Id.DECIMAL)
    return { type: decimal(stored.width - stored.scale, stored.scale), typeName: 'decimal' };
  if (stored.typeId === Id.LIST || stored.typeId === Id.ARRAY) {
    const { type, read } = readingOf(stored.valueType, depth + 1);
    const item = `item_${depth}`;
    return {
      type: { kind: 'list', element: type },
      typeName: 'list',
      read: read && ((list) => `list_transform(${list}, lambda ${item}: ${read(item)})`),
    };
  }
  if (stored.typeId === Id.STRUCT) {
    const members = stored.entryNames.map((name) => ({ name, ...readingOf(stored.typeForEntry(name), depth) }));
    const packed = (record: string): string =>
      members.map(({ name, read = String }) => `${quoteName(name)} := ${read(memberSql(record, name))}`).join(', ');
    return {
      type: { kind: 'record', members: new Map(members.map(({ name, type }) => [name, type])) },
      typeName: 'record',
      read: members.some(({ read }) => read)
        ? (record) => `case when ${record} is not null then struct_pack(${packed(record)}) end`
        : undefined,
    };
  }
  if (stored.alias === 'JSON') return printable('text');
  return SCALARS[stored.typeId] ?? { type: OTHER, typeName: (Id[stored.typeId] ?? 'other').toLowerCase() };
}

const memberSql = (record: string, name: string): string => `struct_extract(${record}, ${quoteText(name)})`;

function typedColumn(name: string, ref: string, stored: DuckDBType): Column {
  const { type, typeName, read } = readingOf(stored);
  return { name, ref, type, typeName, read: read?.(ref) };
}

/**
 * The columns of a typed relation, and the select list that gives them their refs. A struct's members become columns
 * with dotted names.
 */
export function typedColumns(
  stored: readonly { name: string; type: DuckDBType }[],
  { mayHaveCollations }: { mayHaveCollations: boolean },
): { columns: Column[]; selectList: string } {
  const columns: Column[] = [];
  const selected: string[] = [];
  const add = (name: string, sql: string, type: DuckDBType): void => {
    const ref = `c${columns.length}`;
    const isCollated = mayHaveCollations && type.typeId === Id.VARCHAR && type.alias === undefined;
    columns.push({ ...typedColumn(name, ref, type), isHidden: type.typeId === Id.STRUCT });
    selected.push(`${sql}${isCollated ? ' collate "binary"' : ''} as ${ref}`);
    if (type.typeId !== Id.STRUCT) return;
    for (const member of type.entryNames) add(`${name}.${member}`, memberSql(sql, member), type.typeForEntry(member));
  };
  for (const { name, type } of stored) add(name, `stored.${quoteName(name)}`, type);
  return { columns, selectList: selected.join(', ') };
}
