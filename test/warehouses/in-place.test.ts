import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { check, explain } from '../../src/index.ts';
import { named } from '../conformance/kind-cases.ts';
import { Stage } from '../conformance/stage.ts';
import { folder } from '../support.ts';
import { ALL, numbers, TRANSACTIONAL } from './connections/fixtures.ts';
import { Relay } from './connections/proxy.ts';

const ROWS = 100_000;
const hundred = (checkAt) => named(Array.from({ length: 100 }, (_, i) => checkAt(i)));

describe.each(ALL)('%s', (server) => {
  const stage = new Stage(server);
  beforeAll(() =>
    stage.run(
      `create table readings as select n, n % 1000 as batch, concat('secret-', rpad('', 200, 'x')) as note from (${numbers(5)}) t`,
    ),
  );

  /** Runs a suite through a relay, which sees each mention of the table in a query, and all that comes back. */
  async function watched(checks, suite = {}, options = {}) {
    const relay = await Relay.to(`${stage.source}?sslmode=disable`);
    const [result] = (await check({ source: relay.url, dataset: 'readings', checks, ...suite }, options)).suites;
    const sent = Buffer.concat(relay.fromClient).toString();
    return { ...result, sent, scans: sent.match(/readings["`] as /g)?.length ?? 0, bytes: relay.bytesFromServer };
  }

  test('a hundred checks that pass cost one scan', async () => {
    const { status, scans } = await watched(hundred((i) => ({ between: { column: 'n', min: -i } })));
    expect({ status, scans }).toEqual({ status: 'pass', scans: 1 });
  });

  test('a hundred checks that each fail in a stretch of their own cost at most four, with full samples', async () => {
    const { results, scans } = await watched(
      hundred((i) => ({ expect: `n not between ${i * 1000 + 1} and ${i * 1000 + 1000}` })),
      { sample: 3 },
    );
    expect(scans).toBeLessThanOrEqual(4);
    for (const [i, { breaches, sample }] of results.entries()) {
      expect(breaches).toBe(1000);
      expect(sample.map(({ values }) => Math.floor((Number(values.n) - 1) / 1000))).toEqual([i, i, i]);
    }
  });

  test('only counts and samples cross the wire, however many rows fail', async () => {
    const { results, bytes } = await watched([
      { between: { column: 'n', max: 0 } },
      { unique: 'batch' },
      { references: { column: 'n', to: 'readings', key: 'batch' } },
      { aggregate: { column: 'n', function: 'median', min: 0 } },
      { sql: 'select * from dataset' },
    ]);
    expect(results.map(({ breaches, value }) => value ?? breaches)).toEqual([ROWS, ROWS, ROWS - 999, 50_000.5, ROWS]);
    // The table holds 20 MB. Most of what Trino sends is about its progress.
    expect(bytes).toBeLessThan(server === 'trino' ? 1_000_000 : 100_000);
  });

  test('the export has every breach, and a column that its source masks is in no output', async () => {
    const dir = folder({ 'assay.yml': `sources: {plant: {url: '${stage.source}', mask: [note, elsewhere]}}` });
    const checks = [{ between: { column: 'n', max: 10 } }, { unique: 'batch' }, { sql: 'select note from dataset' }];
    const run = await check({ source: 'plant', dataset: 'readings', checks }, { folder: dir, breaches: dir });
    const exported = run.suites[0].exports.map((file) => readFileSync(file, 'utf8')).join('');
    expect(exported.match(/^between\(n\); unique\(batch\),/gm)).toHaveLength(ROWS - 10);
    expect(exported.match(/^unique\(batch\),/gm)).toHaveLength(10);
    expect(JSON.stringify(run) + exported).not.toContain('secret-');
  });

  test('explain gives the queries of a run, which the server accepts, and runs none', async () => {
    const checks = [
      { not_null: 'batch' },
      { unique: 'n' },
      { between: { column: 'n', max: 99_999 } },
      { not_null: 'nope' },
    ];
    const relay = await Relay.to(`${stage.source}?sslmode=disable`);
    const [{ queries, errors }] = await explain({ source: relay.url, dataset: 'readings', checks });
    expect(Buffer.concat(relay.fromClient).toString()).not.toMatch(/readings["`] as /);
    expect(errors).toEqual([expect.stringContaining('no column "nope"')]);
    expect(queries).toHaveLength(3);
    const { sent } = await watched(checks);
    for (const query of queries.slice(0, 2)) expect(sent).toContain(query);
    expect(await stage.run(queries[2])).toHaveLength(1);
  });
});

describe.each(TRANSACTIONAL)('%s', (server) => {
  const stage = new Stage(server);

  test('what a constraint proves is not scanned for, and what it leaves open is', async () => {
    await stage.run('create table keyed (id integer primary key, a integer, b integer, unique (a, b))');
    await stage.run('insert into keyed values (1, 1, null), (2, 1, null)');
    const suite = (checks) => ({ source: stage.source, dataset: 'keyed', checks });
    const [{ queries }] = await explain(suite([{ primary_key: 'id' }, { unique: ['a', 'id'] }]));
    expect(queries).toHaveLength(1);
    expect((await check(suite([{ unique: ['a', 'b'] }]))).suites[0].results[0].breaches).toBe(2);
  });

  test('all the queries of a suite see one snapshot', async () => {
    await stage.run('create table moving (id integer)');
    await stage.run('insert into moving values (1), (1)');
    const keys = [];
    // The query's rows are read last of all, after the others have been delivered.
    const onBreaches = async (batch) => {
      keys.push(...batch.map(({ key }) => String(key)));
      await stage.run('insert into moving values (2)');
    };
    await stage.check('moving', [{ unique: 'id' }, { sql: 'select id from dataset' }], { key: 'id' }, { onBreaches });
    expect(keys).toEqual(['1', '1', '1', '1']);
  });
});

describe('postgres', () => {
  const stage = new Stage('postgres');
  beforeAll(() =>
    stage.run(`create table codes as select n as id, 'code-' || n % 100 as code, timestamptz '2026-01-01Z' + n * interval '1 second' as at
      from generate_series(1, ${ROWS}) n; create index on codes (at); create index on codes (id); analyze codes`),
  );

  /** By the server's own statistics, which a connection reports as it ends. */
  async function sequentialScans(checks, suite = {}, options = {}): Promise<number> {
    const others =
      'select count(*) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()';
    const read = async () => {
      await stage.run('select pg_stat_force_next_flush()');
      await expect.poll(() => stage.run(others), { timeout: 10_000 }).toEqual([['0']]);
      return Number(await stage.run("select seq_tup_read from pg_stat_user_tables where relname = 'codes'"));
    };
    const before = await read();
    const { status } = await check({ source: stage.source, dataset: 'codes', checks, ...suite }, options);
    expect(status).not.toBe('error');
    return ((await read()) - before) / ROWS;
  }

  test('a hundred different patterns cost a scan for each cacheful', async () => {
    expect(await sequentialScans(hundred((i) => ({ not_matches: { column: 'code', pattern: `^x(a|b)+${i}` } })))).toBe(
      4,
    );
  });

  test("an incremental run, and a suite's where, use the table's indexes", async () => {
    const checks = [{ not_null: 'code' }, { unique: 'id' }];
    expect(await sequentialScans(checks, { since: 'at' }, { since: '2026-01-02T03:46:00Z' })).toBe(0);
    expect(await sequentialScans(checks, { where: "at < '2026-01-01T00:01:00Z'" })).toBe(0);
  });

  test("a user's query sees each column as its own type", async () => {
    await stage.run(`create table documents as select gen_random_uuid() as id, '{"a": 1}'::jsonb as body`);
    const { results } = await stage.check('documents', [
      { sql: "select body from dataset join documents using (id, body) where body->>'a' = '1'" },
    ]);
    expect(results[0].sample[0].values).toEqual({ body: '{"a": 1}' });
  });
});
