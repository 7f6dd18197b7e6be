import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { Session } from '../../src/sources/duckdb/session.ts';
import { duck, folder, runIn } from '../support.ts';

// Large enough for several threads, several row groups, and the plans that only large datasets get.
const ROWS = 400_000;

let dir: string;
beforeAll(async () => {
  dir = folder();
  const rows = `select i + 1 as n, case when i = 390000 then 7 else i end as id,
    case when i % 90001 = 90000 then 'ZZ' else ['GB', 'US', 'DE', 'FR', 'JP', 'BR'][1 + i % 6] end as country,
    case when i % 130001 = 130000 then 'maybe' else 'yes' end as flag,
    case when i = 350000 then '0.000000001' when i = 360000 then 'n/a' else cast(i % 100 as varchar) end as amount,
    case when i > 300000 then '31/01/2026' else '01/02/2026' end as day, case when i > 200000 then '5' end as late,
    repeat('x', 20) as padding from range(${ROWS}) t(i)`;
  await duck(
    dir,
    `copy (${rows}) to 'DIR/data.csv'; copy (${rows}) to 'DIR/data.parquet'; copy (${rows}) to 'DIR/data.jsonl'`,
  );
});

const checks = [
  { in: { column: 'country', values: ['GB', 'US', 'DE', 'FR', 'JP', 'BR'] } },
  { format: { column: 'country', is: 'country' } },
  { type: { column: 'flag', is: 'boolean' } },
  { unique: 'id' },
  { not_null: 'late' },
  { not_in: { column: 'n', values: Array.from({ length: 100 }, (_, i) => ROWS - i) } },
];

test.each(['data.csv', 'data.parquet', 'data.jsonl'])('rows keep their numbers in %s', async (dataset) => {
  const breaches = folder();
  const read = dataset === 'data.parquet' ? undefined : { nulls: ['a', 'b', 'c', 'd', 'e'] };
  const { results } = await runIn(dir, { dataset, sample: 3, read, checks }, { breaches });
  expect(results.map(({ breaches: count, sample }) => [count, ...sample.map(({ row }) => row)])).toEqual([
    [4, 90_001, 180_002, 270_003],
    [4, 90_001, 180_002, 270_003],
    [3, 130_001, 260_002, 390_003],
    [2, 8, 390_001],
    [200_001, 1, 2, 3],
    [100, 399_901, 399_902, 399_903],
  ]);
  for (const { row, values } of results.flatMap(({ sample }) => sample)) expect(Number(values.n)).toBe(row);
  const exported = readFileSync(path.join(breaches, 'data.breaches.csv'), 'utf8').trim().split('\n').slice(1);
  expect(exported).toHaveLength(200_001 + 2 + 2 + 1 + 100);
  expect(exported.filter((line) => line.split(',')[0] !== line.split(',')[2])).toEqual([]);
});

test.each(['data.csv', 'data.parquet'])('what the first rows of %s do not show is found later', async (dataset) => {
  const late = [
    { expect: 'amount = 0 or amount >= 1' },
    { aggregate: { column: 'late', function: 'sum', min: 0 } },
    { aggregate: { column: 'day', function: 'max', min: '2026-01-01' } },
  ];
  const { results } = await runIn(dir, { dataset, checks: late });
  expect(results[0].sample.map(({ values }) => values.amount)).toEqual(['0.000000001', 'n/a']);
  expect(results.slice(1).map(({ value }) => value)).toEqual([5 * 199_999, '2026-02-01T00:00:00Z']);
});

test('a hundred checks parse a text file once', async () => {
  const run = vi.spyOn(Session.prototype, 'run');
  const many = Array.from({ length: 100 }, (_, i) => ({ between: { name: `c${i}`, column: 'id', max: ROWS - 2 - i } }));
  const { results } = await runIn(dir, { checks: many });
  const wholeReads = run.mock.calls.filter(([sql]) => sql.includes('data.csv') && !/limit \d+/.test(sql));
  run.mockRestore();
  expect(wholeReads).toHaveLength(1);
  expect(results.map(({ breaches }) => breaches)).toEqual(many.map((_, i) => i + 1));
});

test('a run on given keys keeps row numbers too', async () => {
  const { results } = await runIn(dir, { key: 'n', checks }, { keys: [['270003'], ['390001'], ['5']] });
  expect(results.map(({ sample }) => sample.map(({ row }) => row))).toEqual([
    [270_003],
    [270_003],
    [],
    [390_001],
    [5],
    [],
  ]);
});
