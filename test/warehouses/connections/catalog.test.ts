import { describe, expect, it } from 'vitest';
import type { StoredTable } from '../../../src/sources/warehouse/warehouse.ts';
import { ALL, changed, failure, MYSQL_FAMILY, open, TRANSACTIONAL, userWith, useScratch } from './fixtures.ts';

const guarantees = ({ columns, uniqueKeys }: StoredTable): unknown => ({
  required: columns.filter(({ isRequired }) => isRequired).map(({ name }) => name),
  unique: uniqueKeys.map(String).sort(),
});
const NONE = { required: [], unique: [] };

/** Types as they are declared, and as they are reported where that differs. */
const MYSQL_TYPES = [
  'tinyint(1)',
  'decimal(65,30)',
  'decimal(9,0) unsigned',
  'float',
  'double',
  'bit(3)',
  'char(2)',
  'varchar(7)',
  'binary(4)',
  'varbinary(4)',
  'tinytext',
  'text',
  'mediumtext',
  'longtext',
  'blob',
  'longblob',
  'date',
  'time(3)',
  'datetime',
  'datetime(6)',
  'timestamp(2)',
  ['varchar(3) character set latin1 collate latin1_bin', 'varchar(3)'],
];
const TYPES = {
  postgres: [
    'bigint',
    'numeric(9,2)',
    'numeric',
    'character(3)',
    'timestamp(3) with time zone',
    'jsonb',
    'integer[]',
    ['price', 'numeric(7,2)'],
    ['dear', 'numeric(7,2)'],
    ['dear[]', 'numeric(7,2)[]'],
    ['prices', 'numeric(7,2)[]'],
    ['mood', 'enum'],
    ['mood[]', 'enum[]'],
    ['pair', 'record'],
    'point',
    'name',
  ],
  mariadb: [...MYSQL_TYPES, 'uuid', ['json', 'longtext']],
  mysql: [...MYSQL_TYPES, 'json', 'int unsigned', 'bigint', 'year'],
  trino: [
    'bigint',
    'decimal(38,2)',
    'varchar',
    'char(3)',
    'timestamp(6) with time zone',
    'array(date)',
    'interval day to second',
    'map(varchar, decimal(3,1))',
    'row("Unit Price" double)',
  ],
};
const POSTGRES_TYPES = `create domain price numeric(7,2); create domain dear price; create domain prices dear[];
  create type mood as enum ('calm'); create type pair as (a int, b int)`;

describe.each(ALL)('types on %s', (server) => {
  const types = TYPES[server].map((type) => [type].flat());
  const scratch = useScratch(
    server,
    server === 'postgres' ? POSTGRES_TYPES : 'select 1',
    `create table t (${types.map(([declared], index) => `c${index} ${declared}`)})`,
  );

  it('read the same for a table and a query', async () => {
    const warehouse = await open(scratch.url);
    const expected = types.map((type, index) => ({ name: `c${index}`, type: type.at(-1) }));
    expect((await warehouse.findTable('t')).columns).toMatchObject(expected);
    expect(await warehouse.describe('(select * from t)')).toEqual(expected);
  });
});

describe.each(TRANSACTIONAL)('constraints and privileges on %s', (server) => {
  const scratch = useScratch(
    server,
    'create table shops (region int, id int, code int not null, note int, primary key (id, region), unique (code))',
    'create table tills (r int, s int, foreign key (s, r) references shops (id, region))',
    'create view joined as select code from tills left join shops on s = id',
  );

  it('reports keys in their order', async () => {
    const warehouse = await open(scratch.url);
    const shops = await warehouse.findTable('shops');
    expect(shops.primaryKey).toEqual(['id', 'region']);
    expect(guarantees(shops)).toEqual({ required: ['region', 'id', 'code'], unique: ['code', 'id,region'] });
    expect((await warehouse.findTable('tills')).foreignKeys).toEqual([
      { columns: ['s', 'r'], to: { path: [scratch.schema, 'shops'], label: 'shops' }, key: ['id', 'region'] },
    ]);
  });

  it('promises nothing of a view or a query', async () => {
    const warehouse = await open(scratch.url);
    expect(guarantees(await warehouse.findTable('joined'))).toEqual(NONE);
    expect((await warehouse.describe('(select code from shops)'))[0]?.isRequired).toBeFalsy();
  });

  it('marks denied columns, and takes no part of a key for the whole', async () => {
    const warehouse = await open(await userWith(server, scratch, 'select (id), update (note) on shops'));
    const { columns, uniqueKeys } = await warehouse.findTable('shops');
    expect(columns.filter(({ isDenied }) => !isDenied).map(({ name }) => name)).toEqual(['id']);
    expect(columns.map(({ name }) => name)).toContain('note');
    expect(uniqueKeys).not.toContainEqual(['id']);
    expect((await failure(warehouse.query('select note from shops'))).message).toContain('no privilege');
  });

  it('says that there is no privilege, and lists only what may be read', async () => {
    const warehouse = await open(await userWith(server, scratch, 'select on joined', 'insert on tills'));
    for (const name of ['tills', 'shops']) {
      expect((await failure(warehouse.findTable(name))).message).toContain('no privilege');
    }
    expect((await warehouse.listTables(scratch.schema))?.map(({ label }) => label)).toEqual(['joined']);
    expect((await warehouse.findTable('joined')).columns).toMatchObject([{ name: 'code', isDenied: false }]);
  });
});

describe('kinds of table on postgres', () => {
  const scratch = useScratch(
    'postgres',
    `create foreign data wrapper nothing; create server far foreign data wrapper nothing;
     create foreign table remote (id int not null) server far;
     create table parent (id int primary key); create table child () inherits (parent);
     create table split (id int primary key) partition by range (id);
     create table part partition of split default;
     create table pointing (id int references split);
     create table spread (id int not null) partition by range (id);
     create foreign table far_part partition of spread default server far;
     create materialized view stored as select 1 as id; create unique index on stored (id);
     create table indexed (a int, b int, c text collate "C", d text); insert into indexed (b) values (1), (1);
     create unique index on indexed (b) where b > 1; create unique index on indexed (a, lower(c));
     create unique index on indexed (d) include (a);
     create schema closed; create table closed.t (id int); grant select on closed.t to public`,
  );

  it('promise only what holds for every row read', async () => {
    await expect(scratch.run('create unique index concurrently on indexed (b)')).rejects.toThrow('could not create');
    const warehouse = await open(scratch.url);
    const of = async (name: string): Promise<unknown> => guarantees(await warehouse.findTable(name));
    for (const name of ['remote', 'parent', 'spread']) expect(await of(name)).toEqual(NONE);
    expect(await of('split')).toEqual({ required: ['id'], unique: ['id'] });
    expect(await of('stored')).toEqual({ required: [], unique: ['id'] });
    expect(await of('indexed')).toEqual({ required: [], unique: ['d'] });
    const { columns } = await warehouse.findTable('indexed');
    expect(columns.filter((column) => column.hasPlainCollation)).toMatchObject([{ name: 'd' }]);
  });

  it('leave partitions out', async () => {
    const warehouse = await open(scratch.url);
    const labels = (await warehouse.listTables('public'))?.map(({ label }) => label);
    expect(labels).toEqual(['child', 'indexed', 'parent', 'pointing', 'remote', 'split', 'spread', 'stored']);
    expect((await warehouse.findTable('pointing')).foreignKeys).toMatchObject([{ to: { label: 'split' } }]);
  });

  it('need the use of their schema', async () => {
    const warehouse = await open(await userWith('postgres', scratch));
    expect((await failure(warehouse.findTable('closed.t'))).message).toContain('no privilege');
  });
});

describe.each(MYSQL_FAMILY)('kinds of table on %s', (server) => {
  const scratch = useScratch(
    server,
    'create table piece (id int not null, unique (id)) engine MyISAM',
    'create table merged (id int not null, unique (id)) engine MERGE union (piece)',
    'create table gone (id int)',
    'create view broken as select id from gone',
    'drop table gone',
  );

  it('promise nothing of a merge of others', async () => {
    expect(guarantees(await (await open(scratch.url)).findTable('merged'))).toEqual(NONE);
  });

  it('say why a view is broken', async () => {
    expect((await failure((await open(scratch.url)).findTable('broken'))).message).toContain('references invalid');
  });
});

describe('privileges on trino', () => {
  const scratch = useScratch('trino', 'create table secret (id int)', 'create table staff (id int, secret int)');

  it('hide tables and columns, and need not include session properties', async () => {
    const warehouse = await open(changed(scratch.url, { username: 'limited' }));
    expect((await warehouse.findTable('staff')).columns).toEqual([{ name: 'id', type: 'integer' }]);
    expect((await failure(warehouse.findTable('secret'))).message).toContain('no privilege');
    expect((await failure(warehouse.query('select * from secret'))).message).toContain('no privilege');
    expect(await warehouse.listTables(scratch.schema)).toMatchObject([{ label: 'staff' }]);
  });
});
