import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sourceSetting } from '../../src/checks/profile/source-setting.ts';
import { distinctSuiteNames, suiteName } from '../../src/checks/profile/suite-paths.ts';
import { initCommand } from '../../src/cli/init.ts';
import { check, profile } from '../../src/index.ts';
import { folder, made, write } from './files.ts';

test('init writes a suite with relative paths, and replaces it only when forced', async () => {
  const printed = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const data = write('people.csv', 'id\n1\n2\n');
  const flags = { out: path.join(folder, 'suites', 'people.yml'), header: true };
  await initCommand(data, flags);
  expect(readFileSync(flags.out, 'utf8')).toMatch(/^# Drafted.*dataset: \.\.\/people\.csv/s);
  expect(printed).toHaveBeenCalledWith(expect.stringContaining('assay check '));
  await expect(initCommand(data, flags)).rejects.toThrow('--force');

  const schema = 'node_modules/assay-dq/schema/suite.schema.json';
  mkdirSync(path.dirname(path.join(folder, schema)), { recursive: true });
  write(schema, '{}');
  await initCommand(data, { ...flags, force: true });
  expect(readFileSync(flags.out, 'utf8').split('\n')[0]).toBe(`# yaml-language-server: $schema=../${schema}`);
  printed.mockRestore();
});

test.each([
  ['data/orders.csv.gz', 'orders'],
  ['exports/*.parquet', 'exports'],
  ['exports/sales_*.csv', 'sales'],
  ['Q1 report.xlsx', 'Q1-report'],
  ['assay.csv', 'assay-suite'],
])('a suite for %s is named %s', (dataset, name) => {
  expect(suiteName(dataset, false)).toBe(name);
});

test('tables get names that are safe and distinct as files', () => {
  expect(distinctSuiteNames(['Orders', 'orders', '../x', '..', 'nul', 'ASSAY', 'é'.repeat(300)])).toEqual([
    ...['Orders', 'orders-2', 'x', 'suite', 'nul-suite', 'ASSAY-suite'],
    'é'.repeat(60),
  ]);
});

test('init drafts a whole schema, and reports a table that it cannot read', async () => {
  const file = await made(
    'shop.duckdb',
    `attach $file as shop; use shop; create schema sales;
     create table sales.people (id integer primary key, email text);
     create table sales.orders (who integer references sales.people (id));
     create view sales.broken as select error('no good') as x`,
  );
  const [printed, complaints] = [process.stdout, process.stderr].map((to) =>
    vi.spyOn(to, 'write').mockReturnValue(true),
  );
  onTestFinished(() => {
    vi.restoreAllMocks();
    process.exitCode = 0;
  });
  const flags = { source: `duckdb:${file}`, out: path.join(folder, 'sales'), header: true };
  await expect(initCommand('sales.*', { ...flags, mask: ['emial'] })).rejects.toThrow('has a column "emial"');
  await expect(initCommand('sails.*', flags)).rejects.toThrow('there is no schema "sails"');

  await initCommand('sales.*', { ...flags, mask: ['email'] });
  expect(process.exitCode).toBe(2);
  expect(complaints).toHaveBeenCalledWith(expect.stringContaining('sales.broken has no suite'));
  expect(printed).toHaveBeenCalledWith(expect.stringContaining(`assay check ${flags.out}`));
  const suite = (name: string): string => readFileSync(path.join(flags.out, `sales.${name}.yml`), 'utf8');
  expect(suite('orders')).toContain('references: {column: who, to: sales.people, key: id}');
  expect(suite('people')).toContain('mask: [email]');
  expect((await check(flags.out)).status).toBe('fail');
});

const variable = (name: string): string => `\${${name}}`;
const [PASSWORD, TOKEN] = ['ASSAY_SOURCE_PASSWORD', 'ASSAY_SOURCE_TOKEN'].map(variable);

test.each([
  ['postgres://me:s3%40cret@db:5432/shop', `postgres://me:${PASSWORD}@db:5432/shop`, 1],
  ['mysql://me@db/shop?pool=2&Pass_%77ord=s3cret', `mysql://me@db/shop?pool=2&Pass_%77ord=${PASSWORD}`, 1],
  ['trino://db:443/hive?accessToken=s3cret&user=me', `trino://db:443/hive?accessToken=${TOKEN}&user=me`, 1],
  [`postgres://me:s3${variable('REST')}@db/shop`, `postgres://me:${PASSWORD}@db/shop`, 1],
  [`postgres://me:${variable('OWN')}@db/shop`, `postgres://me:${variable('OWN')}@db/shop`, 0],
  ['postgres://me@db:5432/shop', 'postgres://me@db:5432/shop', 0],
])('a draft names %s without its secret', (given, source, notes) => {
  expect(sourceSetting(given, given, '.')).toEqual({
    source,
    notes: Array(notes).fill(expect.stringContaining('set')),
  });
});

test("a server's URL in place of the dataset is not repeated", async () => {
  await expect(profile('postgres://me:s3cret@db/shop')).rejects.toThrow(/^(?!.*s3cret).*--source/);
});
