import { describe, expect, test } from 'vitest';
import { named } from '../conformance/kind-cases.ts';
import { found, Stage } from '../conformance/stage.ts';
import { folder, runIn } from '../support.ts';
import { MYSQL_FAMILY } from './connections/fixtures.ts';

describe.each(MYSQL_FAMILY)('%s', (server) => {
  const stage = new Stage(server);

  test('tinyint(1) is a truth value or a number, as a check needs, and loses neither', async () => {
    await stage.create('ratings', { id: 'integer', v: 'tinyint(1)' }, [
      [1, 0],
      [2, 1],
      [3, 5],
      [4, null],
    ]);
    await stage.create('copies', { id: 'integer', v: 'tinyint(1)' }, [
      [1, 0],
      [2, 1],
      [3, 2],
      [4, null],
    ]);
    const suite = await stage.check(
      'ratings',
      named([
        { expect: 'v' },
        { type: { column: 'v', is: 'boolean' } },
        { type: { column: 'v', is: 'integer' } },
        { in: { column: 'v', values: [0, 5] } },
        { expect: 'v + 1 < 3' },
        { reconcile: { to: 'copies', key: 'id' } },
        { aggregate: { column: 'v', function: 'sum', min: 0 } },
      ]),
    );
    expect(found(suite)).toEqual([[1, 3], [3], [], [2], [3], [3], []]);
    expect(suite.results[1].sample).toEqual([{ row: null, values: { id: 3, v: '5' }, note: 'v is not true or false' }]);
    expect(suite.results[5].sample[0].note).toBe('v is "2" there');
    expect(suite.results[6].value).toBe(6);
  });

  test('a zero date is missing, so an incremental run checks its row', async () => {
    await stage.run("set sql_mode = ''");
    await stage.create('legacy', { id: 'integer', at: 'datetime not null' }, [
      [1, '0000-00-00'],
      [2, '2020-01-01'],
      [3, '2026-01-01'],
    ]);
    const suite = await stage.check('legacy', [{ not_null: 'at' }], { since: 'at' }, { since: '2025-01-01' });
    expect([suite.rows, found(suite)]).toEqual([2, [[1]]]);
  });
});

describe('postgres', () => {
  const stage = new Stage('postgres');

  test("a source's mask covers other datasets' columns of that name, and a near miss is noted", async () => {
    await stage.create('people', { id: 'integer', name: 'text', ssn: 'text', salary: 'integer' }, [
      [1, 'A', '111-22', 5],
    ]);
    const dir = folder({
      'assay.yml': `sources: {hr: {url: '${stage.source}', mask: [ssn, salery]}}`,
      'other.csv': 'id,ssn\n1,333-44\n',
    });
    const checks = [
      { reconcile: { to: 'other.csv', key: 'id', column: { name: 'ssn' } } },
      { sql: 'select ssn from people' },
    ];
    const suite = await runIn(dir, { source: 'hr', dataset: 'people', checks });
    expect(suite.results).toMatchObject([
      { sample: [{ note: 'name differs' }] },
      { sample: [], message: 'a mask withholds its rows' },
    ]);
    expect(suite.notes).toEqual(['the source masks "salery", which is no column here. Did you mean "salary"?']);
  });

  test("another source's mask withholds the errors that could quote it", async () => {
    await stage.run(
      "create view secrets as select 1 as id, cast(ssn as integer) as ssn from (select '111-22' || random() as ssn) t",
    );
    const dir = folder({
      'assay.yml': `sources: {hr: {url: '${stage.source}', mask: ssn}}`,
      'data.csv': 'id,ssn\n1,1\n',
    });
    const suite = await runIn(dir, {
      checks: [{ reconcile: { to: { source: 'hr', dataset: 'secrets' }, key: 'id' } }],
    });
    expect(found(suite)).toEqual([expect.stringContaining('details are withheld')]);
  });

  test('equal numbers that are stored differently are one group to a query', async () => {
    await stage.create('scales', { id: 'integer', n: 'numeric', f: 'double' }, [
      [1, '1.0', '0'],
      [2, '1.00', '-0'],
    ]);
    const checks = named(['n', 'f'].map((by) => ({ sql: { query: 'select id from dataset', by } })));
    expect(found(await stage.check('scales', checks))).toEqual([
      [1, 2],
      [1, 2],
    ]);
  });

  test('a NaN watermark is missing, and a text one keeps its order', async () => {
    await stage.create('marks', { id: 'integer', f: 'double precision not null', w: 'text' }, [
      [1, 'NaN', '00b1'],
      [2, 1, '01e5'],
      [3, 2, '0200'],
      [4, 2, '00a0'],
      [5, 2, '00c0'],
    ]);
    const rowsSince = async (column, since) =>
      found(await stage.check('marks', [{ expect: 'id < 0' }], { since: column }, { since }));
    expect(await rowsSince('f', '2')).toEqual([[1]]);
    expect(await rowsSince('w', '01e5')).toEqual([[3]]);
  });

  test('a verdict stands when its rows cannot be fetched or exported', async () => {
    await stage.run('create view fragile as select id, 10 / (id - 1) as ratio from generate_series(1, 2) id');
    const suite = await stage.check('fragile', [{ not_null: 'id' }, { expect: 'id > 1' }], {}, { breaches: folder() });
    expect(suite.results).toMatchObject([
      { status: 'pass' },
      { status: 'fail', breaches: 1, message: expect.stringMatching(/could not be fetched.*division by zero/) },
      { name: 'export', status: 'error' },
    ]);
  });

  test('comparisons among many groups take no quadratic time', async () => {
    await stage.run(
      'create table crowd as select id, id / 2 as pair, md5((id / 2)::text) as tag from generate_series(1, 200000) id',
    );
    const checks = [
      { consistent: { column: 'id', per: 'tag' } },
      { outliers: { column: 'id', by: 'pair' } },
      { unique: ['pair', 'tag'] },
    ];
    const { results } = await stage.check('crowd', checks);
    expect(results.map(({ error, breaches }) => error ?? breaches)).toEqual([199_998, 0, 199_998]);
  });

  test('a table of 1,000 columns can be checked, and arrays reconciled', async () => {
    const columns = Object.fromEntries(Array.from({ length: 1000 }, (_, i) => [`k${i}`, 'char(2)']));
    await stage.create('broad', { id: 'integer', ...columns }, [[1, ...Object.keys(columns).map(() => null)]]);
    expect(found(await stage.check('broad', [{ not_null: 'k999' }]))).toEqual([[1]]);
    await stage.create('lists', { id: 'integer', a: 'integer[]', b: 'integer[]' }, [
      [1, '{1}', '{1}'],
      [2, '{1}', '{2}'],
    ]);
    expect(found(await stage.check('lists', [{ reconcile: { to: 'lists', key: 'id', column: { a: 'b' } } }]))).toEqual([
      [2],
    ]);
  });

  test('an address is as people write it, and JSON has no members', async () => {
    await stage.create('visits', { id: 'integer', ip: 'inet', body: 'jsonb' }, [
      [1, '10.0.0.1', '{}'],
      [2, '10.0.0.0/8', '{}'],
    ]);
    const suite = await stage.check('visits', [
      { not_in: { column: 'ip', values: ['10.0.0.1', '10.0.0.0/8'] } },
      { expect: 'body.a = 1' },
    ]);
    expect(found(suite)).toEqual([[1, 2], expect.stringContaining('To look inside JSON, use a sql check')]);
  });

  test("a query's repeated column names are numbered", async () => {
    const suite = await stage.check({ query: 'select 1 as id' }, [{ sql: 'select id, id + 1 as id from dataset' }]);
    expect(suite.results[0].sample[0].values).toEqual({ id: 1, id_1: 2 });
  });
});
