import { table } from '../scripts/docs/markdown.ts';
import { COUNTERPARTS, kindChecks } from './cases/kinds.ts';
import { assayCheck } from './contenders/assay.ts';
import { type BenchServer, runOn, serveOrders } from './data/servers.ts';
import { measure } from './measure.ts';
import { progress } from './report.ts';

/** Each kind alone on each server, with the other dataset of a comparison in the same schema. */
export async function timeKindsOnServers(servers: readonly BenchServer[], rows: number, runs: number): Promise<string> {
  const lines = new Map(kindChecks().map(({ name }): [string, string[]] => [name, [`\`${name}\``]]));
  for (const server of servers) {
    const source = await serveOrders(server, rows);
    for (const { name, query } of Object.values(COUNTERPARTS))
      await runOn(server, rows, `create table if not exists ${name} as ${query}`);
    for (const { name, checkAgainst, exitCodes } of kindChecks()) {
      const suite = { source, dataset: 'orders', key: 'order_id', checks: [checkAgainst(COUNTERPARTS[name]?.name)] };
      const [cost] = measure([assayCheck(suite, rows, { exitCodes })], runs, { warmUp: false });
      progress(`${name} on ${server}: ${cost?.seconds} s`);
      lines.get(name)?.push(`${cost?.seconds.toFixed(2)} s`);
    }
  }
  return table(['Check', ...servers], [...lines.values()]);
}
