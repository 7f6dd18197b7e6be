import { describe, expect, it } from 'vitest';
import { changed, countRows, failure, MYSQL_FAMILY, numbers, open, userWith, useScratch } from './fixtures.ts';

describe('settings on postgres', () => {
  const scratch = useScratch('postgres', 'create schema "Sales"', 'create table "Sales".t as select 1 as id');
  const PROBE = String.raw`select '\', timestamptz '2024-02-01 00:00Z', interval '1 day', 0.1::float8 + 0.2, 'é'::bytea`;
  const EXPECTED = [['\\', '2024-02-01 00:00:00+00', '1 day', '0.30000000000000004', '\\xc3a9']];

  it("override the role's and the URL's", async () => {
    const url = await userWith('postgres', scratch);
    const role = `alter role ${new URL(url).username} set`;
    await scratch.run(`${role} datestyle = 'German'; ${role} bytea_output = escape; ${role} client_encoding = latin1`);
    const options = '-c standard_conforming_strings=off -c intervalstyle=iso_8601 -c extra_float_digits=-3';
    expect(await (await open(`${url}?options=${encodeURIComponent(options)}`)).query(PROBE)).toEqual(EXPECTED);
  });

  it('cannot be changed by a query', async () => {
    const warehouse = await open(scratch.url);
    await warehouse.query("select set_config('timezone', 'Asia/Tokyo', false)");
    await failure(warehouse.query("select set_config('transaction_read_only', 'off', true)"));
    expect(await warehouse.query(PROBE)).toEqual(EXPECTED);
  });

  it("take the URL's schema", async () => {
    expect((await (await open(`${scratch.url}?schema=Sales`)).findTable('t')).path).toEqual(['Sales', 't']);
  });

  it('allow a parallel plan', async () => {
    await scratch.run(`create table big as ${numbers(5)}; analyze big`);
    await scratch.run('create function pid() returns int volatile parallel safe return pg_backend_pid()');
    const options = '-c parallel_setup_cost=0 -c min_parallel_table_scan_size=0 -c parallel_leader_participation=off';
    const warehouse = await open(`${scratch.url}?options=${encodeURIComponent(options)}`);
    const [[leader]] = await warehouse.query('select pid()');
    expect(await warehouse.query(`select count(*) from big where pid() + n - n = ${leader}`)).toEqual([['0']]);
  });

  it('count a name that came from a row as a fault in the data', async () => {
    const warehouse = await open(scratch.url);
    expect((await failure(warehouse.query('select (id || \'x\')::regclass from "Sales".t'))).fault).toBe('data');
  });
});

describe.each(MYSQL_FAMILY)('settings on %s', (server) => {
  const scratch = useScratch(server, 'create table t (id int)');

  it('need no privilege, and make text compare exactly', async () => {
    const warehouse = await open(await userWith(server, scratch, 'select on t'));
    expect(await warehouse.query("select @@sql_mode, 'a' = 'A', 'a' = 'a ', 1 / 3")).toEqual([
      ['', '0', '0', `0.${'3'.repeat(30)}`],
    ]);
  });

  it('follow the server, not the scheme', async () => {
    const dialects = await import('../../../src/sources/mysql/dialect.ts');
    const { dialect } = await open(changed(scratch.url, { protocol: 'mariadb:' }));
    expect(dialect).toBe(server === 'mariadb' ? dialects.MARIADB : dialects.MYSQL);
  });

  it.each([
    "concat(repeat('a', 40), '!') regexp '^(a+)+$'",
    'cast(1000 as decimal(2, 0))',
    "cast(repeat('9', 200) as decimal(65, 0))",
    "cast('1e999' as double)",
    "cast('99999999999999999999' as signed)",
    "date_add('9999-12-31', interval 1 day)",
    "timediff('2020-01-01 00:00:00', '2000-01-01 00:00:00')",
    "length(repeat('x', 1e9))",
    "(select length(group_concat(repeat('x', 999999))) from information_schema.collations)",
  ])('make a fault of the wrong value of %s', async (value) => {
    const warehouse = await open(scratch.url);
    expect((await failure(warehouse.query(`select ${value}`))).fault).toBe('data');
    expect((await failure(countRows(warehouse.stream(`select ${value}`)))).fault).toBe('data');
    expect(await warehouse.query('select 1')).toEqual([['1']]);
  });

  it('let harmless warnings pass', async () => {
    const sql = "select 1 / 0, log(0), 'abc' + 0, cast('1.5' as signed), cast('soon' as date)";
    expect(await (await open(scratch.url)).query(sql)).toEqual([[null, null, '0', '1', null]]);
  });

  it('say when there were too many warnings to see', async () => {
    const warehouse = await open(scratch.url);
    await warehouse.query(`select sum(cast(concat('x', n) as signed)) from (${numbers(4)}) numbers`);
    expect(warehouse.notes).toEqual([expect.stringContaining('more warnings than the server keeps')]);
  });

  it('offer the server no local file', async () => {
    const warehouse = await open(scratch.url);
    const error = await failure(warehouse.query("load data local infile 'package.json' into table t"));
    expect(error.message).toMatch(/disabled|only reads/);
  });
});
