import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ALL, countRows, failure, longQuery, open, TRANSACTIONAL, useScratch, warehouses } from './fixtures.ts';
import { listen, Relay } from './proxy.ts';

describe.each(ALL)('limits on %s', (server) => {
  const scratch = useScratch(server);

  it('cancels a query that passes the time limit', async () => {
    const warehouse = await open(`${scratch.url}?timeout=3s`);
    const query = longQuery(server, scratch);
    const [error] = await Promise.all([failure(warehouse.query(query.sql)), query.started()]);
    expect(error).toMatchObject({ fault: 'timeout', message: expect.stringMatching(/limit of 3s.*--timeout/) });
    await query.stopped();
    expect(await warehouse.query('select 1')).toEqual([['1']]);
    expect(warehouse.notes).toEqual([]);
  });

  it("prefers the option to the URL's limit, even one too short for the query to start", async () => {
    const warehouse = await open(`${scratch.url}?timeout=1h`, { timeout: 1 });
    const query = longQuery(server, scratch);
    expect((await failure(warehouse.query(query.sql))).message).toContain('0.001s');
    await query.stopped();
  });

  it('limits a stream whose reader is away', async () => {
    const warehouse = await open(scratch.url, { timeout: 3000 });
    const query = longQuery(server, scratch, 'endless');
    const batches = warehouse.stream(query.sql);
    await batches.next();
    await query.stopped();
    expect((await failure(countRows(batches))).fault).toBe('timeout');
  });

  it.each(['cancel', 'abort', 'close'])('stops queries on the server on %s, and starts no more', async (way) => {
    const controller = new AbortController();
    const all = warehouses({ signal: controller.signal });
    const [first, second] = [await all.open(scratch.url), await all.open(scratch.url)];
    const queries = [longQuery(server, scratch), longQuery(server, scratch)];
    const errors = Promise.all([
      failure(first.query(queries[0].sql)),
      failure(countRows(second.stream(queries[1].sql))),
    ]);
    // PostgreSQL lists a stream by its `fetch`.
    await (server === 'postgres' ? queries[0] : queries[1]).started();
    await queries[0].started();
    if (way === 'abort') controller.abort(new Error('enough'));
    else await all[way]();
    const message = { cancel: 'the run was cancelled', abort: 'enough', close: 'the source was closed' }[way];
    expect((await errors).map((error) => error.message)).toEqual([message, message]);
    for (const query of queries) await query.stopped();
    await expect(first.query('select 1')).rejects.toThrow(message);
    await expect(all.open(scratch.url)).rejects.toThrow(message);
  });

  it('leaves the server to stop the query of a process that is killed', async () => {
    const query = longQuery(server, scratch);
    const script = `const { Warehouses } = await import('./src/sources/warehouse/warehouses.ts');
      await (await new Warehouses({ timeout: 4000 }).open(process.argv[1])).query(process.argv[2]);`;
    const child = spawn(process.execPath, [
      '--import=tsx',
      '--input-type=module',
      '-e',
      script,
      scratch.url,
      query.sql,
    ]);
    const exit = once(child, 'exit');
    await query.started().finally(() => child.kill('SIGKILL'));
    expect(await exit).toEqual([null, 'SIGKILL']);
    await query.stopped();
  });

  it('gives up on a server that goes silent, and then reconnects', async () => {
    const relay = await Relay.to(scratch.url);
    const warehouse = await open(relay.url, { timeout: 2000 });
    relay.isSilent = true;
    expect((await failure(warehouse.query('select 1'))).fault).toBe('timeout');
    relay.isSilent = false;
    expect(await warehouse.query('select 1')).toEqual([['1']]);
    expect(warehouse.notes).toHaveLength(1);
  });

  it('cancels and closes though the server is silent', async () => {
    const relay = await Relay.to(scratch.url);
    const all = warehouses();
    const warehouse = await all.open(relay.url);
    relay.isSilent = true;
    const sent = relay.fromClient.length;
    const error = failure(warehouse.query('select 1'));
    await expect.poll(() => relay.fromClient.length).toBeGreaterThan(sent);
    await all.cancel();
    await all.close();
    expect((await error).message).toBe('the run was cancelled');
  });

  it('gives up on a server that never greets', async () => {
    const url = scratch.url.replace(/:\d+\//, `:${await listen(() => {})}/`);
    expect((await failure(open(`${url}?connect_timeout=0.2s`))).message).toMatch(/does not answer.*within 0.2s/);
  });

  it('makes an open wait for a free connection, and reuses it', async () => {
    const relay = await Relay.to(`${scratch.url}?pool=2&sslmode=disable`);
    const all = warehouses();
    const [first, second] = [await all.open(relay.url), await all.open(relay.url)];
    let isOpen = false;
    const third = all.open(relay.url).finally(() => {
      isOpen = true;
    });
    await (await all.open(scratch.url)).query('select 1');
    await second.query('select 1');
    expect(isOpen).toBe(false);
    await first.close();
    expect(await (await third).query('select 1')).toEqual([['1']]);
    expect(relay.connections).toBe(2);
    await expect(first.query('select 1')).rejects.toThrow('closed');

    const fourth = failure(all.open(relay.url));
    await all.cancel();
    expect((await fourth).message).toBe('the run was cancelled');
  });
});

describe.each(TRANSACTIONAL)('locks on %s', (server) => {
  const scratch = useScratch(server, 'create table t (id int)');

  it('are not waited for until the time limit', async () => {
    const warehouse = await open(scratch.url);
    await scratch.run(server === 'postgres' ? 'begin; lock table t' : 'lock tables t write');
    onTestFinished(async () => void (await scratch.run(server === 'postgres' ? 'rollback' : 'unlock tables')));
    expect((await failure(warehouse.query('select * from t'))).message).toContain('locked by someone else');
  });

  it('are let go on closing', async () => {
    const warehouse = await open(scratch.url);
    await warehouse.query('select * from t');
    await warehouse.close();
    await expect(scratch.run('drop table t')).resolves.toBeDefined();
  });
});
