import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { initCommand } from '../../src/cli/init.ts';
import { check, draftSuite, draftSuites } from '../../src/index.ts';
import { folder } from '../support.ts';
import { PASSWORD, SERVERS, type Server } from './services.ts';
import { ORDERS, useTwins, watchWire } from './twins.ts';

const withoutSource = (yaml: string): string => yaml.replace(/^(source:|# To run it).*\n/gm, '');

/** Runs the suites in a folder, as a user who has set the password. */
async function expectToRun(dir: string): Promise<void> {
  vi.stubEnv('ASSAY_SOURCE_PASSWORD', PASSWORD);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { suites } = await check(dir);
  expect(suites.flatMap(({ results }) => results.flatMap(({ error }) => error ?? []))).toEqual([]);
}

describe.each(Object.keys(SERVERS) as Server[])('init on %s', (server) => {
  const twins = useTwins(server);
  const both = (table: string, options = {}) =>
    Promise.all(twins.sources.map(async (source) => (await draftSuite(table, { source, ...options })).yaml));

  test('a small table has the draft that it has in DuckDB, which runs and holds no password', async () => {
    await twins.run(...ORDERS);
    const [actual = '', expected = ''] = await both('orders');
    expect(withoutSource(actual)).toBe(withoutSource(expected));
    expect(actual).not.toMatch(new RegExp(`${PASSWORD}|cannot run`));
    expect(parse(actual)).toMatchObject({ key: 'id', columns: { due: { format: 'DD/MM/YYYY' } } });
    await expectToRun(folder({ 'orders.yml': actual }));
  });

  test('a key of two columns is found, and no masked value leaves the server', async () => {
    await twins.run(
      'create table "lines" as select id % 12 as order_id, floor(id / 12) as line_key, id % 10 as x, sku from orders',
    );
    const project = folder({ 'assay.yml': `sources: {shop: {url: '${twins.sources[0]}', mask: sku}}` });
    const wire = watchWire();
    const { yaml } = await draftSuite('lines', { source: 'shop', folder: project });
    expect(parse(yaml)).toMatchObject({ source: 'shop', key: ['order_id', 'line_key'] });
    expect(wire().received).not.toContain('SKU');
  });

  if (server !== 'trino')
    test('what the catalog declares becomes checks', async () => {
      await twins.run(
        'create table shops (country varchar(2), nr integer, name varchar(9) not null unique, primary key (country, nr))',
        `create table tills (label varchar(9) not null, id integer primary key, country varchar(2), shop integer,
        unique (label, shop), foreign key (country, shop) references shops (country, nr))`,
      );
      const [actual = '', expected = ''] = await both('tills');
      expect(withoutSource(actual)).toBe(withoutSource(expected));
      expect(parse(actual).checks.slice(2)).toEqual([
        { primary_key: 'id' },
        { unique: { column: ['label', 'shop'], where: '"shop" is not null' } },
        { references: { column: ['country', 'shop'], to: 'shops', key: ['country', 'nr'] } },
        { not_null: 'label' },
      ]);
      const masked = parse((await draftSuite('shops', { source: twins.sources[0], mask: ['nr'] })).yaml);
      expect(masked.key).toBeUndefined();
      expect(masked.checks).toEqual(expect.arrayContaining([{ primary_key: ['country', 'nr'] }, { unique: 'name' }]));
    });

  describe('for a whole schema', () => {
    const schema = useTwins(server);

    test('each table and view gets a suite that runs', async () => {
      await schema.run(
        'create table "a b" (id integer)',
        'create table "a-b" (id integer)',
        'create view assay as select id from "a b"',
      );
      const printed = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
      onTestFinished(() => printed.mockRestore());
      const flags = { source: schema.sources[0], out: folder(), header: true };
      await initCommand('*', flags);
      expect(readdirSync(flags.out).sort()).toEqual(['a-b-2.yml', 'a-b.yml', 'assay-suite.yml']);
      expect(parse(readFileSync(`${flags.out}/a-b-2.yml`, 'utf8'))).toMatchObject({ name: 'a-b-2', dataset: 'a-b' });
      expect(String(printed.mock.calls)).not.toContain(PASSWORD);
      await expectToRun(flags.out);

      const wire = watchWire();
      await expect(initCommand(`${schema.scratch.schema}.*`, flags)).rejects.toThrow('already exist. Add --force');
      expect(wire().queries).toEqual([]);
      await expect(draftSuite(schema.scratch.schema, flags)).rejects.toThrow(`write '${schema.scratch.schema}.*'`);
    });

    if (server === 'postgres')
      test('foreign keys cross schemas, and a broken view costs no other suite', async () => {
        await schema.scratch.run(`create schema sales;
        create table people (id integer primary key); create table sales.json (id integer primary key);
        create table sales.orders (who integer references people references sales.json);
        create view sales.broken as select 1 / (random() * 0)::integer as x`);
        const [broken, , orders] = await draftSuites('sales.*', { source: schema.sources[0] });
        expect(broken).toMatchObject({ table: 'sales.broken', error: expect.stringContaining('division by zero') });
        const yaml = orders?.draft?.yaml ?? '';
        const targets = parse(yaml).checks.flatMap(({ references }) => references?.to ?? []);
        expect(targets.sort()).toEqual(['people', 'sales."json"']);
        await expectToRun(folder({ 'orders.yml': yaml }));
      });
  });
});
