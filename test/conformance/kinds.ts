import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { CASES, CUSTOMERS, LEDGER, named, ORDERS } from './kind-cases.ts';
import { rowsOf, type Stage } from './stage.ts';

const COLUMNS = {
  id: 'integer',
  customer: 'bigint',
  country: 'text',
  email: 'text',
  qty: 'smallint',
  amount: 'decimal(9,2)',
  ordered: 'timestamp',
  shipped: 'zoned',
};

const checks = named(CASES.map(([check]) => check));
const onTables = JSON.parse(JSON.stringify(checks).replaceAll('.csv', ''));

/** No two orders were placed at the same time. */
const rowOf = ({ values }) =>
  rowsOf(ORDERS).findIndex((row) => `${row[6].replace(' ', 'T')}Z` === values.ordered) + 1 || null;

export function everyKind(stage: Stage): void {
  beforeAll(async () => {
    await stage.create('orders', COLUMNS, rowsOf(ORDERS));
    await stage.create('no_orders', COLUMNS, []);
    await stage.create('customers', { id: 'integer' }, rowsOf(CUSTOMERS));
    await stage.create('ledger', { id: 'bigint', total: 'decimal(12,3)' }, rowsOf(LEDGER));
    await stage.run('create view orders_view as select * from orders');
    writeFileSync(path.join(stage.folder, 'customers.csv'), CUSTOMERS);
    writeFileSync(path.join(stage.folder, 'ledger.csv'), LEDGER);
  });

  describe.each([
    ['a table', 'orders', onTables],
    ['a view, against files', 'orders_view', checks],
    ['a query', { query: 'select * from orders where amount > $least or amount is null' }, onTables],
  ])('on %s', (_, dataset, all) => {
    let suite: Awaited<ReturnType<Stage['check']>>;
    beforeAll(async () => {
      suite = await stage.check(dataset, all, { params: { least: 0 } }, { breaches: path.join(stage.folder, 'out') });
    });

    test.each(CASES.map(([check, expected], i) => [check, expected, i]))('%j', (check, expected, i) => {
      const result = suite.results[i];
      expect(result.error).toBeNull();
      const rows = result.sample.map((breach) => (check.sql ? null : rowOf(breach))).sort();
      expect({ ...result, rows }).toMatchObject(expected);
    });

    test('the export has each bad row once, with the checks that it failed', () => {
      const lines = readFileSync(suite.exports[0], 'utf8').trimEnd().split('\n');
      const failing = (row: number) =>
        CASES.flatMap(([, { rows }], i) => (rows?.includes(row) ? `check ${i}` : [])).join('; ');
      const printed = rowsOf(ORDERS).map(
        (row, i) => `${failing(i + 1)},${row.join(',').replace(/(\d) (\d[\d:]+)/g, '$1T$2Z')}`,
      );
      expect(lines[0]).toBe(`assay_checks,${Object.keys(COLUMNS)}`);
      expect(lines.slice(1).sort()).toEqual(printed.sort());
      expect(suite.exports.slice(1).map((file) => readFileSync(file, 'utf8'))).toEqual([
        'id\n7\n',
        `${Object.keys(COLUMNS)}\n2,10,gb,,3,12.25,2026-02-04T00:00:00Z,\n`,
      ]);
    });
  });

  test('a sample shows each value as its type, with notes and suggestions', async () => {
    const { results } = await stage.check('orders', [
      { consistent: { column: 'country', per: 'customer' } },
      { outliers: 'amount' },
      { unique: 'id' },
      { reconcile: { to: 'ledger', key: 'id', column: { amount: 'total' } } },
    ]);
    expect(results[0].sample).toEqual([
      {
        row: null,
        values: {
          id: 2,
          customer: 10,
          country: 'gb',
          email: null,
          qty: 3,
          amount: 12.25,
          ordered: '2026-02-04T00:00:00Z',
          shipped: null,
        },
        note: 'differs from a good value only by letter case',
        suggestion: 'GB',
      },
    ]);
    expect(results.slice(1).map(({ sample }) => sample.map(({ note }) => note).sort())).toEqual([
      ['outside 7.875 to 14.875'],
      ['appears 2 times', 'appears 2 times'],
      [
        'amount is "11" there; rows with this key: 2 here, 1 there',
        'not in ledger',
        'only in ledger',
        'rows with this key: 2 here, 1 there',
      ],
    ]);
  });

  test('on an empty table, rows have no data and measurements fail', async () => {
    const { rows, results } = await stage.check('no_orders', onTables);
    const statusOf = (check) => {
      if (check.reconcile) return 'fail';
      if (check.schema) return check.schema.forbid ? 'fail' : 'pass';
      if (check.aggregate) return check.aggregate.function === 'distinct' ? 'pass' : 'fail';
      return check.row_count || check.freshness || check.health_sql ? 'fail' : 'no_data';
    };
    expect(rows).toBe(0);
    expect(results.map(({ error, status }) => error ?? status)).toEqual(onTables.map(statusOf));
    expect((await stage.check('no_orders', [{ not_null: 'id' }])).results.at(-1).name).toBe('not_empty');
  });
}
