/** Values on which engines tend to differ. */

export const TEXTS = [
  ...[
    '',
    ' ',
    'a',
    'A',
    'ab',
    'New',
    "it's",
    '"q"',
    'a\\b',
    '%_',
    '$&',
    '\\1',
    'a\0b',
    '\0',
    'two  words',
    "o'neil-SMITH 3rd",
  ],
  ...[
    ' pad\t',
    '\u00a0x\u3000',
    'line\n',
    '\u200b',
    'a|b',
    'é',
    'e\u0301',
    'Straße',
    'İı',
    'ΟΔΟΣ',
    'ǆ ᾳ',
    'Ⓐⓑ',
    '😀',
    'a😀\uffff',
    '𐐨𐐀',
    '日本',
  ],
  ...[
    '1',
    '007',
    ' -1.50 ',
    '.5',
    '5.',
    '1e3',
    '1e-13',
    '5e-13',
    '0.9999999999995',
    '1e26',
    '1e999',
    '-1E-999',
    '+99999999999999999999999999.9999999999995',
    '0e999',
    '12345e-20',
    '0x10',
    '1_000',
    'NaN',
    'TRUE',
    'n',
  ],
  ...[
    '2024-02-29',
    '2023-02-29',
    '0000-01-01',
    '0000-02-29 23:00-02',
    '1500-03-01 12:00',
    '1969-12-31T23:59:59.9999999',
    '2026-03-01T09:30+01',
    '2026-03-01T09:30Z',
    '2026-03-01 09:30:00-0530',
  ],
  ...[
    'a@b.co',
    'zoë@bücher.example',
    'a€@b.co',
    'https://example.com/é?q=€',
    'x://ü_/\u00a0',
    '123e4567-e89b-12d3-a456-426614174000',
  ],
  ...[
    'US0378331005',
    'AU0000XVGZA3',
    'US0378331006',
    '5493001KJTIIGC8Y1R12',
    'GB82 WEST 1234 5698 7654 32',
    'DE89370400440532013001',
    'GB',
    'usd',
    'EUR',
  ],
];

/** A single value as its text, a list or a record. A duration is a count of microseconds. */
export type Stored = null | string | Stored[] | { [member: string]: Stored };

const values = (words: string): Stored[] => [...words.split(' '), null];

/** Each word is a list. */
const lists = (words: string): Stored[] => [
  ...words.split(' ').map((list) => (list.match(/[^[\],]+/g) ?? []).map((item) => (item === 'null' ? null : item))),
  null,
];

const NINES = '9'.repeat(38);

export const ROW_COUNT = TEXTS.length + 1;

/** Each column's type on DuckDB, and its values, which repeat down the rows. */
export const COLUMNS = {
  flag: ['boolean', values('true false')],
  tiny: ['tinyint', values('-128 127 0 1 -1 3')],
  byte: ['utinyint', values('255 0 2 10')],
  int: ['integer', values('2147483647 -2147483648 0 7 -7 12 2')],
  big: ['bigint', values('9007199254740993 -9223372036854775808 9223372036854775807 0 1 -3 100 5')],
  unsigned: ['ubigint', values('18446744073709551615 0 9007199254740993 4 1')],
  huge: ['hugeint', values(`${NINES} -${NINES} 0 2 -15 10000000000000000000000000 1 3 8 6`)],
  money: ['decimal(9, 2)', values('0.10 -0.50 2.50 9999999.99 0 1.00 -1.25 0.30 -0.01 3 0.05 7')],
  rate: ['decimal(4, 4)', values('0.9999 -0.0005 0 0.5 0.1')],
  fine: ['decimal(38, 20)', values('0.00000000000000000001 -999999999999999999.99999999999999999999 1.5 0 1 0.1')],
  double: [
    'double',
    values(
      'Infinity -Infinity NaN -0.0 0 0.1 -2.5 1e308 5e-324 1e16 0.00001 9007199254740992 1 0.49999999999999994 2.675 -1 1e23 3e300',
    ),
  ],
  single: ['float', values('0.1 NaN -1.5 3e38 2 0 16777216 9e9 1.2345678')],
  text: ['varchar', [...TEXTS, null]],
  word: ['varchar', [...TEXTS.slice(0, 12), null]],
  level: ["enum('low', 'High', 'a')", values('low High a')],
  day: ['date', values('1969-12-31 2024-02-29 0001-01-01 9999-12-31 1900-01-31 2026-03-01')],
  stamp: [
    'timestamp',
    values('1969-12-31T23:59:59.999999 1970-01-01T00:00:00 2026-03-01T09:30:00 1582-10-10T01:02:03.5'),
  ],
  zoned: ['timestamptz', values('2026-03-01T00:30:00+01:00 1960-05-31T23:00:00-02:00 2026-03-01T09:30:00+00:00')],
  span: ['interval', values('86400000000 -5400000000 0 1 3456000000000000 1500000')],
  numbers: ['bigint[]', lists('[] [null] [1,2,null] [9223372036854775807,9223372036854775807] [-3]')],
  amounts: ['decimal(38, 2)[]', lists(`[0.10,0.25] [] [null,-1] [6${'0'.repeat(35)},6${'0'.repeat(35)}] [1,1,2] [0]`)],
  floats: ['double[]', lists('[NaN] [Infinity,-Infinity] [0.1,0.2,0.3,NaN] [] [-0.0,0,null] [1e16,1,1] [2]')],
  words: ['varchar[]', lists('[a,B] [] [null] [😀,\uffff,é] [New,null] [a] [ab,A] [1]')],
  days: ['date[]', lists('[1969-12-31,2026-03-01] [] [null]')],
  owner: [
    'struct(name varchar, score double, tags varchar[])',
    [
      { name: 'a', score: 'NaN', tags: ['a', 'b'] },
      { name: null, score: null, tags: null },
      { name: 'É', score: '1.5', tags: [] },
      { name: 'New', score: '-1', tags: [null] },
      null,
    ],
  ],
  lines: [
    'struct(sku varchar, qty integer)[]',
    [
      [
        { sku: 'a', qty: '1' },
        { sku: 'B', qty: null },
      ],
      [],
      [null],
      [{ sku: null, qty: '-2' }],
      [{ sku: 'New', qty: '7' }],
      [{ sku: 'a', qty: '0' }, null],
      null,
    ],
  ],
} satisfies Record<string, [type: string, values: Stored[]]>;

export type ColumnName = keyof typeof COLUMNS;
