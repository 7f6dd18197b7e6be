import { randomBytes } from 'node:crypto';
import dns from 'node:dns';
import { inspect } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import type { QueryError } from '../../../src/sources/query-error.ts';
import type { Warehouse } from '../../../src/sources/warehouse/warehouse.ts';
import { Warehouses, type WarehousesOptions } from '../../../src/sources/warehouse/warehouses.ts';
import { type Administrator, type Scratch, scratchSchema } from '../administer.ts';
import { PASSWORD, SERVERS, type Server } from '../services.ts';

export const ALL = Object.keys(SERVERS) as Server[];
export const TRANSACTIONAL = ['postgres', 'mariadb', 'mysql'] as const;
export const MYSQL_FAMILY = ['mariadb', 'mysql'] as const;

const uniqueName = (): string => `assay_${randomBytes(5).toString('hex')}`;

/** A schema for the enclosing `describe`. */
export function useScratch(server: Server, ...statements: string[]): Scratch {
  const scratch = {} as Scratch;
  beforeAll(async () => {
    Object.assign(scratch, await scratchSchema(server));
    for (const sql of statements) await scratch.run(sql);
  });
  afterAll(() => scratch.close());
  return scratch;
}

/** Closed when the test ends. */
export function warehouses(options?: WarehousesOptions): Warehouses {
  const all = new Warehouses(options);
  onTestFinished(() => all.close());
  return all;
}

export const open = (url: string, options?: WarehousesOptions): Promise<Warehouse> => warehouses(options).open(url);

export const changed = (url: string, parts: Partial<URL>): string => Object.assign(new URL(url), parts).href;

/** The error that a promise rejects with, which must hold no secret however deeply it is inspected. */
export async function failure(work: Promise<unknown>, secret = PASSWORD): Promise<QueryError> {
  const error = await work.then(
    () => expect.unreachable('it should have failed'),
    (reason) => reason,
  );
  expect(inspect(error, { depth: null, showHidden: true })).not.toContain(secret);
  return error;
}

export async function countRows(batches: AsyncIterable<unknown[]>): Promise<number> {
  let rows = 0;
  for await (const batch of batches) rows += batch.length;
  return rows;
}

/** The URL of a new user who has only these grants, each of the form `select on orders`. */
export async function userWith(server: Server, scratch: Scratch, ...grants: string[]): Promise<string> {
  const username = uniqueName();
  await scratch.run(`create user ${username} ${server === 'postgres' ? 'password' : 'identified by'} '${PASSWORD}'`);
  onTestFinished(async () => {
    if (server === 'postgres') await scratch.run(`drop owned by ${username}`);
    await scratch.run(`drop user ${username}`);
  });
  for (const grant of grants) await scratch.run(`grant ${grant} to ${username}`);
  return changed(scratch.url, { username });
}

/** For the rest of the test, `remote.test` is this machine under a name that is not loopback, and no other exists. */
export function fakeDns(): void {
  const { lookup } = dns;
  const spy = vi.spyOn(dns, 'lookup').mockImplementation(((host, options, done) => {
    if (host === 'remote.test' || host === '127.0.0.1') return lookup('127.0.0.1', options, done);
    process.nextTick(done, Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: 'ENOTFOUND' }));
  }) as typeof lookup);
  onTestFinished(() => spy.mockRestore());
}

/** A query of the numbers from 1 to 10 to the given power, in a column `n`, which needs no table. */
export function numbers(power: number): string {
  const digit = `(${Array.from({ length: 10 }, (_, value) => `select ${value} as d`).join(' union all ')})`;
  const places = Array.from({ length: power }, (_, place) => place);
  const sum = places.map((place) => `p${place}.d * ${10 ** place}`).join(' + ');
  return `select 1 + ${sum} as n from ${places.map((place) => `${digit} p${place}`).join(' cross join ')}`;
}

const TRILLION = ['a', 'b', 'c'].map((name) => `unnest(sequence(1, 10000)) ${name}(${name})`).join(' cross join ');

/** One runs for hours before its first row. The other has more rows than anyone could read. */
const LONG_QUERIES = {
  postgres: { slow: 'select pg_sleep(9999)', endless: 'select generate_series(1, 99999999999)' },
  mariadb: { slow: 'select sleep(9999)', endless: 'select seq from seq_1_to_99999999999' },
  mysql: { slow: 'select sleep(9999)', endless: numbers(9).replace('select', 'select /*+ no_bnl() */') },
  trino: { slow: `select max(a + b + c) from ${TRILLION}`, endless: `select a, b, c from ${TRILLION}` },
};

const RUNNING = {
  postgres: "select query from pg_stat_activity where state = 'active'",
  mariadb: 'select info from information_schema.processlist',
  mysql: 'select info from information_schema.processlist',
  trino: "select query from system.runtime.queries where state not in ('FINISHED', 'FAILED')",
};

export interface LongQuery {
  readonly sql: string;
  /** By the server's own list. */
  isRunning(): Promise<boolean>;
  started(): Promise<void>;
  stopped(): Promise<void>;
}

export function longQuery(server: Server, admin: Administrator, kind: 'slow' | 'endless' = 'slow'): LongQuery {
  const mark = uniqueName();
  const isRunning = async (): Promise<boolean> => String(await admin.run(RUNNING[server])).includes(mark);
  const until = (state: boolean) => () => expect.poll(isRunning, { timeout: 30_000, interval: 100 }).toBe(state);
  const sql = `/* ${mark} */ ${LONG_QUERIES[server][kind]}`;
  return { sql, isRunning, started: until(true), stopped: until(false) };
}
