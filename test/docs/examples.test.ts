import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { KINDS } from '../../src/checks/kinds/registry.ts';
import { check } from '../../src/index.ts';

const now = new Date('2026-03-16T08:00:00Z');
const examples = [...KINDS.values()].flatMap((kind) => kind.examples.map((example) => ({ kind: kind.name, example })));

test.each([...KINDS.values()])('$name has an example', (kind) => {
  expect(kind.examples).not.toHaveLength(0);
});

test.each(examples)('$example runs on the example orders', async ({ kind, example }) => {
  const run = await check({ dataset: 'orders.csv', checks: [parse(example)] }, { folder: 'examples/orders', now });
  const results = run.suites.flatMap((suite) => suite.results);
  expect(results).not.toHaveLength(0);
  for (const result of results) expect(result).toMatchObject({ check: kind, error: null });
  expect(run.status).not.toBe('error');
});

test('the example suite finds the faults that were planted, and no others', async () => {
  const run = await check('examples/orders/orders.yml', { now });
  const problems = run.suites.flatMap(({ results }) => results).filter(({ status }) => status !== 'pass');
  expect(problems.map(({ name, status, sample }) => [name, status, sample.map(({ row }) => row)])).toEqual([
    ['primary_key(order_id)', 'fail', [18, 19]],
    ['not_blank(email)', 'warn', [22]],
    ['in(status)', 'fail', [26]],
    ['between(amount)', 'fail', [13]],
    ['expect(shipped_at >= ordered_at)', 'fail', [7]],
    ['references(customer_id)', 'fail', [31]],
  ]);
});
