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
