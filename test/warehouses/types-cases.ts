import type { Server } from './services.ts';

/** A stored type, a value as SQL, the type's name in suites, and DuckDB's SQL for the same data if that is not `value`. */
export type TypeCase = readonly [type: string, value: string, typeName: string, onDuckDb?: string];

const WIDE = `${'9'.repeat(35)}.${'1'.repeat(30)}`;

const same = (type: string, text: string, typeName: string, duckDbType = type): TypeCase => [
  type,
  `'${text}'`,
  typeName,
  `cast('${text}' as ${duckDbType})`,
];

const SHARED: TypeCase[] = [
  ['boolean', 'true', 'boolean'],
  same('smallint', '-32768', 'integer'),
  same('bigint', '9007199254740993', 'integer'),
  same('decimal(9, 2)', '-0.50', 'decimal'),
  ...['1', '0.1', '1e15', '1e16', '1e23', '0.00001', '-2.0009374146352643e-102'].map((text) =>
    same('double precision', text, 'float'),
  ),
  ...['0.1', '16777216', '1.2345678', '3e38', '1e-45'].map((text) => same('float(24)', text, 'float')),
  same('date', '0001-01-01', 'date'),
  same('time(3)', '01:02:03.5', 'time', 'time'),
  ['char(5)', "'ab '", 'text', "'ab'"],
  ['varchar(5)', "'ab '", 'text'],
];

const NOT_FINITE = ['NaN', 'Infinity', '-Infinity'].map((text) => same('double precision', text, 'float'));
const UUID = '123e4567-e89b-12d3-a456-426614174000';

const POSTGRES: TypeCase[] = [
  ...SHARED,
  ...NOT_FINITE,
  ['numeric', "'1.50'", 'decimal', '1.50'],
  ['numeric', `'${WIDE}'`, 'decimal', `'${WIDE}'`],
  ['numeric(3, -2)', '12345', 'decimal', '12300'],
  ['money', '1234.5', 'decimal', '1234.50'],
  ...['infinity', '-infinity', '12345-01-01 00:00:00', '2026-03-01 09:30:00.25'].map((text) =>
    same('timestamp', text, 'timestamp'),
  ),
  ['timestamp', "'0044-03-15 12:00 BC'", 'timestamp', "timestamp '0044-03-15 (BC) 12:00:00'"],
  ['date', "'0044-03-15 BC'", 'date', "date '0044-03-15 (BC)'"],
  ['date', "'0001-03-15 BC'", 'date', "date '0001-03-15 (BC)'"],
  same('date', 'infinity', 'date'),
  same('timestamptz', '2026-03-01 00:30:00+01', 'timestamp'),
  ...['13 months 1 day 1.5 seconds', '-1 month -1 day 2 hours', '-11 days', '0 days'].map((text) =>
    same('interval', text, 'duration'),
  ),
  same('uuid', UUID, 'uuid'),
  ['bytea', "'\\x00ab'", 'blob', "'00AB'"],
  ['citext', "'Ab'", 'text'],
  ['jsonb', `'{"a": 1}'`, 'text'],
  ['point', "'(1,2)'", 'text'],
  ['pair', "'(1,a)'", 'text'],
  ['integer[]', "'[0:1]={1,null}'", 'list', '[1, null]'],
  ['text[]', `'{é,"a\\"b"}'`, 'list', `['é', 'a"b']`],
  ['char(3)[]', "'{abc}'", 'list', "['abc']"],
];

const MYSQL: TypeCase[] = [
  ...SHARED,
  ['int(5) unsigned zerofill', '42', 'integer'],
  ['decimal(6, 2) zerofill', '1.50', 'decimal'],
  ['double zerofill', '1.5', 'float', '1.5e0'],
  ['double(8, 2)', '1.5', 'float', '1.5e0'],
  ['float(8, 2)', '0.1', 'float', '0.1e0'],
  ['bigint unsigned', '18446744073709551615', 'integer'],
  ['decimal(65, 30)', `'${WIDE}'`, 'decimal'],
  ['bit(1)', '1', 'boolean', 'true'],
  ['bit(64)', '18446744073709551615', 'integer'],
  ['year', '2026', 'integer'],
  same('datetime(3)', '2026-03-01 09:30:00.25', 'timestamp', 'timestamp'),
  same('timestamp', '2026-03-01 09:30:00', 'timestamp'),
  ['time', "'-100:00:00'", 'time'],
  ['varchar(5) character set latin1', "'é '", 'text'],
  ['varchar(5) character set utf16', "'😀'", 'text'],
  ["enum('point', 'binary')", "'point'", 'text'],
  ["set('a', 'zerofill')", "'a,zerofill'", 'text'],
  ['json', `'{"a": 1}'`, 'text'],
  ['varbinary(4)', "x'00ab'", 'blob', "'00AB'"],
  ['point', 'point(0, 0)', 'blob', `'000000000101${'0'.repeat(38)}'`],
];

const TRINO: TypeCase[] = [
  ...[...SHARED, ...NOT_FINITE].map(([type, ...rest]): TypeCase => [type.replace('float(24)', 'real'), ...rest]),
  same('timestamp(0)', '2026-03-01 09:30:00', 'timestamp', 'timestamp'),
  same('timestamp(9)', '1969-12-31 23:59:59.9999999', 'timestamp', 'timestamp_ns'),
  same('timestamp(6) with time zone', '2026-03-01 00:30:00.000001+01:00', 'timestamp', 'timestamptz'),
  [
    'timestamp(12) with time zone',
    "'2026-03-01 00:30:00.999999999+01:00'",
    'timestamp',
    "timestamp_ns '2026-02-28 23:30:00.999999999'",
  ],
  ['date', "date '-0043-03-15'", 'date', "date '0044-03-15 (BC)'"],
  [
    'interval day to second',
    "interval '1 02:00:00.5' day to second",
    'duration',
    "interval '1 day 2 hours 0.5 seconds'",
  ],
  ['interval day to second', "interval '-90' minute", 'duration'],
  ['interval day to second', "interval '0' day", 'duration'],
  ['interval day to second', "interval '-11' day", 'duration'],
  ['interval year to month', "interval '-14' month", 'duration'],
  ['interval year to month', "interval '12' month", 'duration'],
  same('uuid', UUID, 'uuid'),
  ['ipaddress', "'10.0.0.1'", 'ipaddress'],
  ['varbinary', "x'00ab'", 'blob', "'00AB'"],
  ['json', `json '{"a":1}'`, 'text', `'{"a":1}'`],
  [
    'map(date, array(varbinary))',
    "map(array[date '2026-03-01'], array[array[x'ab']])",
    'text',
    `'{"2026-03-01":["AB"]}'`,
  ],
  ['array(array(real))', 'array[array[0.1, null], null]', 'list', '[[0.1e0, null], null]'],
  ['array(time(0))', "array[time '01:02:03']", 'list', "[time '01:02:03']"],
  [
    'row("a, ""b" char(3), c row(d date))',
    "row('é', row(date '2026-03-01'))",
    'record',
    `{'a, "b': 'é', c: {d: date '2026-03-01'}}`,
  ],
  ['row(bigint, interval day to second)', 'row(1, null)', 'record', '{field1: 1, field2: null}'],
];

export const TYPE_CASES: Record<Server, readonly TypeCase[]> = {
  postgres: POSTGRES,
  mariadb: [...MYSQL, same('uuid', UUID, 'uuid'), ['inet6', "'::1'", 'text']],
  mysql: MYSQL,
  trino: TRINO,
};
