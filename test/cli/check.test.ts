import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { check } from '../../src/index.ts';
import { folder } from '../support.ts';

const COMMAND = path.resolve('dist/assay.cjs');
const files = {
  'd.csv': 'id,v,at\n1,,2026-03-01 09:00:00\n2,x,2026-03-01 08:00:00\n',
  'passes.yml': 'dataset: d.csv\nchecks: [not_null: id]',
  'warns.yml': 'dataset: d.csv\nchecks: [not_null: {column: v, warn: 0}]',
  'fails.yml': 'dataset: d.csv\nkey: id\nchecks: [not_null: v]',
  'errs.yml': 'dataset: d.csv\nchecks: [not_null: [v, w]]',
  'absent.yml': 'dataset: none.csv\nchecks: [not_null: v]',
  'fresh.yml': 'dataset: d.csv\nparams: {age: 1h}\nchecks: [freshness: {column: at, within: $age}]',
  'new.yml': 'dataset: d.csv\nsince: at\nchecks: [not_null: id, unique: v]',
  'slow.yml': 'dataset: d.csv\nchecks: [sql: "from range(100000000000) where range < 0 or hash(range) = 0"]',
};
const assay = (args, env = {}, cwd = folder(files)) =>
  spawnSync(process.execPath, [COMMAND, ...args], { cwd, encoding: 'utf8', env: { PATH: process.env.PATH, ...env } });

test.each([
  [['check', 'passes.yml'], 0],
  [['check', 'warns.yml'], 0],
  [['check', 'passes.yml', 'fails.yml'], 1],
  [['check', 'errs.yml'], 2],
  [['check', 'absent.yml', 'fails.yml'], 2],
  [['--version'], 0],
  [['demo'], 0],
])('%j exits with %i, and prints only to standard output', (args, status) => {
  expect(assay(args)).toMatchObject({ status, stdout: expect.stringMatching(/\w/), stderr: '' });
});

test.each([
  [['check', 'none.yml'], /there is no file or folder none.yml/],
  [['check', 'd.csv'], /d.csv is data, not a suite. "assay init d.csv"/],
  [['check', 'passes.yml', '--now', 'noon'], /--now takes a time/],
  [['check', 'passes.yml', '--param', 'x'], /NAME=VALUE/],
  [['check', 'passes.yml', '--memory', 'lots'], /a size such as 2GB/],
  [['check', 'passes.yml', '--report', 'd.csv'], /must end in .html/],
  [['check', 'passes.yml', '--report', 'd.csv/r.html'], /d.csv/],
  [['check', 'passes.yml', '--formt', 'json'], /Did you mean --format/],
  [[], /Usage/],
])('%j is refused without a stack trace', (args, message) => {
  const { status, stderr } = assay(args);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(message) });
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('JSON has the documented shape, and is what the library returns', async () => {
  const dir = folder(files);
  const printed = JSON.parse(assay(['check', 'fails.yml', '--format', 'json'], {}, dir).stdout);
  const result = {
    name: 'not_null(v)',
    check: 'not_null',
    status: 'fail',
    tested: 2,
    skipped: 0,
    breaches: 1,
    value: null,
    error: null,
  };
  expect(printed).toMatchObject({
    status: 'fail',
    suites: [
      {
        name: 'fails',
        dataset: 'd.csv',
        rows: 2,
        status: 'fail',
        results: [{ ...result, sample: [{ row: 1, values: { id: '1', v: null } }] }],
      },
    ],
  });
  expect((await check(path.join(dir, 'fails.yml'))).suites[0].results).toEqual(printed.suites[0].results);
});

test('writes a report and an export beside JUnit, and no other file', () => {
  const [dir, temporary] = [folder(files), folder()];
  const { stdout } = assay(
    ['check', 'fails.yml', '--format', 'junit', '--report', 'out/r.html', '--breaches', 'out'],
    { TMPDIR: temporary },
    dir,
  );
  expect(stdout).toContain('<failure');
  expect(readFileSync(path.join(dir, 'out/r.html'), 'utf8')).toContain('not_null(v)');
  expect(readdirSync(dir, { recursive: true }).sort()).toEqual(
    [...Object.keys(files), 'out', 'out/fails.breaches.csv', 'out/r.html'].sort(),
  );
  expect(readdirSync(temporary)).toEqual([]);
});

test('the time zone and the locale change nothing', () => {
  const run = (age) =>
    assay(['check', 'fresh.yml', '--now', '2026-03-01T09:30:00Z', '--param', `age=${age}`], {
      TZ: 'Asia/Tokyo',
      LC_ALL: 'th_TH.UTF-8',
    }).status;
  expect([run('30m'), run('29m')]).toEqual([0, 1]);
});

test('colour is off in a pipe unless forced, and NO_COLOR wins', () => {
  const isColoured = (env) => assay(['check', 'fails.yml'], env).stdout.includes('\u001b[');
  expect([{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }].map(isColoured)).toEqual([false, true, false]);
});

test('Ctrl-C ends a long query, and leaves nothing behind', async () => {
  const temporary = folder();
  const child = spawn(process.execPath, [COMMAND, 'check', 'slow.yml'], {
    cwd: folder(files),
    env: { TMPDIR: temporary },
  });
  await vi.waitFor(() => expect(readdirSync(temporary)).toHaveLength(1), 20_000);
  await sleep(500);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect(readdirSync(temporary)).toEqual([]);
});

test('the library reports progress, and a signal cancels its run', async () => {
  const cancellation = new AbortController();
  const onProgress = ({ name, step }) => step === 'checking' && cancellation.abort(new Error(`stop ${name}`));
  await expect(
    check(path.join(folder(files), 'slow.yml'), { signal: cancellation.signal, onProgress }),
  ).rejects.toThrow('stop slow');
});

test('the packages that load on demand load in the built command', async () => {
  const book = await writeWorkbook([
    ['Betrag (€)', 'n'],
    ['東京', 1],
  ]).toBuffer();
  const dir = folder({
    'parts/a.xlsx': book,
    's.yml': 'dataset: parts/*.xlsx\nchecks: [in: {column: Betrag (€), values: [x]}]',
  });
  expect(assay(['check', 's.yml'], {}, dir)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('東京'),
    stderr: '',
  });
});

test('--since checks the newer rows of a file, and the report says where to go on from', () => {
  const { stdout, status } = assay(['check', 'new.yml', '--since', '2026-03-01T08:00:00Z']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/\b1 row\b.*Next run: --since 2026-03-01T09:00:00Z/s);
  expect(assay(['check', 'passes.yml', '--since', '1']).stderr).toMatch(
    /--since needs a suite that names its watermark/,
  );
});

test('--explain prints the SQL for a file without running it, and the errors that it can foresee', () => {
  const { stdout, status } = assay(['check', 'slow.yml', 'errs.yml', '--explain']);
  expect(status).toBe(2);
  expect(stdout).toMatch(/^-- slow: d\.csv\n.*range\(100000000000\).*^-- error: not_null\(w\): .*no column "w"/ms);
});

test("--timeout ends a file's long query with an error", () => {
  const { stdout, status } = assay(['check', 'slow.yml', '--timeout', '1s']);
  expect({ status, stdout }).toEqual({ status: 2, stdout: expect.stringContaining('time limit of 1s') });
  expect(assay(['check', 'passes.yml', '--timeout', 'soon']).stderr).toMatch(/must be a duration/);
});

test.each([
  [['check', 'passes.yml', '--source=URL']],
  [['check', 'URL']],
  [['URL']],
  [['check', 'passes.yml', '--now', 'URL']],
  [['check', 'misplaced.yml', '--format', 'json']],
  [['check', 'mapped.yml']],
])('a password in the wrong place is not echoed: %j', (args) => {
  const url = 'postgres://assay:hunter2@127.0.0.1:1/shop?token=hunter2';
  const cwd = folder({
    ...files,
    'mapped.yml': `source: {password: hunter2, url: '${url}'}\ndataset: t\nchecks: [not_null: id]`,
    'misplaced.yml': `dataset: d.csv\nchecks: [references: {column: id, to: '${url}'}]`,
  });
  const { status, stdout, stderr } = assay(
    args.map((arg) => arg.replace('URL', url)),
    {},
    cwd,
  );
  expect(status).toBe(2);
  expect(stdout + stderr).not.toContain('hunter2');
});
