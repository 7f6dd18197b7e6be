import { DAY } from '../../expression/time.ts';
import { BOOLEAN, DURATION, FLOAT, OTHER, TEXT, TIME } from '../../expression/types.ts';
import { decimalReading, integerReading, listReading, type Reading, recordReading } from '../readings.ts';
import type { WarehouseDialect } from '../warehouse/dialect.ts';
import { realAsDouble } from './floats.ts';
import { jsonMember, jsonString } from './json.ts';

const INTEGER_DIGITS: Record<string, number> = { tinyint: 3, smallint: 5, integer: 10, bigint: 19 };
const MICROSECOND_PLACES = 6;

const asText = (value: string): string => `cast(${value} as varchar)`;
const textBy = (select: Reading['select'], typeName = 'text'): Reading => ({ type: TEXT, typeName, select });

/** A time of any kind in UTC, with twelve places. A cast alone would keep the clock of a time's own zone. */
export const finestDigits = (time: string): string => asText(`cast(${time} at time zone 'UTC' as timestamp(12))`);

export function readingOf(type: string, dialect: WarehouseDialect): Reading {
  const [, name = '', inside = ''] = /^(\w+)(?:\((.*)\))?/s.exec(type) ?? [];
  if (Object.hasOwn(INTEGER_DIGITS, name)) return integerReading(INTEGER_DIGITS[name] as number);
  const parts = partsOf(inside);
  const withoutNaN = (float: string): string => dialect.withoutNaN(float);
  switch (name.toLowerCase()) {
    case 'boolean':
      return { type: BOOLEAN, typeName: 'boolean' };
    case 'decimal':
      return decimalReading(Number(parts[0]), Number(parts[1] ?? 0));
    case 'double':
      return { type: FLOAT, typeName: 'float', read: withoutNaN };
    case 'real':
      return { type: FLOAT, typeName: 'float', select: realAsDouble, read: withoutNaN };
    case 'date':
      return { type: TIME, typeName: 'date' };
    case 'timestamp':
      return timestampReading(Number(inside), type.endsWith('with time zone'), dialect);
    case 'interval':
      return { type: DURATION, typeName: 'duration', read: /month/i.test(type) ? monthsAsMicros : daysAsMicros };
    case 'time':
      return textBy((time) => `regexp_replace(${asText(time)}, '(\\.\\d*[1-9])0*|\\.0+', '$1')`, 'time');
    case 'varchar':
      return textBy(undefined);
    case 'char':
      return textBy((text) => `trim(trailing ' ' from ${asText(text)})`);
    case 'json':
      return textBy((json) => `json_format(${json})`);
    case 'geometry':
      return textBy((shape) => `st_astext(${shape})`, 'geometry');
    case 'sphericalgeography':
      return textBy((shape) => `st_astext(to_geometry(${shape}))`, 'geometry');
    case 'varbinary':
    case 'hyperloglog':
    case 'p4hyperloglog':
    case 'qdigest':
    case 'tdigest':
    case 'setdigest':
      return { type: OTHER, typeName: 'blob', select: (bytes) => `to_hex(cast(${bytes} as varbinary))` };
    case 'array':
      return arrayReading(readingOf(inside, dialect), dialect);
    case 'row':
      return rowReading(parts, dialect);
    case 'map':
      return mapReading(parts.map((part) => readingOf(part, dialect)) as [Reading, Reading]);
    default:
      return textBy(asText, name);
  }
}

/** Splits at the commas that are outside brackets and quotes. */
function partsOf(list: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const token of list.match(/"[^"]*"|./gs) ?? []) {
    depth += Number(token === '(') - Number(token === ')');
    if (token === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}

function timestampReading(places: number, isZoned: boolean, dialect: WarehouseDialect): Reading {
  const reading: Reading = { type: TIME, typeName: 'timestamp' };
  if (places > MICROSECOND_PLACES) {
    // A cast would round.
    const read = (time: string): string => dialect.cast(`regexp_replace(${finestDigits(time)}, '\\d{6}$')`, TIME);
    return { ...reading, read, isComparedAsText: true };
  }
  return isZoned ? { ...reading, read: (time) => dialect.cast(`${time} at time zone 'UTC'`, TIME) } : reading;
}

const daysAsMicros = (span: string): string => `(to_milliseconds(${span}) * 1000)`;

/** A month counts as 30 days. */
const monthsAsMicros = (span: string): string =>
  `(date_diff('month', date '2000-01-01', date '2000-01-01' + ${span}) * ${30n * DAY})`;

let items = 0;

/** What is inside a list or a record is selected with it, so that it can be printed knowing only its `type`. */
function arrayReading({ select, ...element }: Reading, dialect: WarehouseDialect): Reading {
  const item = `stored_item_${items++}`;
  return {
    ...listReading(element, dialect),
    select: select && ((list) => dialect.each(list, item, select(item))),
    isComparedAsText: true,
  };
}

/** A field with no name is a type alone, which may be several words. */
const NAMED_FIELD = /^(?:"((?:[^"]|"")*)"|(?!interval (?:day|year) to|time(?:stamp)? with)(\w+)) (.+)$/is;

function rowReading(fields: readonly string[], dialect: WarehouseDialect): Reading {
  const members = fields.map((field, i) => {
    const [, quoted, bare, type = field] = NAMED_FIELD.exec(field) ?? [];
    const name = quoted?.replaceAll('""', '"') ?? bare ?? `field${i + 1}`;
    return { name, of: (row: string): string => `${row}[${i + 1}]`, reading: readingOf(type, dialect) };
  });
  const pack = (values: string[]): string => `row(${values.join(', ')})`;
  const only = (step: 'select' | 'read'): Reading =>
    recordReading(
      members.map(({ reading, ...member }) => ({
        ...member,
        reading: { type: reading.type, typeName: reading.typeName, read: reading[step] },
      })),
      pack,
    );
  return { ...only('read'), select: only('select').read, members, isComparedAsText: true };
}

/** Its JSON, in order of keys, so that equal maps are equal as text. */
function mapReading([key, value]: [Reading, Reading]): Reading {
  const entry = `stored_item_${items++}`;
  const [name, content] = [(key.select ?? String)(`${entry}[1]`), (value.select ?? String)(`${entry}[2]`)];
  const isNested = key.type.kind === 'list' || key.type.kind === 'record';
  const member = `${jsonString(isNested ? jsonMember(name, key.type) : name)} || ':' || ${jsonMember(content, value.type)}`;
  return textBy(
    (map) => `('{' || array_join(array_sort(transform(map_entries(${map}), ${entry} -> ${member})), ',') || '}')`,
  );
}
