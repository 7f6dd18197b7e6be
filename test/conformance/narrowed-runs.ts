import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { named } from './kind-cases.ts';
import { found, type Stage } from './stage.ts';

const ROWS = [
  [1, 'a', 10, '2026-01-01 00:00:00'],
  [2, 'b', null, '2026-01-02 00:00:00'],
  [3, 'b', 99, '2026-01-03 00:00:00'],
  [4, 'a', 10, '2026-01-04 00:00:00.5'],
  [5, 'e', 98, '2026-01-05 00:00:00'],
  [6, 'f', null, null],
];

const CHECKS = named([
  { not_null: 'owner' },
  { unique: 'code' },
  { primary_key: ['code', 'owner'] },
  { references: { column: 'owner', to: 'owners', key: 'id' } },
  { references: { column: 'owner', to: 'owners.csv', key: 'id' } },
  { sql: "select id from dataset where code = 'a'" },
]);

/** Runs on only the new rows, or on given keys. */
export function narrowedRuns(stage: Stage): void {
  beforeAll(async () => {
    await stage.create('events', { id: 'integer', code: 'text', owner: 'integer', at: 'zoned' }, ROWS);
    await stage.create('owners', { id: 'integer' }, [[10]]);
    writeFileSync(path.join(stage.folder, 'owners.csv'), 'id\n10\n');
  });

  test.each([
    ['at', '2026-01-03T00:00:00Z'],
    ['at', '2026-01-03T05:45:00+05:45'],
    ['id', '3'],
  ])('since %s %s: new rows are checked, and their keys compared with all', async (column, since) => {
    const suite = await stage.check('events', CHECKS, { since: column }, { since });
    expect(found(suite)).toEqual([[6], [4], [4, 6], [5], [5], [4]]);
    expect(suite).toMatchObject({ rows: 3, watermark: since });
  });

  test('only a run that passes moves the watermark, and one with no new rows does not fail', async () => {
    const run = (since?: string) =>
      stage.check('events', [{ not_null: 'code' }], { since: 'at', where: 'id < 5' }, { since });
    expect(await run()).toMatchObject({ rows: 4, status: 'pass', watermark: '2026-01-04T00:00:00.5Z' });
    expect(await run('2026-01-04T00:00:00.5Z')).toMatchObject({
      rows: 0,
      status: 'warn',
      watermark: '2026-01-04T00:00:00.5Z',
    });
    expect((await run('yesterday')).error).toMatch(/--since takes .*: at \(a time\) does not go with 'yesterday'/);
  });

  test('a time in the future is checked, and is no watermark', async () => {
    const now = new Date('2026-01-04T12:00:00Z');
    const suite = await stage.check('events', [{ not_null: 'code' }], { since: 'at' }, { now });
    expect(suite).toMatchObject({ rows: 6, watermark: '2026-01-04T00:00:00.5Z' });
  });

  test('a run on given keys checks those records, and streams the keys of its breaches', async () => {
    const streamed = [];
    const keys = [
      ['4', 'a'],
      ['5', 'e'],
      ['2', 'x'],
    ];
    const onBreaches = (batch) => void streamed.push(...batch.map(({ check, key }) => `${check}: ${key}`));
    const checks = [...CHECKS.slice(0, 5), { sql: { name: 'query', query: "select * from dataset where code = 'a'" } }];
    const suite = await stage.check('events', checks, { key: ['id', 'code'] }, { keys, onBreaches });
    expect(found(suite)).toEqual([[], [4], [4], [5], [5], [4]]);
    expect(streamed.sort()).toEqual(['check 1: 4,a', 'check 2: 4,a', 'check 3: 5,e', 'check 4: 5,e', 'query: 4,a']);
  });
}
