import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkCsv, folder, runIn, runParquet } from '../support.ts';

const data = 'id,paid,due,day,shop\n007,9,10,2026-01-05,a\nA8,10.0,10,2026-01-06,a\n9,100,20,2026-01-07,b\n';
const ids = async (query, options = {}, suite = {}) => {
  const { sample, error } = await checkCsv(data, { sql: { query, ...options } }, suite);
  return error ?? sample.map(({ values }) => values.id);
};

test('columns that a query computes with are typed, and the others stay as typed', async () => {
  expect(await ids('select id from dataset where paid < due')).toEqual(['007']);
  expect(await ids('select id from dataset where paid <> due order by paid desc')).toEqual(['9', '007']);
  expect(await ids("select * from dataset where day + interval 1 day > date '2026-01-07';")).toEqual(['9']);
  expect(await ids("select id from dataset where length(paid) > 3 or due like '2%' or due = '5'")).toEqual(['A8', '9']);
});

test('a value that the query needs and that does not convert is a breach', async () => {
  const result = await checkCsv('id,v\n1,5\n2,n/a\n3,50\n', { sql: 'select id from dataset where v > 10' });
  expect(result).toMatchObject({
    breaches: 2,
    sample: [
      { row: 2, note: 'v is not a number' },
      { row: null, values: { id: '3' } },
    ],
  });
});

test('where narrows the table, and by runs the query for each group', async () => {
  expect(await ids('select id from dataset', { where: "shop = 'b'" })).toEqual(['9']);
  const most = await checkCsv(data, {
    sql: { query: 'select id from dataset where paid < (select max(paid) from dataset)', by: 'shop' },
  });
  expect(most).toMatchObject({
    breaches: 1,
    groups: [{ group: { shop: 'a' }, tested: 2, breaches: 1 }],
    sample: [{ values: { id: '007' } }],
  });
  const health = await checkCsv(data, {
    health_sql: { query: 'select count(*) as n, n > 1 as health from dataset', by: 'shop' },
  });
  expect(health).toMatchObject({
    status: 'fail',
    groupCount: 2,
    groups: [{ group: { shop: 'b' }, value: { n: 1, health: false } }],
  });
});

test('with names more tables, on the check or on the suite', async () => {
  const dir = folder({
    'data.csv': data,
    'limits.csv': 'shop,most\na,9.5\nb,100\n',
    'dirty.csv': 'shop,most\na,1\nb,2\nc,?\n',
  });
  const query = 'select id from dataset join limits using (shop) where paid > most';
  const run = async (suite) => (await runIn(dir, suite)).results[0];
  expect((await run({ checks: [{ sql: { query, with: { limits: 'limits.csv' } } }] })).sample).toEqual([
    { row: null, values: { id: 'A8' } },
  ]);
  expect((await run({ with: { limits: 'limits.csv' }, checks: [{ sql: query }] })).breaches).toBe(1);
  expect((await run({ with: { limits: 'dirty.csv' }, checks: [{ sql: query }] })).error).toMatch(
    /"most" of dirty.csv has values that do not convert/,
  );
});

test('parameters are quoted, and left alone inside quotes and comments', async () => {
  const params = { shop: "b' or '1'='1", least: -1 };
  const injected = await ids('select id from dataset where shop = $shop', {}, { params });
  expect(injected).toEqual([]);
  expect(await ids("select '$other' as id from dataset where paid -$least = 10 -- $shop", {}, { params })).toEqual([
    '$other',
  ]);
  expect(await ids("select id from dataset where shop = '$shop'", {}, { params })).toMatch(/outside the quotes/);
  expect(await ids('select $nope', {}, { params })).toMatch(/"nope" is not declared under params/);
});

test('a query cannot write', async () => {
  const target = `${folder()}/out.csv`;
  for (const query of [
    `copy (select 1) to '${target}'`,
    `select 1; copy (select 1) to '${target}'`,
    `select 1) t; copy (select 1) to '${target}'; select * from (select 1`,
    `with written as (copy (select 1) to '${target}') select 1`,
  ]) {
    expect((await checkCsv(data, { sql: query })).status).toBe('error');
  }
  expect(existsSync(target)).toBe(false);
});

test('a query sees the stored types of a typed file, and its results are exact', async () => {
  const { results } = await runParquet(
    "select date '2026-01-01' as d, 9007199254740993 as big, 0.10::decimal(30,20) as tenth, [1, 2] as list",
    [{ sql: "select d + 1 as next, big, tenth, list from dataset where typeof(d) = 'DATE'" }],
  );
  expect(results[0].sample[0].values).toEqual({
    next: '2026-01-02',
    big: '9007199254740993',
    tenth: 0.1,
    list: [1, 2],
  });
});

test.each([
  ['select 1 as health', /true or false column named "health"/],
  ['select true as health from dataset', /one row, not several/],
  ['select true as health where false', /one row, not none/],
  ['select nope from dataset', /nope/],
  ['selec 1', /syntax error/],
])('health_sql refuses %s', async (query, error) => {
  expect((await checkCsv(data, { health_sql: query })).error).toMatch(error);
});

test('an unknown health fails', async () => {
  expect((await checkCsv(data, { health_sql: 'select null::boolean as health' })).status).toBe('fail');
});

test.each([
  ['with t(a, b) as (select amt, paid from dataset) select a from t where a < b', [20]],
  ['select amt from dataset order by 1 desc limit 1', [100]],
  ['select * from dataset order by all desc limit 1', [100]],
  ['select amt from dataset anti join other using (amt)', [3]],
  ['select amt from dataset except select amt from other', [3]],
  ['select amt from dataset where amt not in (select amt from other)', [3]],
  ['select amt from dataset where code > paid', ['3']],
  ['select amt from dataset where none > 1 or none > current_date', []],
])('%s compares by value', async (query, firsts) => {
  const dir = folder({
    'data.csv': 'amt,paid,code,none\n100,9,09,\n20,100,20,\n3,3,10,\n',
    'other.csv': 'amt\n100.0\n20.00\n',
  });
  const [{ error, sample }] = (await runIn(dir, { with: { other: 'other.csv' }, checks: [{ sql: query }] })).results;
  expect(error ?? sample.map(({ values }) => Object.values(values)[0])).toEqual(firsts);
});

test('a row that does not convert is counted once, and names that differ only by case are refused', async () => {
  expect((await checkCsv('x\n5\nabc\n50\n7\n', { sql: 'from dataset where x is null or x > 10' })).breaches).toBe(2);
  expect((await checkCsv('ID,id\n1,2\n', { sql: 'from dataset where id = 2' })).error).toMatch(
    /differs only by letter case/,
  );
  expect((await checkCsv(data, { sql: 'from orders' })).error).toMatch(/is the table "dataset"/);
});
