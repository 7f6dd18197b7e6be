import { parse } from 'yaml';
import { KINDS } from '../../src/checks/kinds/registry.ts';
import type { CheckDefinition } from '../../src/index.ts';
import { assayCheck } from '../contenders/assay.ts';
import { type Format, generate } from '../data/generate.ts';
import { fromOrders, orders } from '../data/orders.ts';
import { type Case, MAIN_FORMATS } from './case.ts';

/** Checks that suit the reference data, with their exit codes. A kind without one is timed on its first example. */
const CHECKS: Record<string, [options: string, exitCode: 0 | 1]> = {
  not_null: ['email', 1],
  not_blank: ['email', 1],
  in: ['{column: status, values: [placed, shipped, delivered, returned, cancelled]}', 1],
  not_in: ['{column: email, values: [nobody, n/a]}', 1],
  between: ['{column: quantity, min: 1, max: 100}', 1],
  length: ['{column: email, min: 7, max: 254}', 1],
  matches: [String.raw`{column: email, pattern: '^[^@ ]+@[^@ ]+\.[^@ ]+$'}`, 1],
  not_matches: ["{column: email, pattern: '(?i)^nobody'}", 1],
  type: ['{column: quantity, is: integer}', 0],
  format: ['{column: email, is: email}', 1],
  expect: ['shipped_at >= ordered_at', 1],
  outliers: ['amount', 1],
  unique: ['order_id', 1],
  primary_key: ['order_id', 1],
  no_duplicate_rows: ['{}', 0],
  references: ['{column: customer_id, key: id}', 1],
  // Whether any customer has two addresses depends on the size, so this one only warns.
  consistent: ['{column: email, per: customer_id, warn: 0}', 0],
  reconcile: ['{column: {amount: total}, tolerance: 0.01}', 1],
  sql: ['select * from dataset where quantity < 0', 1],
  row_count: ['{min: 1}', 0],
  freshness: ['{column: ordered_at, within: 3650d}', 0],
  aggregate: ['{column: amount, function: mean, min: 400, max: 600}', 0],
  schema: ['{columns: {order_id: integer, quantity: integer, ordered_at: timestamp}}', 0],
  health_sql: ['select count(distinct country) = 8 as health from dataset', 0],
};

/** What the kinds that compare two datasets take as `to`. About one record in a thousand is absent or differs. */
export const COUNTERPARTS: Record<string, { name: string; query: string }> = {
  references: {
    name: 'customers',
    query: 'select distinct customer_id as id from orders where customer_id % 1000 <> 0 order by id',
  },
  reconcile: {
    name: 'ledger',
    query: 'select order_id, amount + case when order_id % 1000 = 0 then 1 else 0 end as total from orders',
  },
};

interface KindCheck {
  name: string;
  exitCodes: number[];
  checkAgainst(to: string | undefined): CheckDefinition;
}

export function kindChecks(): KindCheck[] {
  return [...KINDS.values()].map(({ name, examples: [example = name] }) => {
    const [options, exitCode] = CHECKS[name] ?? [];
    return {
      name,
      exitCodes: exitCode === undefined ? [0, 1] : [exitCode],
      checkAgainst(to) {
        const check = parse(options ? `${name}: ${options}` : example);
        if (to) check[name].to = to;
        return check;
      },
    };
  });
}

export function kindCases(rows: number): Case[] {
  const caseOf = ({ name, exitCodes, checkAgainst }: KindCheck, format: Format): Case => ({
    name,
    format,
    data: orders(rows),
    async contender(dataset) {
      const other = COUNTERPARTS[name];
      const to = other && (await generate(fromOrders(other.name, other.query, rows), format));
      return assayCheck({ dataset, key: 'order_id', checks: [checkAgainst(to)] }, rows, { exitCodes });
    },
  });
  return kindChecks().flatMap((kind) => MAIN_FORMATS.map((format) => caseOf(kind, format)));
}
