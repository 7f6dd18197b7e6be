import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { Stage } from '../conformance/stage.ts';
import { folder } from '../support.ts';
import { ALL, changed, longQuery, userWith } from './connections/fixtures.ts';
import { Relay } from './connections/proxy.ts';
import { PASSWORD, SECURE_TRINO } from './services.ts';

/** Runs the built command on one suite, and then on a file's suite that passes. No output may hold a password. */
function assay(url: string, suite: object, ...flags: string[]) {
  const cwd = folder({
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the project file's own syntax
    'assay.yml': 'sources:\n  warehouse: ${WAREHOUSE_URL}',
    'a.yml': JSON.stringify({ source: 'warehouse', dataset: 'items', ...suite }),
    'b.yml': 'dataset: d.csv\nchecks: [not_null: id]',
    'd.csv': 'id\n1\n',
  });
  const output = flags.includes('--explain') ? [] : ['--format', 'json', '--report', 'report.html'];
  const child = spawn(process.execPath, [path.resolve('dist/assay.cjs'), 'check', '.', ...output, ...flags], {
    cwd,
    env: { WAREHOUSE_URL: url },
  });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const finished = ended.then(([stdout, stderr, [code, signal]]) => {
    if (signal || output.length === 0) return { code, signal, stdout, stderr };
    expect(stdout + stderr + readFileSync(path.join(cwd, 'report.html'))).not.toContain(PASSWORD);
    const [{ results }, file] = JSON.parse(stdout).suites;
    expect(file.status).toBe('pass');
    return { code, results: results.map(({ error, status }) => error ?? status) };
  });
  return Object.assign(finished, { child });
}

const erring = (...results) => ({
  code: 2,
  results: results.map((one) => (one instanceof RegExp ? expect.stringMatching(one) : one)),
});

describe.each(ALL)('%s', (server) => {
  const stage = new Stage(server);
  const checks = [{ not_null: 'id' }];
  const around = (check) => ({ checks: [{ not_null: 'id' }, check, { unique: 'id' }] });
  beforeAll(async () => {
    await stage.create('items', { id: 'integer', secret: 'integer' }, [
      [1, 1],
      [1, 2],
    ]);
    await stage.create('secret', { id: 'integer' }, []);
  });

  test('data that passes exits with 0, and data that fails with 1', async () => {
    expect(await assay(stage.source, { checks })).toEqual({ code: 0, results: ['pass'] });
    expect(await assay(stage.source, { checks: [{ unique: 'id' }] })).toEqual({ code: 1, results: ['fail'] });
  });

  test('a wrong password', async () => {
    const url = changed(server === 'trino' ? `${SECURE_TRINO}/memory/default?sslmode=require` : stage.source, {
      password: `${PASSWORD}-not`,
    });
    expect(await assay(url, { checks })).toEqual(erring(/password/));
  });

  test('a missing table or column', async () => {
    expect(await assay(stage.source, { dataset: 'item', checks })).toEqual(
      erring(/"item" does not exist.*Did you mean "items"/),
    );
    expect(await assay(stage.source, around({ not_null: 'di' }))).toEqual(erring('pass', /no column "di"/, 'fail'));
  });

  test('no privilege on a table or a column', async () => {
    const url =
      server === 'trino'
        ? changed(stage.source, { username: 'limited' })
        : await userWith(server, { ...stage, url: stage.source } as never, 'select (id) on items');
    const suite = {
      checks: [{ not_null: ['id', 'secret'] }, { references: { column: 'id', to: 'secret' } }, { unique: 'id' }],
    };
    expect(await assay(url, suite)).toEqual(
      erring('pass', /privilege.*secret|secret.*privilege/s, /privilege/, 'fail'),
    );
  });

  test('a dropped connection', async () => {
    const [relay, slow] = [await Relay.to(stage.source), longQuery(server, stage as never)];
    // Trino counts the one row of a bare aggregate without running it, and would be on the next check by the drop.
    const query = server === 'trino' ? `${slow.sql} having max(a + b + c) < 0` : slow.sql;
    const running = assay(relay.url, around({ sql: query }));
    await slow.started();
    // Trino is polled, and a drop between two polls goes unnoticed.
    relay.drop();
    const dropping = setInterval(async () => (await slow.isRunning()) && relay.drop(), 8000);
    expect(await running.finally(() => clearInterval(dropping))).toEqual(erring('pass', /connection/, 'fail'));
  });

  test('a time-out cancels the query on the server', async () => {
    const slow = longQuery(server, stage as never);
    expect(await assay(stage.source, around({ sql: slow.sql }), '--timeout', '10s')).toEqual(
      erring('pass', /time limit of 10s/, 'fail'),
    );
    await slow.stopped();
  });

  test('Ctrl-C cancels the query on the server, and reports nothing', async () => {
    const slow = longQuery(server, stage as never);
    const running = assay(stage.source, { checks: [{ sql: slow.sql }] });
    await slow.started();
    running.child.kill('SIGINT');
    expect(await running).toMatchObject({ signal: 'SIGINT', stdout: '', stderr: '' });
    await slow.stopped();
  });

  test("a user's query cannot write", async () => {
    const queries = ['delete from items', 'select 1) as t; commit; delete from items; select * from (select 1'];
    const { results } = await assay(stage.source, {
      checks: queries.map((query, i) => ({ sql: { name: `q${i}`, query } })),
    });
    expect(results).toEqual(
      queries.map(() => expect.stringMatching(/single SELECT|syntax|mismatched|multiple commands/)),
    );
    expect(String(await stage.run('select count(*) from items'))).toBe('2');
  });

  test('--explain prints SQL', async () => {
    const { code, stdout } = await assay(stage.source, { checks }, '--explain');
    expect(code).toBe(0);
    expect(stdout).toMatch(/^-- a: items\n\nselect .*items.*;\n\n-- b: d\.csv\n\ncreate temp table .*;\n$/s);
  });
});

describe('postgres', () => {
  const stage = new Stage('postgres');
  const checks = [{ not_null: ['id', 'costly', 'other'] }, { unique: 'id' }, { row_count: { min: 1 } }];

  test("a role's own shorter time limit stands", async () => {
    await stage.run('create table items as select 1 as id');
    const url = await userWith('postgres', { ...stage, url: stage.source } as never, 'select on items');
    await stage.run(`alter role ${new URL(url).username} set statement_timeout = '1s'`);
    expect(await assay(url, { checks: [{ sql: 'select pg_sleep(60)' }] })).toEqual(
      erring(/stopped on the server.*statement timeout/),
    );
  });

  test.each([
    ['a time-out', 'select 1 from pg_sleep(9999)', /time limit of 1s/],
    ['a fault', 'select 1 / ($1 - 1)', /division by zero/],
  ])("%s in a shared scan is one check's error", async (name, body, error) => {
    const view = name.replace(/\W/g, '_');
    await stage.run(`create function ${view}(integer) returns integer stable language sql as '${body}';
      create view ${view} as select id, ${view}(id) as costly, 1 as other from generate_series(1, 2) id`);
    expect(await assay(stage.source, { dataset: view, checks }, '--timeout', '1s')).toEqual(
      erring('pass', error, 'pass', 'pass', 'pass'),
    );
  });
});
