import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { found, Stage } from '../conformance/stage.ts';
import { runIn } from '../support.ts';
import { ALL, numbers } from './connections/fixtures.ts';

const COLUMNS = { id: 'bigint', wide: 'decimal(38,10)', float: 'double', at: 'zoned', word: 'loose' };
const WIDE = '1234567890123456789012345678.012345678';
const usual = (id: string) => [id, `${WIDE}1`, '0.30000000000000004', '2026-03-01 09:30:00.000001', 'a"b\\\n'];
const id = (last: number): string => `900719925474099${last}`;

/** Each of rows 4 to 7 differs in the last digit or letter of one column. Only ours has row 8, and only theirs row 9. */
const OURS = [3, 4, 5, 6, 7, 8].map((last) => usual(id(last)));
const THEIRS = [
  usual(id(3)),
  usual(id(4)).with(1, `${WIDE}2`),
  usual(id(5)).with(2, '0.3'),
  usual(id(6)).with(3, '2026-03-01 09:30:00.000002'),
  usual(id(7)).with(4, 'A"b\\\n'),
  usual(id(9)),
];

const stages = Object.fromEntries(ALL.map((server) => [server, new Stage(server)]));
const { postgres, trino } = stages;
const asCsv = (rows): string =>
  [Object.keys(COLUMNS), ...rows].map((row) => `${row.map((cell) => `"${cell.replaceAll('"', '""')}"`)}\n`).join('');

beforeAll(async () => {
  for (const stage of Object.values(stages)) {
    await stage.create('ours', COLUMNS, OURS);
    await stage.create('theirs', COLUMNS, THEIRS);
  }
  writeFileSync(path.join(postgres.folder, 'ours.csv'), asCsv(OURS));
  writeFileSync(path.join(postgres.folder, 'theirs.csv'), asCsv(THEIRS));
});

const place = (where: string, table: string) =>
  where === 'file' ? { dataset: `${table}.csv` } : { source: stages[where].source, dataset: table };

test.each([
  ...ALL.flatMap((server) => [
    ['file', server],
    [server, 'file'],
  ]),
  ['postgres', 'trino'],
  ['trino', 'mariadb'],
  ['mysql', 'postgres'],
])('%s against %s is exact to the last digit', async (here, there) => {
  const to = place(there, 'theirs');
  const checks = [
    { reconcile: { to, key: 'id' } },
    { references: { column: 'id', to } },
    { references: { column: ['id', 'wide', 'at'], to } },
  ];
  const suite = await runIn(postgres.folder, { ...place(here, 'ours'), checks });
  expect(found(suite)).toEqual([[4, 5, 6, 7, 8, 9].map(id), [id(8)], [4, 6, 8].map(id)]);
  expect(Object.keys(suite.results[1].sample[0].values)).toEqual(Object.keys(COLUMNS));
});

describe('a numeric of any size', () => {
  const against = async (table: string, value: string, theirs: string) => {
    await postgres.create(table, { id: 'integer', v: 'numeric' }, [
      [1, value],
      [2, value],
    ]);
    writeFileSync(path.join(postgres.folder, `${table}.csv`), `id,v\n1,${value}\n2,${theirs}\n`);
    return found(await postgres.check(table, [{ reconcile: { to: `${table}.csv`, key: 'id' } }]));
  };

  test('is compared in all the places that it has', async () => {
    expect(await against('fine', `0.${'1'.repeat(30)}`, `0.${'1'.repeat(29)}2`)).toEqual([[2]]);
  });

  test('is refused past 38 digits, rather than rounded', async () => {
    expect(await against('vast', '1'.repeat(40), '1')).toEqual([expect.stringContaining('needs 40 digits')]);
  });
});

test("a file's query can read a server's table, but not the other way round", async () => {
  const query = 'select id from dataset where id not in (select id from other)';
  const local = await runIn(postgres.folder, {
    dataset: 'ours.csv',
    checks: [{ sql: { query, with: { other: place('trino', 'theirs') } } }],
  });
  expect(found(local)).toEqual([[id(8)]]);
  const remote = await postgres.check('ours', [{ sql: { query, with: { other: 'theirs.csv' } } }, { not_null: 'id' }]);
  expect(found(remote)).toEqual([expect.stringContaining('runs on PostgreSQL, which cannot read theirs.csv'), []]);
});

test('a million rows on each side are compared within a small memory limit', async () => {
  await postgres.run('create table many as select n, md5(n::text) as digest from generate_series(2, 1000001) n');
  await trino.run(
    `create table many as select n, lower(to_hex(md5(to_utf8(cast(n + if(n = 7, 1, 0) as varchar))))) as digest from (${numbers(6)})`,
  );
  const checks = [{ reconcile: { to: place('trino', 'many'), key: 'n' } }];
  const { suites } = await check({ ...place('postgres', 'many'), checks }, { memory: '200MB' });
  expect(found(suites[0], 'n')).toEqual([[1, 7, 1_000_001]]);
});
