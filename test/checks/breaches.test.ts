import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { duck, folder, outline, runCsv, runIn } from '../support.ts';

const data = 'id,qty,note\n1,5,fine\n2,-1,=SUM(A1)\n2,,"a,b"\n4,x,@home\n5,1,too,many\n';
const checks = [
  { primary_key: 'id' },
  { between: { column: 'qty', min: 0 } },
  { sql: { name: '../odd', query: "select id from dataset where note = 'fine'" } },
];
const contents = (dir) =>
  Object.fromEntries(readdirSync(dir).map((name) => [name, readFileSync(path.join(dir, name), 'utf8')]));

describe('exporting', () => {
  test('writes every bad row once, with the checks that it failed, as text to a spreadsheet', async () => {
    const breaches = path.join(folder(), 'out');
    const { exports } = await runCsv(data, checks, { sample: 0 }, { breaches });
    expect(exports).toHaveLength(3);
    expect(contents(breaches)).toEqual({
      'data.breaches.csv': `assay_row,assay_checks,id,qty,note\n2,primary_key(id); between(qty),2,-1,'=SUM(A1)\n3,primary_key(id),2,,"a,b"\n4,between(qty),4,x,'@home\n`,
      'data._odd.breaches.csv': 'id\n1\n',
      'data.well_formed.breaches.csv': 'file,line,problem,text\ndata.csv,6,"has 4 fields, not 3","5,1,too,many"\n',
    });
  });

  test('removes its own stale files once the data is fixed, and nothing else', async () => {
    const dir = folder({ 'data.csv': data });
    await runIn(dir, { checks }, { breaches: dir });
    writeFileSync(path.join(dir, 'data.csv'), 'id,qty,note\n1,1,x\n');
    expect((await runIn(dir, { checks }, { breaches: dir })).exports).toEqual([]);
    expect(readdirSync(dir)).toEqual(['data.csv']);
  });

  test('names the checks past the sixty-third', async () => {
    const breaches = folder();
    const many = Array.from({ length: 70 }, (_, i) => ({ between: { name: `c${i}`, column: 'v', min: i } }));
    await runCsv('v\n67\n', many, {}, { breaches });
    expect(contents(breaches)['data.breaches.csv']).toContain('1,c68; c69,67');
  });
});

describe.each(['data.csv', 'data.parquet'])('keys, on %s', (dataset) => {
  async function setUp() {
    const dir = folder({ 'data.csv': 'shop,till,qty\na,1,5\na,2,-1\nb,,5\nb,2,-3\n' });
    await duck(dir, "copy (from 'DIR/data.csv') to 'DIR/data.parquet'");
    const own = [
      { between: { column: 'qty', min: 0 } },
      { unique: 'qty' },
      { row_count: { min: 9 } },
      { sql: 'select till, shop from dataset where qty < -2' },
    ];
    return (options) => runIn(dir, { dataset, key: ['shop', 'till'], sample: 1, checks: own }, options);
  }

  test('every breach is streamed, whatever the size of the sample', async () => {
    const seen = [];
    await (await setUp())({
      onBreaches: (batch) => void seen.push(...batch.map(({ check, key }) => `${check} ${JSON.stringify(key)}`)),
    });
    expect(seen.sort()).toEqual([
      'between(qty) ["a","2"]',
      'between(qty) ["b","2"]',
      'sql ["b","2"]',
      'unique(qty) ["a","1"]',
      'unique(qty) ["b",null]',
    ]);
  });

  test('a run on given keys tests only them, against the whole dataset', async () => {
    const suite = await (await setUp())({
      keys: [
        ['b', null],
        ['a', '2'],
        ['gone', '9'],
      ],
    });
    expect(suite.rows).toBe(2);
    expect(suite.results.map(outline)).toEqual([
      { status: 'fail', tested: 2, skipped: 0, breaches: 1, rows: [2] },
      { status: 'fail', tested: 2, skipped: 0, breaches: 1, rows: [3] },
      { status: 'pass', tested: 2, skipped: 0, breaches: 0, rows: [] },
    ]);
  });
});

describe('mask', () => {
  const secret =
    'id,pay,born,team\n1,7700177,1977-07-07,a\n2,7700177,1977-07-07,a\n3,77001770000,1977-07-07,a\n4,x7700177,1977-07-07,b\n5,1,1977-07-07,b\n6,7700177,1977-07-07,b,extra\n';

  test('keeps values out of samples, notes, measurements, errors and exports', async () => {
    const breaches = folder();
    const suite = await runCsv(
      secret,
      [
        { between: { column: 'pay', max: 5 } },
        { consistent: { column: 'pay', per: 'team' } },
        { outliers: { column: 'pay', factor: 0 } },
        { aggregate: { column: 'pay', function: 'max', max: 5 } },
        { freshness: { column: 'born', within: '1d' } },
        { sql: 'select pay as renamed from dataset' },
        { sql: { name: 'cast', query: 'select cast(pay as tinyint) from dataset' } },
        { health_sql: 'select any_value(pay) as one, false as health from dataset' },
        { not_null: { column: 'id', by: 'pay' } },
      ],
      { mask: ['PAY', 'born'] },
      { breaches },
    );
    expect(suite.results.map(({ status }) => status)).toEqual([
      'fail',
      'fail',
      'fail',
      'fail',
      'fail',
      'fail',
      'error',
      'fail',
      'error',
      'fail',
    ]);
    expect(JSON.stringify([suite.results, suite.notes, contents(breaches)])).not.toMatch(/7700177|1977/);
  });

  test('must name a column, and not the key', async () => {
    expect((await runCsv(secret, checks, { mask: 'salary' })).error).toMatch(/no column "salary"/);
    expect((await runCsv(secret, checks, { mask: 'id', key: 'id' })).error).toMatch(/cannot be masked/);
  });

  test('covers other spellings of the name, and the same column of another dataset', async () => {
    const dir = folder({
      'a.csv': 'id,ssn,copy\n1,7700177,x\n',
      'b.csv': 'id,SSN,SSN\n2,7700177,7700177\n',
      'c.jsonl': '{"ssn":"7700177"}\n{"SSN":"7700177"}\n',
    });
    const own = [
      { expect: 'false' },
      { reconcile: { to: 'a.csv', key: 'id', column: { copy: 'ssn' } } },
      { reconcile: { name: 'keyed', to: 'a.csv', key: { copy: 'ssn' } } },
    ];
    for (const dataset of ['*.csv', 'c.jsonl']) {
      const { results } = await runIn(dir, { dataset, mask: 'ssn', checks: own });
      expect(results[0].breaches).toBe(2);
      expect(JSON.stringify(results)).not.toContain('7700177');
    }
  });

  test('covers the members of a nested column', async () => {
    const dir = folder({ 'data.jsonl': '{"id":null,"card":{"number":"7700177"}}\n' });
    const suite = await runIn(dir, { dataset: 'data.jsonl', mask: 'card', checks: [{ not_null: 'id' }] });
    expect(suite.results[0].sample).toEqual([{ row: 1, values: { id: null } }]);
  });
});
