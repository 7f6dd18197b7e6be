import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { SuiteDefinition } from '../../src/index.ts';
import { inWorkload } from '../paths.ts';
import type { Data } from './generate.ts';

export const REFERENCE_ROWS = 10_000_000;

export type Checks = Omit<SuiteDefinition, 'dataset'>;

export const ORDERS_SUITE: Checks = parse(readFileSync(inWorkload('orders.checks.yml'), 'utf8'));

const ORDERS = readFileSync(inWorkload('orders.sql'), 'utf8');

export const orders = (rows: number): Data => ({ name: 'orders', query: ORDERS, rows });

/** Data made by a query of the table `orders`. */
export const fromOrders = (name: string, query: string, rows: number): Data => ({
  name,
  query: `with orders as (${ORDERS}) ${query}`,
  rows,
});
