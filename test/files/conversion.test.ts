import Big from 'big.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { breaching, checkCsv, column, runCsv } from '../support.ts';

const measure = async (fn, min, data, suite) => {
  const { value, error, breaches } = await checkCsv(data, { aggregate: { column: 'v', function: fn, min } }, suite);
  return error ?? (breaches > 0 ? `${breaches} did not convert` : value);
};
const sum = (values, suite = {}) => measure('sum', 0, column(...values), suite);
const newest = (values, suite = {}) => measure('max', '2000-01-01', column(...values), suite);
/** More rows than are sampled, so that what follows them is not foreseen. */
const head = (value) => Array(1100).fill(value);

describe('numbers', () => {
  test.each([
    [['0.1', '0.2'], 0.3],
    [[' 1 ', '+2', '.5', '3.', '1e2', '1.5E-1', '\u22121'], 105.65],
    [['1,234.5', '10'], 1244.5],
    [['12,5', '1.234,5', '1\u00a0000', '1.000'], 3247],
    [['1.234', '1.000'], 2.234],
    [['9007199254740993', '0.000000000000000001'], '9007199254740993.000000000000000001'],
    [['1', 'NaN', 'nan'], 1],
    [['1', '-Infinity'], '-Infinity'],
    [['1e300', '1e300'], 2e300],
    [[...head('1'), '0.5'], 1100.5],
    [[...head('1'), '0,5'], 1100.5],
    [[...head('0.5'), '0.0000001'], 550.0000001],
    [[...head('1'), '12345678901234567890'], '12345678901234568990'],
    [[...head('1'), 'inf'], 'Infinity'],
    [[...head('1,000'), '1,000.5'], 1_101_000.5],
  ])('%#: sum to %$', async (values, total) => {
    expect(await sum(values)).toBe(total);
  });

  test('what is not a number is a breach, shown as typed', async () => {
    const junk = [
      '0x10',
      '0b11',
      '1_000',
      '1 2',
      '$5',
      '5%',
      '1.2.3',
      '--1',
      '+-1',
      '1e',
      'e1',
      '１２',
      '#DIV/0!',
      '12,5',
      ' ',
    ];
    expect(await breaching(['1.5', '2.5', ...junk], { between: { column: 'v', min: -1e9 } })).toEqual(junk);
  });

  test('NaN is missing among numbers, and is text among text', async () => {
    expect(await breaching(['1', 'NaN', 'nan', 'NA', '2', null], { not_null: 'v' })).toEqual(['NaN', 'nan', null]);
    expect(await breaching(['Ann', 'Nan', 'NaN', null], { not_null: 'v' })).toEqual([null]);
  });

  test('a separator that could be either names the setting', async () => {
    expect(await sum(['1,234', '5'])).toMatch(
      /^"1,234" in column "v" could have a decimal mark or a thousands separator.*read: \{decimal/,
    );
    expect(await measure('sum', 0, 'n;v\n1;1.234\n')).toMatch(/read: \{decimal/);
    expect(await sum(['1,234', '5'], { read: { decimal: '.' } })).toBe(1239);
    expect(await sum(['1,234', '5'], { read: { decimal: ',' } })).toBe(6.234);
  });

  test('any short text is read exactly or is a breach, whatever came before it', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'0011599..--+ex_'), minLength: 1, maxLength: 7 });
    const isNumber = (value) => /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?$/.test(value);
    const fitsDecimal = (value) => !isNumber(value) || Math.abs(Number(value.split('e')[1] ?? 0)) < 10;
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom('0', '0.0'),
        fc.array(text.filter(fitsDecimal), { minLength: 1, maxLength: 12 }),
        async (first, values) => {
          const { value, sample, error } = await checkCsv(column(...head(first), ...values), {
            aggregate: { column: 'v', function: 'sum', min: 0 },
          });
          expect(error).toBeNull();
          expect(sample.map((breach) => breach.values.v)).toEqual(values.filter((one) => !isNumber(one)));
          const total = values.filter(isNumber).reduce((all, one) => all.plus(one.replace(/^\+/, '')), new Big(0));
          expect(new Big(value).toFixed()).toBe(total.toFixed());
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });

  test('two text columns compare as what they look like', async () => {
    const rows = async (data, formula) => (await checkCsv(data, { expect: formula })).sample.map(({ row }) => row);
    expect(await rows('a,b\n9,10\n10,9\n', 'a < b')).toEqual([2]);
    expect(await rows('a,b\n1.50,1.5\nn/a,n/a\n2,3\n', 'a = b')).toEqual([3]);
    expect(await rows('a,b\n007,7\n1,1\n', 'a = b')).toEqual([1]);
    expect(await rows('a,b\nash,oak\nyew,elm\n', 'a < b')).toEqual([2]);
  });

  test('a declared type converts for every check, and text stays available', async () => {
    const { results } = await runCsv(
      column('01', '1.5', 'NaN'),
      [{ not_null: 'v' }, { between: { column: 'v', min: 0 } }, { matches: { column: 'v', pattern: '^0' } }],
      { columns: { v: 'integer' } },
    );
    expect(results.map(({ sample }) => sample.map(({ row, note }) => note ?? row))).toEqual([
      [3],
      ['v is not an integer'],
      [2, 3],
    ]);
  });
});

describe('times', () => {
  test.each([
    ['2026-01-31', '2026-01-31T00:00:00Z'],
    ['2026-01-31T10:00', '2026-01-31T10:00:00Z'],
    ['2026-01-31 10:00:00.25', '2026-01-31T10:00:00.25Z'],
    ['2026-01-31T10:00:00Z', '2026-01-31T10:00:00Z'],
    ['2026-01-31 10:00+02:00', '2026-01-31T08:00:00Z'],
    ['2026-01-31 10:00:00+00', '2026-01-31T10:00:00Z'],
    ['2026-01-31 10:00:00 -0500', '2026-01-31T15:00:00Z'],
    ['2026-01-31 10:00:00 UTC', '2026-01-31T10:00:00Z'],
    ['2026-1-5 9:30', '2026-01-05T09:30:00Z'],
    ['2026/01/31', '2026-01-31T00:00:00Z'],
    ['31/01/2026 10:00', '2026-01-31T10:00:00Z'],
    ['1/31/2026 1:05 PM', '2026-01-31T13:05:00Z'],
    ['01.02.2026', '2026-02-01T00:00:00Z'],
    ['31 Jan 2026', '2026-01-31T00:00:00Z'],
    ['31-JAN-2026', '2026-01-31T00:00:00Z'],
    ['January 31, 2026', '2026-01-31T00:00:00Z'],
    ['20260131', '2026-01-31T00:00:00Z'],
  ])('%s', async (value, time) => {
    expect(await newest([value])).toBe(time);
  });

  test('an offset is kept among times that have none', async () => {
    expect(await newest(['2026-01-31 09:00:00', '2026-01-31 08:00-02'])).toBe('2026-01-31T10:00:00Z');
  });

  test('what is not a time is a breach', async () => {
    const junk = [
      '2026-02-30 10:00:00',
      '2026-01-31 25:00:00',
      '2026-01-31 10:00 XM',
      '26-01-31',
      'infinity',
      'epoch',
      '31/01/2026',
      '0000-00-00 00:00:00',
    ];
    expect(
      await breaching([...Array(9).fill('2026-01-31 10:00:00'), ...junk], { type: { column: 'v', is: 'timestamp' } }),
    ).toEqual(junk);
  });

  test.each([
    [
      '01/02/2026',
      /day first or month first.*columns: \{v: \{type: date, format: DD\/MM\/YYYY\}\} \(or MM\/DD\/YYYY\)/,
      'MM/DD/YYYY',
      '2026-01-02T00:00:00Z',
    ],
    ['01/02/2026 10:30', /day first/, 'dd/mm/yyyy hh:mm', '2026-02-01T10:30:00Z'],
    ['01-02-2026', /day first/, '%d-%m-%Y', '2026-02-01T00:00:00Z'],
    ['31/01/26', /two-digit year/, 'DD/MM/YY', '2026-01-31T00:00:00Z'],
    ['46053.4166666667', /is a number, not a date.*excel/, 'excel', '2026-01-31T10:00:00Z'],
    ['1769853600', /unix/, 'unix', '2026-01-31T10:00:00Z'],
    ['1769853600500', /unix_ms/, 'unix_ms', '2026-01-31T10:00:00.5Z'],
  ])('%s needs its format', async (value, message, format, time) => {
    expect(await newest([value])).toMatch(message);
    expect(await newest([value], { columns: { v: { format } } })).toBe(time);
  });

  test('a bad value among the first does not decide for the rest', async () => {
    expect(
      await breaching(['01/13/2026', ...head('03/02/2026'), '14/01/2026', '15/01/2026'], {
        type: { column: 'v', is: 'date' },
      }),
    ).toEqual(['01/13/2026']);
    expect(await breaching(['1,5', ...head('1'), '2.5', '3.5'], { type: { column: 'v', is: 'decimal' } })).toEqual([
      '1,5',
    ]);
    expect(await breaching(['1.5', ...head('1'), '2,5', '3,5'], { type: { column: 'v', is: 'decimal' } })).toEqual([
      '1.5',
    ]);
  });

  test('one telling value settles the order, however late, and the report says so', async () => {
    const suite = await runCsv(column(...head('03/02/2026'), '01/13/2026'), [
      { freshness: { column: 'v', within: '1d' } },
    ]);
    expect(suite).toMatchObject({
      notes: ['read v as MM/DD/YYYY'],
      results: [{ message: expect.stringContaining('2026-03-02') }],
    });
  });
});

describe('past the first rows', () => {
  test('a number just under a power of ten is not rounded up to it', async () => {
    expect(await breaching([...head('10.5'), '9.99999', '10'], { between: { column: 'v', min: 10 } })).toEqual([
      '9.99999',
    ]);
    expect(await breaching([...head('1'), '0.9', '9.9'], { type: { column: 'v', is: 'integer' } })).toEqual([
      '0.9',
      '9.9',
    ]);
  });

  test.each(['1,250', '1.000'])('%s is as ambiguous as it is among them', async (value) => {
    expect(await measure('sum', 0, `n;v\n${'1;5\n'.repeat(300)}2;${value}\n`)).toMatch(/read: \{decimal/);
  });
});

test('NaN is no key and no distinct value, and to_number reads as the column does', async () => {
  const checks = [{ unique: 'v' }, { primary_key: 'v' }, { aggregate: { column: 'v', function: 'distinct', min: 0 } }];
  expect((await runCsv(column('1', '2', 'NaN', 'NaN'), checks)).results).toMatchObject([
    { breaches: 0 },
    { breaches: 2 },
    { value: 2 },
  ]);
  expect(await breaching(['1.200', '5', 'x'], { expect: 'to_number(v) < 100' }, { read: { decimal: ',' } })).toEqual([
    '1.200',
  ]);
});

test('groups go by declared types', async () => {
  const result = await checkCsv(
    'id,d\n1,2026-01-01\n1,2026-01-01T00:00:00Z\n',
    { unique: { column: 'id', by: 'd' } },
    { columns: { d: 'date' } },
  );
  expect(result).toMatchObject({ breaches: 2, groups: [{ group: { d: '2026-01-01T00:00:00Z' } }] });
});
