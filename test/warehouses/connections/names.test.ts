import { beforeAll, describe, expect, it } from 'vitest';
import type { Warehouse } from '../../../src/sources/warehouse/warehouse.ts';
import { ALL, changed, failure, open, TRANSACTIONAL, useScratch } from './fixtures.ts';

const LONGEST = 'n'.repeat(63);
const NAMES = ['orders', 'select', 'a.b', 'v1.2.3', 'it\'s "x" `y` \\', '"quoted"', LONGEST];

const found = async (warehouse: Warehouse, name: string): Promise<unknown> =>
  (await warehouse.findTable(name)).path.at(-1);

function quoted(server: string, name: string): string {
  const quote = server.startsWith('m') ? '`' : '"';
  return quote + name.replaceAll(quote, quote + quote) + quote;
}

describe.each(ALL)('names on %s', (server) => {
  const scratch = useScratch(server, ...NAMES.map((name) => `create table ${quoted(server, name)} (id int)`));
  beforeAll(() => scratch.run('create view recent as select id from orders'));

  it('may be bare, qualified, quoted or in another case', async () => {
    const warehouse = await open(scratch.url);
    const { schema } = scratch;
    const names = ['orders', 'ORDERS', '"orders"', `${schema}.orders`, `${schema.toUpperCase()}."Orders"`];
    if (server === 'trino') names.push(`Memory.${schema}.orders`);
    for (const name of names) {
      const table = await warehouse.findTable(name);
      expect([table.label, table.isView, table.path.slice(-2)]).toEqual(['orders', false, [schema, 'orders']]);
    }
    expect(await warehouse.findTable('recent')).toMatchObject({ isView: true, columns: [{ name: 'id' }] });
  });

  it('may hold dots without quotes', async () => {
    const warehouse = await open(scratch.url);
    expect(await found(warehouse, 'a.b')).toBe('a.b');
    expect(await found(warehouse, `${scratch.schema}.v1.2.3`)).toBe('v1.2.3');
  });

  it('are listed with labels that find them again', async () => {
    const warehouse = await open(scratch.url);
    const tables = (await warehouse.listTables(scratch.schema.toUpperCase())) ?? [];
    expect(tables.map(({ path }) => path.at(-1)).sort()).toEqual([...NAMES, 'recent'].sort());
    for (const { label, path } of tables) expect((await warehouse.findTable(label)).path).toEqual(path);
    expect(await warehouse.listTables('nope')).toBeUndefined();
  });

  it.each([`${LONGEST}x`, LONGEST.repeat(4), 'order_', 'orders%', 'orders\0', '😀', '😀.😀', '', '.', "'", 'a.b.c.d'])(
    'do not take %j for another',
    async (name) => {
      expect((await failure((await open(scratch.url)).findTable(name))).message).toContain('does not exist');
    },
  );

  it('are suggested', async () => {
    const warehouse = await open(scratch.url);
    const advice = async (name: string): Promise<string> => (await failure(warehouse.findTable(name))).message;
    expect(await advice('ordres')).toContain('Did you mean "orders"?');
    expect(await advice(`${scratch.schema}x.orders`)).toContain(`Did you mean "${scratch.schema}"?`);
    if (server === 'trino') expect(await advice('memry.default.orders')).toContain('Did you mean "memory"?');
  });

  it('must be whole if the URL has no default', async () => {
    const url = server === 'postgres' ? `${scratch.url}?schema=nope` : changed(scratch.url, { pathname: '' });
    const warehouse = await open(url);
    expect((await failure(warehouse.findTable('orders'))).message).toContain('Name it in full');
    const whole = `${server === 'trino' ? 'memory.' : ''}${scratch.schema}`;
    expect((await warehouse.findTable(`${whole}.orders`)).label).toBe(`${whole}.orders`);
    expect(await warehouse.listTables(whole)).toHaveLength(NAMES.length + 1);
  });
});

describe.each(TRANSACTIONAL)('names that differ in case on %s', (server) => {
  const scratch = useScratch(
    server,
    `create table ${quoted(server, 'Sales')} (a int primary key)`,
    `create table ${quoted(server, 'SALES')} (b int)`,
  );

  it('must be written exactly', async () => {
    const warehouse = await open(scratch.url);
    expect(await warehouse.findTable('SALES')).toMatchObject({ columns: [{ name: 'b' }], uniqueKeys: [] });
    expect((await failure(warehouse.findTable('sales'))).message).toContain('Write it exactly');
  });
});

describe('the search path on postgres', () => {
  const scratch = useScratch(
    'postgres',
    'create schema one; create schema "one.two"',
    'create table one.t (); create table public.t (); create table public.u ()',
    'create table one."two.x" (); create table "one.two".x ()',
  );

  it('is followed in order', async () => {
    const warehouse = await open(`${scratch.url}?options=-csearch_path%3Done,public`);
    expect((await warehouse.findTable('T')).path).toEqual(['one', 't']);
    expect((await warehouse.listTables('public'))?.map(({ label }) => label)).toEqual(['public.t', 'u']);
  });

  it('does not choose between two readings', async () => {
    const warehouse = await open(scratch.url);
    expect((await failure(warehouse.findTable('one.two.x'))).message).toContain('"one"."two.x" or "one.two"."x"');
    expect(await found(warehouse, '"one.two".x')).toBe('x');
  });
});
