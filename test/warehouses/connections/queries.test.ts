import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { ALL, countRows, failure, longQuery, numbers, open, TRANSACTIONAL, useScratch } from './fixtures.ts';
import { Relay } from './proxy.ts';

describe.each(ALL)('queries on %s', (server) => {
  const scratch = useScratch(server, 'create table t (id int)', 'insert into t values (1), (2)');

  it('gives every cell as text', async () => {
    const warehouse = await open(scratch.url);
    const sql = `select 9007199254740991, 12345678901234567890.50, 'é😀 ?', '', null, date '2024-02-29',
      timestamp '2024-02-29 01:02:03.456789'`;
    expect(await warehouse.query(sql)).toEqual([
      ['9007199254740991', '12345678901234567890.50', 'é😀 ?', '', null, '2024-02-29', '2024-02-29 01:02:03.456789'],
    ]);
  });

  it('never rounds a wide integer', async () => {
    const answer = (await open(scratch.url)).query('select 9007199254740993');
    if (server === 'trino') expect((await failure(answer)).message).toContain('would be rounded');
    else expect(await answer).toEqual([['9007199254740993']]);
  });

  it('works in UTC, under the name assay', async () => {
    const mysql = `select @@time_zone, attr_value from performance_schema.session_connect_attrs
      where processlist_id = connection_id() and attr_name = 'program_name'`;
    const sql = {
      postgres: "select current_setting('timezone'), current_setting('application_name')",
      trino: `select current_timezone(), source from system.runtime.queries where query like '%${scratch.schema}%'
        and state not in ('FINISHED', 'FAILED')`,
    }[server];
    expect(await (await open(scratch.url)).query(sql ?? mysql)).toEqual([[sql ? 'UTC' : '+00:00', 'assay']]);
  });

  it.each(['insert into t values (3)', 'create table u (id int)', 'drop table t'])('refuses to %s', async (sql) => {
    const warehouse = await open(scratch.url);
    expect(await failure(warehouse.query(sql))).toMatchObject({
      fault: 'query',
      message: expect.stringContaining('only reads'),
    });
    await warehouse.query('commit').catch(() => {});
    await failure(warehouse.query(sql));
    expect(await warehouse.query('select count(*) from t')).toEqual([['2']]);
  });

  it('refuses a second statement', async () => {
    const warehouse = await open(scratch.url);
    await failure(warehouse.query('select 1; commit; drop table t'));
    await failure(countRows(warehouse.stream('select 1; commit; drop table t')));
    expect(await warehouse.query('select count(*) from t')).toEqual([['2']]);
  });

  it('tells faults in the query from faults in the data, and carries on', async () => {
    const warehouse = await open(scratch.url);
    const faultOf = async (sql: string): Promise<string> => (await failure(warehouse.query(sql))).fault;
    expect(await faultOf('select nope from t')).toBe('query');
    expect(await faultOf('select from where')).toBe('query');
    expect((await failure(warehouse.query('select * from nope'))).message).toMatch(/a table is missing.*nope/);
    expect(await faultOf('select 9223372036854775807 + id from t')).toBe('data');
    expect(await warehouse.query('select 1')).toEqual([['1']]);
    expect(warehouse.notes).toEqual([]);
  });

  it('takes queries in turn', async () => {
    const warehouse = await open(scratch.url);
    const answers = await Promise.allSettled(['1', 'nope', '3'].map((value) => warehouse.query(`select ${value}`)));
    expect(answers).toMatchObject([{ value: [['1']] }, { status: 'rejected' }, { value: [['3']] }]);
  });

  it('streams every row once', async () => {
    const warehouse = await open(scratch.url);
    const values = [];
    for await (const batch of warehouse.stream(numbers(4))) values.push(...batch.flat());
    expect([values.length, new Set(values).size]).toEqual([10_000, 10_000]);
    expect(await countRows(warehouse.stream('select * from t where id < 0'))).toBe(0);
  });

  it('throws a fault that comes late in a stream', async () => {
    const warehouse = await open(scratch.url);
    const sql = `select (9223372036854775807 - 9999 + n) % 7 from (${numbers(4)}) numbers`;
    expect((await failure(countRows(warehouse.stream(sql)))).fault).toBe('data');
    expect(await warehouse.query('select 1')).toEqual([['1']]);
  });

  it('reads no further while the reader is away, and stops the query when the loop is left', async () => {
    const relay = await Relay.to(scratch.url);
    const warehouse = await open(relay.url);
    const query = longQuery(server, scratch, 'endless');
    const bytesInAWhile = async (): Promise<number> => {
      const before = relay.bytesFromServer;
      await sleep(500);
      return relay.bytesFromServer - before;
    };
    for await (const _ of warehouse.stream(query.sql)) {
      await expect.poll(bytesInAWhile, { timeout: 30_000 }).toBe(0);
      await expect(warehouse.query('select 1')).rejects.toThrow('while a stream');
      break;
    }
    await query.stopped();
    expect(await countRows(warehouse.stream('select * from t'))).toBe(2);
    expect(warehouse.notes).toEqual([]);
  });

  it('describes a query without running it', async () => {
    const warehouse = await open(scratch.url);
    const { sql } = longQuery(server, scratch);
    const columns = await warehouse.describe(`(select 1.50 as price, (${sql}) as slow)`);
    expect(columns.map(({ name }) => name)).toEqual(['price', 'slow']);
  });
});

describe.each(TRANSACTIONAL)('the snapshot on %s', (server) => {
  const scratch = useScratch(server, 'create table t (id int)');

  it('dates from opening, and outlasts a fault, a time-out and an abandoned stream', async () => {
    const warehouse = await open(scratch.url, { timeout: 2000 });
    await scratch.run('insert into t values (1)');
    await failure(warehouse.query('select nope'));
    await failure(warehouse.query(longQuery(server, scratch).sql));
    for await (const _ of warehouse.stream(longQuery(server, scratch, 'endless').sql)) break;
    expect(await warehouse.query('select count(*) from t')).toEqual([['0']]);
    expect(await (await open(scratch.url)).query('select count(*) from t')).toEqual([['1']]);
  });
});
