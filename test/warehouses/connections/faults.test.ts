import { describe, expect, it } from 'vitest';
import { PASSWORD, SECURE_TRINO } from '../services.ts';
import {
  ALL,
  changed,
  countRows,
  failure,
  fakeDns,
  longQuery,
  open,
  TRANSACTIONAL,
  useScratch,
  warehouses,
} from './fixtures.ts';
import { freePort, listen, Relay } from './proxy.ts';

describe.each(ALL)('faults on %s', (server) => {
  const scratch = useScratch(server);

  async function refusal(url: string, secret?: string): Promise<string> {
    const error = await failure(open(url), secret);
    expect(error.fault).toBe('connection');
    return error.message;
  }

  it('names a wrong password', async () => {
    const url = changed(server === 'trino' ? SECURE_TRINO : scratch.url, { password: 'hunter22' });
    expect(await refusal(url, 'hunter22')).toMatch(
      /^cannot connect to .* at 127.0.0.1:\d+: .*password or token is wrong/,
    );
  });

  it('names an unknown database', async () => {
    expect(await refusal(changed(scratch.url, { pathname: '/nope' }))).toMatch(/(database|catalog).* does not exist/);
  });

  it('hides the password even where the server repeats it', async () => {
    const url = changed(server === 'trino' ? SECURE_TRINO : scratch.url, { pathname: PASSWORD });
    expect(await refusal(url)).toContain('***');
  });

  it('names an unknown host', async () => {
    fakeDns();
    expect(await refusal(changed(scratch.url, { hostname: 'nowhere.test' }))).toContain('the host is unknown');
  });

  it('names a refused connection', async () => {
    expect(await refusal(changed(scratch.url, { port: String(await freePort()) }))).toContain('was refused');
  });

  it.each(['prefer', 'disable'])('survives a server of another kind, with sslmode=%s', async (mode) => {
    const port = await listen((socket) => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi'));
    expect(await refusal(changed(scratch.url, { port, search: `sslmode=${mode}` }))).toContain('cannot connect');
  });

  it('fails the query whose connection drops, and reconnects with a note', async () => {
    const relay = await Relay.to(scratch.url);
    const warehouse = await open(relay.url, { timeout: 20_000 });
    const query = longQuery(server, scratch);
    const error = failure(warehouse.query(query.sql));
    await query.started();
    relay.drop();
    expect(await error).toMatchObject({ fault: 'connection', message: expect.stringContaining('connection was lost') });
    expect(await warehouse.query('select 1')).toEqual([['1']]);
    expect(warehouse.notes).toEqual([expect.stringContaining('new snapshot')]);
    await query.stopped();
  });

  it('fails a stream whose connection drops, rather than end it', async () => {
    const relay = await Relay.to(scratch.url);
    const batches = (await open(relay.url)).stream(longQuery(server, scratch, 'endless').sql);
    await batches.next();
    relay.drop();
    const dropping = setInterval(() => relay.drop(), 200);
    const error = await failure(countRows(batches)).finally(() => clearInterval(dropping));
    expect(error.fault).toBe('connection');
  });

  it('replaces a pooled connection that has dropped, without a note', async () => {
    const relay = await Relay.to(scratch.url);
    const all = warehouses();
    await (await all.open(relay.url)).close();
    relay.drop();
    const warehouse = await all.open(relay.url);
    expect(await warehouse.query('select 1')).toEqual([['1']]);
    expect(warehouse.notes).toEqual([]);
  });
});

describe.each(TRANSACTIONAL)('a killed session on %s', (server) => {
  const scratch = useScratch(server);

  it('fails one query', async () => {
    const warehouse = await open(scratch.url);
    const [[id]] = await warehouse.query(`select ${server === 'postgres' ? 'pg_backend_pid' : 'connection_id'}()`);
    const query = longQuery(server, scratch);
    const error = failure(warehouse.query(query.sql));
    await query.started();
    await scratch.run(server === 'postgres' ? `select pg_terminate_backend(${id})` : `kill ${id}`);
    expect((await error).fault).toBe('connection');
    expect(await warehouse.query('select 1')).toEqual([['1']]);
  });
});
