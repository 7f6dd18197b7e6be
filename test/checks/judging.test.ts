import { describe, expect, test } from 'vitest';
import { breaching, checkCsv, column, outline, runCsv, runParquet } from '../support.ts';

const statuses = ({ results }) => results.map(({ check, status }) => `${check} ${status}`);

describe('thresholds', () => {
  const oneInThree = column('a', 'b', null);
  test.each([
    [{}, 'fail'],
    [{ allow: 1 }, 'pass'],
    [{ allow: '33.33%' }, 'fail'],
    [{ allow: '33.34%' }, 'pass'],
    [{ warn: 0 }, 'warn'],
    [{ warn: '50%' }, 'pass'],
    [{ warn: 0, allow: 1 }, 'warn'],
    [{ warn: 5, allow: 0 }, 'fail'],
  ])('one breach in three with %j is %s', async (options, status) => {
    expect((await checkCsv(oneInThree, { not_null: { column: 'v', ...options } })).status).toBe(status);
  });

  test('a share exactly at the limit passes, though a double would put it over', async () => {
    const values = Array.from({ length: 100 }, (_, i) => (i < 7 ? null : 'x'));
    expect((await checkCsv(column(...values), { not_null: { column: 'v', allow: '7%' } })).status).toBe('pass');
  });
});

describe('nothing to test', () => {
  test('an empty dataset fails, unless the suite counts rows itself', async () => {
    const mean = { aggregate: { column: 'v', function: 'mean', min: 0 } };
    expect(statuses(await runCsv('n,v\n', [{ not_null: 'v' }, { unique: 'v' }, mean]))).toEqual([
      'not_null no_data',
      'unique no_data',
      'aggregate fail',
      'not_empty fail',
    ]);
    expect(await runCsv('n,v\n', [{ not_null: 'v' }, { row_count: { min: 0 } }])).toMatchObject({
      status: 'warn',
      rows: 0,
      results: { length: 2 },
    });
  });

  test('so does a suite whose where leaves no row', async () => {
    expect(statuses(await runCsv(column('a'), [{ not_null: 'v' }], { where: 'n > 5' }))).toEqual([
      'not_null no_data',
      'not_empty fail',
    ]);
  });

  test('the age of nothing fails, with or without groups', async () => {
    const checks = [{ freshness: { column: 'v', within: '1d' } }, { row_count: { min: 1, by: 'v', where: 'n > 5' } }];
    expect(statuses(await runCsv(column(null), checks))).toEqual(['freshness fail', 'row_count fail']);
  });
});

test('a time of infinity is not fresh', async () => {
  const { results } = await runParquet("select 'infinity'::timestamp as t", [
    { freshness: { column: 't', within: '1d' } },
  ]);
  expect(results[0]).toMatchObject({ status: 'fail', message: 'the newest is infinity' });
});

describe('where', () => {
  test('rows outside it, or for which it is unknown, are in no count', async () => {
    const result = await checkCsv('tier,v\na,1\nb,-1\n,-1\nc,\na,-1\n', {
      between: { column: 'v', min: 0, where: "tier = 'a' or tier = 'c'" },
    });
    expect(outline(result)).toEqual({ status: 'fail', tested: 2, skipped: 1, breaches: 1, rows: [5] });
  });

  test('a row that it cannot place, since a value does not convert, is a breach', async () => {
    expect(await breaching(['1', 'ten', '20'], { not_null: { column: 'n', where: 'v > 5' } })).toEqual(['ten']);
    expect(await breaching(['1', 'ten', '20'], { not_null: { column: 'n', where: 'n != 2 and v > 5' } })).toEqual([]);
  });

  test("joins the suite's own, and narrows what unique compares", async () => {
    const suite = await runCsv(
      'live,shop,v\ny,a,1\nn,a,1\ny,b,1\n',
      [{ unique: { column: 'v', where: "shop = 'a'" } }, { row_count: { max: 2 } }],
      { where: "live = 'y'" },
    );
    expect(suite).toMatchObject({ rows: 2, status: 'pass', results: [{ tested: 1 }, { value: 2 }] });
  });
});

describe('by', () => {
  const data = 'n,g,v\n1,a,1\n2,a,\n3,a,3\n4,a,4\n5,b,\n6,b,8\n7,,\n';

  test('judges each group, and lists the worst first', async () => {
    const result = await checkCsv(data, { not_null: { column: 'v', by: 'g', warn: '20%', allow: '50%' } });
    expect(result).toMatchObject({ status: 'fail', tested: 7, breaches: 3, groupCount: 3, failingGroupCount: 3 });
    expect(result.groups.map(({ group, status }) => [group.g, status])).toEqual([
      [null, 'fail'],
      ['a', 'warn'],
      ['b', 'warn'],
    ]);
  });

  test('judges aggregates for each group', async () => {
    const result = await checkCsv(data, { aggregate: { column: 'v', function: 'sum', min: 8, by: 'g' } });
    expect(result.groups).toMatchObject([{ group: { g: null }, value: null }]);
  });

  test('caps the groups that it lists, but not their count', async () => {
    const result = await checkCsv(column(...Array(3000).fill(null)), { not_null: { column: 'v', by: 'n' } });
    expect(result).toMatchObject({ failingGroupCount: 3000, groups: { length: 20 } });
  });
});

describe('a check that cannot run', () => {
  test('leaves the others intact, even when it fails in the shared scan', async () => {
    const huge = '9'.repeat(30);
    const checks = [
      { not_null: 'v' },
      { expect: 'v * v > 0' },
      { between: { column: 'weight', min: 0 } },
      { unique: 'v' },
      { between: { column: 'v', max: 5 } },
    ];
    for (const suite of [
      await runCsv(column('1', huge), checks),
      await runParquet(`select unnest([1, ${huge}]::decimal(38, 0)[]) as v`, checks),
    ]) {
      expect(statuses(suite)).toEqual([
        'not_null pass',
        'expect error',
        'between error',
        'unique pass',
        'between fail',
      ]);
      expect(suite).toMatchObject({ status: 'error', rows: 2, results: { 4: { sample: [{ row: 2 }] } } });
    }
  });

  test('names the nearest column, and refuses an ambiguous one', async () => {
    const { results } = await runCsv('Total,total ,customer_id\n1,2,3\n', [
      { not_null: ['custmer_id', 'TOTAL', 'Total', ' Customer_ID'] },
    ]);
    expect(results.map(({ error }) => error)).toEqual([
      'data.csv has no column "custmer_id". Did you mean "customer_id"?',
      '"TOTAL" could be "Total" or "total ". Write it exactly',
      null,
      null,
    ]);
  });
});

test.each([
  [
    '^[A-C]{2}-\\d{3}\\.[x_]$',
    ['AB-123.x', 'CC-000._'],
    ['ab-123.x', 'AB-12.x', 'AB-1234.x', 'AB-123xx', 'AB-12٣.x', 'AB-123.x\n', 'ÅB-123.x', ' AB-123.x'],
  ],
  ['^a b$', ['a b'], ['a  b', 'ab']],
  ['^\\d{2}\\$', ['12$', '12$ more'], ['12']],
])('the fixed-length pattern %s means what RE2 says', async (pattern, good, bad) => {
  expect(await breaching([...good, ...bad], { matches: { column: 'v', pattern } })).toEqual(bad);
});

describe('near misses', () => {
  test.each([
    [{ in: { column: 'v', values: ['New York'] } }, 'new york', 'letter case', 'New York'],
    [{ in: { column: 'v', values: ['Zo\u00eb'] } }, 'Zoe\u0308', 'Unicode form', 'Zo\u00eb'],
    [{ matches: { column: 'v', pattern: '^\\d+$' } }, '12\u00a0', 'outer spaces', '12'],
    [{ format: { column: 'v', is: 'currency' } }, ' eur', 'outer spaces and letter case', 'EUR'],
    [{ expect: "v = 'Open'" }, 'OPEN', 'letter case', 'Open'],
  ])('%j says what is wrong with %j', async (check, value, difference, suggestion) => {
    const { sample } = await checkCsv(column(value, 'quite other'), check);
    expect(sample[0]).toMatchObject({ note: `differs from a good value only by ${difference}`, suggestion });
    expect(sample[1].note).toBeUndefined();
  });
});

describe('stored numbers', () => {
  test('NaN is missing, infinity is a number, and a single-precision 0.1 is 0.1', async () => {
    const query = "select unnest(['nan', 'inf', '0.1']::double[]) as d, unnest(['nan', '0', '0.1']::float[]) as f";
    const { results } = await runParquet(query, [
      { not_null: ['d', 'f'] },
      { between: { column: ['d', 'f'], max: 0.1 } },
      { aggregate: { column: 'd', function: 'mean', max: 1 } },
    ]);
    expect(results.map(({ tested, breaches }) => [tested, breaches])).toEqual([
      [3, 1],
      [3, 1],
      [2, 1],
      [2, 0],
      [2, 0],
    ]);
    expect(results[2].sample[0].values.d).toBe('Infinity');
    expect(results[4]).toMatchObject({ status: 'fail', value: 'Infinity' });
  });

  test('are exact from source to report', async () => {
    const { results } = await runParquet('select 9007199254740993 as i, 1234567890123456789.01::decimal(38, 2) as d', [
      { between: { column: 'i', max: '9007199254740992' } },
      { aggregate: { column: 'd', function: 'sum', min: 0 } },
    ]);
    expect(results[0].sample[0].values).toEqual({ i: '9007199254740993', d: '1234567890123456789.01' });
    expect(results[1].value).toBe('1234567890123456789.01');
  });
});

test.each([
  ['sum(n) < 2', /use the aggregate check/],
  ['v != null', /"is not null"/],
  ['v = "placed"', /Text takes single quotes/],
  ["v = '$who'", /outside the quotes/],
])('%s, which would pass by mistake or mislead, is an error', async (formula, message) => {
  expect((await checkCsv(column('a', 'b'), { expect: formula }, { params: { who: 'a' } })).error).toMatch(message);
});
