import { expect, test } from 'vitest';
import { prettyProfile } from '../../src/checks/profile/pretty.ts';
import { profile } from '../../src/index.ts';
import { made, table, write } from './files.ts';

test('describes text by what it converts to, and counts what does not', async () => {
  const found = await profile(write('a.csv', 'n,code\n1,AB-1\n2,AB-2\n3, \n4,\nx,cd\n1,2,3\n'));
  expect(found).toMatchObject({ rows: 5, malformedLines: 1 });
  const [n, code] = found.columns;
  expect(n).toMatchObject({ type: 'text', looksLike: 'integer', unconvertible: 1, min: 1, max: 4, mean: 2.5 });
  expect(n).toMatchObject({ quartiles: [1, 2, 3], stddev: expect.closeTo(1.291, 3), approximate: [] });
  expect(n?.histogram?.map(({ rows }) => rows)).toEqual([1, 1, 1, 1]);
  expect(code).toMatchObject({ missing: 1, blank: 1, distinct: 4, lengths: { min: 1, max: 4 } });
  expect(code?.shapes?.[0]).toEqual({ value: 'AA-9', rows: 2 });
});

test('keeps integers and decimals exact', async () => {
  const { columns } = await profile(write('a.csv', 'a,b\n9007199254740993,0.1\n9007199254740995,0.2\n'));
  expect(columns[0]).toMatchObject({ min: '9007199254740993', max: '9007199254740995', mean: '9007199254740994' });
  expect(columns[1]).toMatchObject({ mean: 0.15 });
});

test('reads a number that the first rows did not foresee', async () => {
  const { columns } = await profile(table(3000, { n: (i) => (i === 2999 ? '9999.125' : i) }));
  expect(columns[0]).toMatchObject({ looksLike: 'decimal', max: 9999.125, unconvertible: 0 });
});

test('reports an ambiguous column, and goes on to the rest', async () => {
  const { columns } = await profile(write('a.csv', 'day;price;due\n01/02/2026;1.234;13/02/2026\n'));
  expect(columns.map(({ problem }) => problem)).toEqual([
    expect.stringContaining('day first or month first'),
    expect.stringContaining('decimal mark'),
    undefined,
  ]);
  expect(columns[2]).toMatchObject({ looksLike: 'date', min: '2026-02-13' });
});

test('shows only counts for a masked column', async () => {
  const file = write('a.csv', 'pay,born,name\n77123,01/02/1987,Secret\n77125,01/02/1987,Secret\n');
  const found = await profile(file, { mask: ['PAY', 'born', 'name'] });
  expect(found.columns.map(({ distinct }) => distinct)).toEqual([2, 1, 1]);
  const shown =
    JSON.stringify(found.columns) + (await prettyProfile({ ...found, dataset: '' }, { color: false, width: 80 }));
  expect(shown).not.toMatch(/7712|1987|Secret|Aaaaaa/);
  await expect(profile(file, { mask: ['pya'] })).rejects.toThrow('has no column "pya"');
});

test('takes NaN as missing and infinity as a number', async () => {
  const file = await made('a.parquet', "copy (select unnest(['1', '3', 'nan', 'inf'])::double as x) to $file");
  expect((await profile(file)).columns[0]).toMatchObject({ missing: 1, max: 'Infinity', mean: 2 });
});

test('labels what it estimates for a column with very many values', async () => {
  const file = await made('b.parquet', 'copy (select range as id, range % 3 as few from range(900000)) to $file');
  const [id, few] = (await profile(file)).columns;
  expect(id).toMatchObject({ min: 0, max: 899999, mean: 449999.5, commonest: [] });
  expect(id?.approximate).toEqual(expect.arrayContaining(['distinct', 'quartiles', 'histogram']));
  expect(id?.distinct).toBeGreaterThan(890_000);
  expect(few).toMatchObject({ distinct: 3, approximate: [] });
});

test('refuses read settings that a suite would', async () => {
  await expect(profile('a.csv', { read: { encoding: 'utf-9' } })).rejects.toThrow('not a known encoding');
});

test('draws a histogram, and escapes what could steer a terminal', async () => {
  const found = await profile(table(20, { n: (i) => (i === 0 ? 4 : 1), text: () => '\u001b[2J' }));
  const text = await prettyProfile(found, { color: false, width: 80 });
  expect(text).toContain('█··▁');
  expect(text).not.toContain('\u001b');
});
