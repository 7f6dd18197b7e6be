import { KINDS } from '../../src/checks/kinds/registry.ts';

export const ORDERS = `id,customer,country,email,qty,amount,ordered,shipped
1,10,GB,a@example.com,1,10.50,2026-02-01 10:00:00,2026-02-02 10:00:00
2,10,GB,nobody,2,11.00,2026-02-03 10:00:00,2026-02-02 10:00:00
2,10,gb,,3,12.25,2026-02-04 00:00:00,
4,20,US, ,0,9.75,2026-02-28 18:00:00,2026-03-01 00:00:00
,99,XX,e@example.com,,900.00,2026-02-05 10:00:00,2026-02-05 10:00:00
6,,US,f@example.com,2,,2026-02-06 10:00:00,2026-02-07 10:00:00
`;

export const CUSTOMERS = 'id\n10\n20\n30\n';
export const LEDGER = 'id,total\n1,10.5\n2,11\n6,\n7,1\n';

const fails = (tested, rows) => ({ status: 'fail', tested, skipped: 6 - tested, breaches: rows.length, rows });
const measures = (status, value) => ({ status, value });

/** A check of every kind on `ORDERS`, and what it finds. Rows count from 1. */
export const CASES = [
  [{ not_null: 'email' }, fails(6, [3])],
  [{ not_blank: 'email' }, fails(6, [3, 4])],
  [{ in: { column: 'country', values: ['GB', 'US'] } }, fails(6, [3, 5])],
  [{ in: { column: 'amount', values: [10.5, 11, 12.25, 1, 2, 3] } }, fails(5, [4, 5])],
  [{ not_in: { column: 'qty', values: [0, 3] } }, fails(5, [3, 4])],
  [{ between: { column: 'qty', min: 1, max: 2 } }, fails(5, [3, 4])],
  [{ between: { column: 'shipped', max: '2026-02-07' } }, fails(5, [4, 6])],
  [{ length: { column: 'email', min: 7 } }, fails(5, [2, 4])],
  [{ matches: { column: 'customer', pattern: '0$' } }, fails(5, [5])],
  [{ not_matches: { column: 'country', pattern: '(?i)^g' } }, fails(6, [1, 2, 3])],
  [{ type: { column: 'amount', is: 'integer' } }, fails(5, [1, 3, 4])],
  [{ type: { column: 'ordered', is: 'date' } }, fails(6, [1, 2, 4, 5, 6])],
  [{ format: { column: 'country', is: 'country' } }, fails(6, [3, 5])],
  [{ expect: 'shipped >= ordered' }, fails(5, [2])],
  [{ expect: 'amount * qty > 10.5' }, fails(4, [1, 4])],
  [{ expect: 'shipped - ordered < 1d' }, fails(5, [1, 6])],
  [{ outliers: 'amount' }, fails(5, [5])],
  [{ outliers: { column: 'qty', method: 'zscore', factor: 1 } }, fails(5, [3, 4])],
  [{ unique: 'id' }, fails(5, [2, 3])],
  [{ unique: ['customer', 'country'] }, fails(6, [1, 2])],
  [{ primary_key: 'id' }, fails(6, [2, 3, 5])],
  [{ no_duplicate_rows: { ignore: ['id', 'email', 'qty', 'amount', 'ordered'] } }, fails(6, [1, 2])],
  [{ references: { column: 'customer', to: 'customers.csv', key: 'id' } }, fails(5, [5])],
  [{ consistent: { column: 'country', per: 'customer' } }, fails(5, [3])],
  [
    { reconcile: { to: 'ledger.csv', key: 'id', column: { amount: 'total' } } },
    { status: 'fail', tested: 6, skipped: 1, breaches: 4, rows: [2, 3, 4, null] },
  ],
  [{ sql: 'select * from dataset where amount > 11 and shipped is null' }, fails(6, [null])],
  [{ row_count: { min: 7 } }, measures('fail', 6)],
  [{ freshness: { column: 'ordered', within: '18h' } }, measures('pass', 64_800)],
  [{ aggregate: { column: 'amount', function: 'sum', max: 943.5 } }, measures('pass', 943.5)],
  [{ aggregate: { column: 'qty', function: 'mean', min: 1.6, max: 1.6 } }, measures('pass', 1.6)],
  [{ aggregate: { column: 'amount', function: 'min', min: 10 } }, measures('fail', 9.75)],
  [{ aggregate: { column: 'shipped', function: 'max', min: '2026-03-01' } }, measures('pass', '2026-03-01T00:00:00Z')],
  [{ aggregate: { column: 'amount', function: 'median', max: 11, where: 'amount < 100' } }, measures('pass', 10.75)],
  [{ aggregate: { column: 'amount', function: 'percentile', percentile: 10, max: 10 } }, measures('fail', 10.05)],
  [{ aggregate: { column: 'qty', function: 'stddev', max: 1, where: 'qty > 0 and id < 6' } }, measures('pass', 1)],
  [{ aggregate: { column: 'country', function: 'distinct', max: 3 } }, measures('fail', 4)],
  [
    { schema: { columns: { id: 'integer', amount: 'decimal', ordered: 'timestamp', email: 'text' } } },
    { status: 'pass' },
  ],
  [
    { schema: { columns: ['qty', 'id', 'fax'], forbid: 'email', ordered: true } },
    { status: 'fail', message: 'fax is missing; email is not expected; the order is id, qty' },
  ],
  [
    { health_sql: 'select count(*) as n, max(qty) < 3 as health from dataset' },
    measures('fail', { n: 6, health: false }),
  ],
];

/** The checks as one suite's, each named by its place. */
export const named = (checks) =>
  checks.map((check, i) => {
    const [[kind, body]] = Object.entries(check);
    const options = typeof body === 'string' || Array.isArray(body) ? { [KINDS.get(kind).shorthand]: body } : body;
    return { [kind]: { ...options, name: `check ${i}` } };
  });
