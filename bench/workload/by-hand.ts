// What an engineer would write for the reference checks: one query of counts and one for duplicates, with no samples.
// It takes the server and the number of rows, and prints the counts as JSON.
import { type BenchServer, runOn } from '../data/servers.ts';

const [server, rows] = [process.argv[2] as BenchServer, Number(process.argv[3])];

const matches = {
  postgres: (column: string, pattern: string): string => `${column} ~ '${pattern}'`,
  mariadb: (column: string, pattern: string): string => `${column} regexp '${pattern}'`,
  trino: (column: string, pattern: string): string => `regexp_like(${column}, '${pattern}')`,
}[server];

const BREACHES = {
  'not_null(order_id)': 'order_id is null',
  'not_null(customer_id)': 'customer_id is null',
  'not_null(email)': 'email is null',
  'not_null(status)': 'status is null',
  'matches(email)': `not ${matches('email', '^[^@ ]+@[^@ ]+[.][^@ ]+$')}`,
  'matches(sku)': `not ${matches('sku', '^SKU-[0-9]{5}$')}`,
  'in(status)': "status not in ('placed', 'shipped', 'delivered', 'returned', 'cancelled')",
  'in(country)': "country not in ('GB', 'US', 'DE', 'FR', 'JP', 'BR', 'IN', 'CA')",
  'between(quantity)': 'quantity not between 1 and 100',
  'between(amount)': 'amount < 0',
  'expect(shipped_at >= ordered_at)': 'shipped_at < ordered_at',
};

const aggregates = {
  ...Object.fromEntries(Object.entries(BREACHES).map(([name, test]) => [name, `count(case when ${test} then 1 end)`])),
  row_count: 'case when count(*) >= 1 then 0 else 1 end',
  'aggregate(amount, mean)': 'case when avg(amount) between 400 and 600 then 0 else 1 end',
  'freshness(ordered_at)': "case when max(ordered_at) >= localtimestamp - interval '3650' day then 0 else 1 end",
};

const [counts = []] = await runOn(server, rows, `select ${Object.values(aggregates).join(', ')} from orders`);
const [[shared] = []] = await runOn(
  server,
  rows,
  `select coalesce(sum(n), 0) from (select ${server === 'mariadb' ? 'sql_big_result' : ''} count(*) as n from orders group by order_id having count(*) > 1) as repeated`,
);
const named = Object.keys(aggregates).map((name, i) => [name, Number(counts[i])]);
console.log(JSON.stringify({ ...Object.fromEntries(named), 'unique(order_id)': Number(shared) }));
