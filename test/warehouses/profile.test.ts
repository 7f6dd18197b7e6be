import { describe, expect, test } from 'vitest';
import { profile } from '../../src/index.ts';
import { folder } from '../support.ts';
import { numbers } from './connections/fixtures.ts';
import { SERVERS, type Server } from './services.ts';
import { ORDERS, useTwins, watchWire } from './twins.ts';

describe.each(Object.keys(SERVERS) as Server[])('profile on %s', (server) => {
  const twins = useTwins(server);
  const both = (table: string, options = {}) =>
    Promise.all(twins.sources.map((source) => profile(table, { source, ...options })));

  test('a small table has the profile that it has in DuckDB', async () => {
    await twins.run(...ORDERS);
    const [actual, expected] = await both('orders');
    expect(actual).toEqual(expected);
    expect(actual?.columns.flatMap(({ looksLike }) => looksLike ?? [])).toEqual(['decimal', 'date', 'date', 'code']);
  });

  test('so do a view, and a table without rows', async () => {
    await twins.run(
      'create view paid as select id, status, amount from orders where is_paid',
      'create table vacant (id integer, note text, at_time moment)',
    );
    for (const table of ['paid', 'vacant']) {
      const [actual, expected] = await both(table);
      expect(actual).toEqual(expected);
    }
  });

  test('a large table takes few scans, sends few values, and says what is estimated', async () => {
    await twins.run(
      `create table big as select n as id, n % 3 as few, concat('K-', cast(n as char(6))) as code,
        case when n = 77 then 'x' else trim(cast(n * 2 as char(6))) end as doubled from (${numbers(5)}) as numbers`.replaceAll(
        'char(6)',
        server.startsWith('m') ? 'char' : 'varchar',
      ),
    );
    const wire = watchWire();
    const [actual, expected] = await both('big');
    const { queries, rows } = wire();
    // The first rows, the survey, the counts, the few values, the sample and the exact figures.
    expect(queries).toHaveLength(6);
    expect(rows).toBeLessThan(35_000);

    const [id, few, code] = actual?.columns ?? [];
    expect(few).toEqual(expected?.columns[1]);
    expect(id?.approximate).toEqual(['quartiles', 'commonest', 'histogram']);
    expect(Math.abs(Number(id?.quartiles?.[1]) - 50_000)).toBeLessThan(4000);
    expect(code?.shapes?.[0]?.value).toBe('A-99999');
    for (const [i, column] of (actual?.columns ?? []).entries()) {
      const estimates = Object.fromEntries(
        column.approximate.map((figure) => [figure, expected?.columns[i]?.[figure]]),
      );
      const stddev = column.stddev && expect.closeTo(column.stddev, 5);
      expect(expected?.columns[i]).toEqual({ ...column, ...estimates, stddev, approximate: [] });
    }
  });

  test('long texts are cut on the server, and still told apart', async () => {
    await twins.texts('essays', { v: ['a', 'b', 'b'].map((end) => `${'long '.repeat(400)}${end}`) });
    const wire = watchWire();
    const [actual, expected] = await both('essays');
    expect(actual).toEqual(expected);
    expect(actual?.columns[1]).toMatchObject({ distinct: 2, lengths: { max: 2001 } });
    expect(wire().received).not.toContain('long '.repeat(101));
  });

  test('no value of a masked column leaves the server', async () => {
    await twins.run(
      'create table staff (id integer, name text, pin text, pay integer)',
      "insert into staff values (1, 'Secret', '77123', 88123), (2, ' ', '77123', null)",
    );
    const project = folder({ 'assay.yml': `sources: {hr: {url: '${twins.sources[0]}', mask: [name, absent]}}` });
    const wire = watchWire();
    const { columns } = await profile('staff', { source: 'hr', folder: project, mask: ['pin', 'PAY'] });
    expect(columns.slice(1)).toMatchObject([
      { masked: true, missing: 0, blank: 1, distinct: 2 },
      { masked: true, missing: 0, blank: 0, distinct: 1 },
      { masked: true, missing: 1, blank: 0, distinct: 1 },
    ]);
    expect(wire().received).not.toMatch(/Secret|77123|88123/);
  });

  if (server === 'postgres')
    test('values that only PostgreSQL has are described', async () => {
      await twins.scratch.run(`create table odd as select * from (values
      (1.0, 1e60, 1e300::float8, 'infinity'::timestamptz, array[1, 2], interval '1 day', 'ab'::bytea, '{"a": 1}'::json),
      (1.00, 1, 'NaN', '2026-01-31 10:00+02', null, null, null, '{}'),
      (2.5, 'Infinity', 1e-300, '0044-03-15 BC', array[1, 2], '2 hours', '', null)) as v(a, b, c, d, e, f, g, h)`);
      expect((await profile('odd', { source: twins.sources[0] })).columns).toMatchObject([
        { distinct: 2, min: 1, max: 2.5, mean: 1.5 },
        { min: 1, max: 'Infinity' },
        { missing: 1, min: 1e-300, max: 1e300 },
        { distinct: 3, max: 'infinity', quartiles: Array(3).fill('2026-01-31T08:00:00Z') },
        { type: 'list', missing: 1, commonest: [{ value: '[1,2]', rows: 2 }] },
        { type: 'duration', distinct: 2 },
        { type: 'blob', distinct: 2 },
        { type: 'text', distinct: 2 },
      ]);
    });
});
