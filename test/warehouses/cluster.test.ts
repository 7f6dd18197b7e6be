import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { check } from '../../src/index.ts';
import { Cluster, WORKERS } from './cluster.ts';

describe('a Trino cluster', () => {
  const cluster = new Cluster();
  beforeAll(() => cluster.start(), 300_000);
  afterAll(() => cluster.stop());

  const checkOrders = (schema: string) =>
    check({
      source: `${cluster.url}/tpch/${schema}`,
      dataset: 'orders',
      checks: [{ between: { column: 'totalprice', min: 0 } }, { not_blank: 'clerk' }],
    });

  /** The rows that each node has read for Assay's queries in one state, by Trino's own records. */
  async function rowsByNode(schema: string, state: string): Promise<Record<string, number>> {
    const rows = await cluster.query(
      `select node_id, max(raw_input_rows) from system.runtime.tasks join system.runtime.queries q using (query_id)
       where q.state = '${state}' and strpos(query, '"' || '${schema}"') > 0 group by node_id`,
    );
    return Object.fromEntries(rows.map(([node, count]) => [node, Number(count)]));
  }

  it('spreads the work over both workers', async () => {
    expect(await checkOrders('sf1')).toMatchObject({ status: 'pass', suites: [{ rows: 1_500_000 }] });
    const read = await rowsByNode('sf1', 'FINISHED');
    for (const worker of WORKERS) expect(read[worker]).toBeGreaterThan(300_000);
    expect(read.coordinator ?? 0).toBe(0);
  });

  it('gives an error, never a pass, when a worker stops in the middle of a query', async () => {
    // Every row would pass, and there are too many for the query to finish first.
    const running = checkOrders('sf10');
    const [victim] = WORKERS;
    const progress = async (): Promise<number> => (await rowsByNode('sf10', 'RUNNING'))[victim] ?? 0;
    await expect.poll(progress, { timeout: 60_000, interval: 500 }).toBeGreaterThan(0);
    await cluster.kill(victim);

    const { status, suites } = await running;
    const lost = { status: 'error', error: expect.stringContaining('a worker was lost') };
    expect(status).toBe('error');
    expect(suites[0]?.results).toMatchObject([lost, lost]);
  });
});
