import type { CheckDefinition, CheckResult } from '../../src/index.ts';
import { assayCounts, type Expectation } from '../contenders/assay.ts';
import { referee } from '../contenders/counts.ts';
import type { Data, Format } from '../data/generate.ts';
import { type Checks, fromOrders, ORDERS_SUITE, orders } from '../data/orders.ts';
import { type Case, checkCases, MAIN_FORMATS } from './case.ts';

/** Inputs that the planner was not tuned on. Those that cost far more for each row get a share of the rows. */
export function shapeCases(rows: number): Case[] {
  const share = (divisor: number): number => Math.round(rows / divisor);
  const uuidKeys = 'select * replace (md5(order_id::varchar)::uuid::varchar as order_id) from orders';
  return [
    ...referenceChecks('uuid-keys', MAIN_FORMATS, fromOrders('uuids', uuidKeys, rows)),
    ...checkCases('300-columns', MAIN_FORMATS, wideData(share(30)), WIDE_SUITE),
    ...checkCases('500-checks', MAIN_FORMATS, orders(share(10)), MANY_CHECKS),
    ...checkCases('all-failing', MAIN_FORMATS, orders(rows), ALL_FAILING, { verify: requireAllFailing }),
    ...referenceChecks('1000-files', MAIN_FORMATS, { ...orders(share(10)), files: 1000 }),
    ...referenceChecks('json-lines', ['jsonl'], orders(rows)),
    ...referenceChecks('gzip', ['csv.gz'], orders(rows)),
    ...referenceChecks('workbook', ['xlsx'], orders(share(100))),
  ];
}

export function scaleCases(rows: number): Case[] {
  return referenceChecks('2GB-limit', MAIN_FORMATS, orders(rows), ['--memory', '2GB']);
}

/** The reference suite, which must give the same counts in every format. */
function referenceChecks(name: string, formats: readonly Format[], data: Data, flags?: string[]): Case[] {
  const judge = referee(data.rows);
  const expectation: Expectation = { flags, verify: (results) => judge(assayCounts(results)) };
  return checkCases(name, formats, data, ORDERS_SUITE, expectation);
}

const times = <T>(length: number, make: (i: number) => T): T[] => Array.from({ length }, (_, i) => make(i));

function wideData(rows: number): Data {
  const columns = times(100, (n) => [
    `case when i % 1000 = ${n} then -1 else (hash(i, ${n}) % 1000)::int end as count_${n}`,
    `(hash(i, ${n}, 1) % 100000) / 100.0 as price_${n}`,
    `['a', 'b', 'c'][1 + (hash(i, ${n}, 2) % 3)::int] as grade_${n}`,
  ]);
  return { name: 'wide', query: `select ${columns.flat().join(', ')} from range(getvariable('rows')) r(i)`, rows };
}

const WIDE_SUITE: Checks = {
  checks: [
    { between: { column: times(100, (n) => `count_${n}`), min: 0 } },
    { not_null: times(100, (n) => `price_${n}`) },
    { in: { column: times(100, (n) => `grade_${n}`), values: ['a', 'b', 'c'] } },
  ],
};

/** No two are alike, so that the engine cannot answer one from another. */
const MANY_CHECKS: Checks = {
  key: 'order_id',
  checks: times(100, (n): CheckDefinition[] => [
    { between: { name: `quantity ${n}`, column: 'quantity', min: -n, max: 100 + n } },
    { between: { name: `amount ${n}`, column: 'amount', max: 999 + n / 10 } },
    { not_in: { name: `sku ${n}`, column: 'sku', values: [`SKU-${String(n * 100).padStart(5, '0')}`] } },
    { not_matches: { name: `email ${n}`, column: 'email', pattern: `^user${n}[0-9]@` } },
    { expect: { name: `delay ${n}`, formula: `shipped_at - ordered_at < ${25 + n}h` } },
  ]).flat(),
};

const ALL_FAILING: Checks = {
  key: 'order_id',
  checks: [
    { unique: 'country' },
    { in: { column: 'status', values: ['open', 'closed'] } },
    { matches: { column: 'sku', pattern: '^[0-9]+$' } },
    { between: { column: 'amount', min: 5000 } },
    { type: { column: 'sku', is: 'integer' } },
    { expect: 'shipped_at = ordered_at' },
  ],
};

function requireAllFailing(results: readonly CheckResult[]): void {
  const lenient = results.find(({ breaches, tested }) => breaches !== tested);
  if (lenient) throw new Error(`${lenient.name} failed only ${lenient.breaches} of ${lenient.tested} rows`);
}
