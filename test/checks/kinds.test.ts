import { beforeAll, describe, expect, test } from 'vitest';
import { KINDS } from '../../src/checks/kinds/registry.ts';
import { CASES, CUSTOMERS, LEDGER, named, ORDERS } from '../conformance/kind-cases.ts';
import { duck, folder, outline, runIn } from '../support.ts';

const types =
  "{id: 'integer', customer: 'bigint', country: 'varchar', email: 'varchar', qty: 'tinyint', amount: 'decimal(9,2)', ordered: 'timestamp', shipped: 'timestamptz'}";

let dir: string;
beforeAll(async () => {
  dir = folder({
    'data.csv': ORDERS,
    'customers.csv': CUSTOMERS,
    'ledger.csv': LEDGER,
  });
  const typed = `from read_csv('DIR/data.csv', columns = ${types})`;
  await duck(
    dir,
    `set TimeZone = 'UTC'; copy (${typed}) to 'DIR/data.parquet'; copy (select * replace (cast(shipped as timestamp) as shipped) ${typed}) to 'DIR/data.jsonl';
    attach 'DIR/shop.duckdb'; create table shop.orders as ${typed}`,
  );
});

test('every kind has a case', () => {
  expect(new Set(CASES.map(([check]) => Object.keys(check)[0]))).toEqual(new Set(KINDS.keys()));
});

describe.each([
  { dataset: 'data.csv' },
  { dataset: 'data.parquet' },
  { dataset: 'data.jsonl' },
  { dataset: 'orders', source: 'duckdb:shop.duckdb' },
])('on $dataset', (location) => {
  test.each(CASES)('%j', async (check, expected) => {
    const [result] = (await runIn(dir, { ...location, checks: [check] })).results;
    expect(result.error).toBeNull();
    // A table's rows have no numbers.
    const rows = location.source && expected.rows?.map(() => null);
    expect({ ...result, ...outline(result) }).toMatchObject(rows ? { ...expected, rows } : expected);
  });

  test('one shared scan gives the same results as each check alone', async () => {
    const checks = named(CASES.map(([check]) => check));
    const together = (await runIn(dir, { ...location, checks })).results;
    for (const [i, check] of checks.entries())
      expect(together[i]).toEqual((await runIn(dir, { ...location, checks: [check] })).results[0]);
  });
});
