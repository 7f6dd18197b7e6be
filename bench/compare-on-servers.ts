import { table } from '../scripts/docs/markdown.ts';
import { assayCheck, assayCounts } from './contenders/assay.ts';
import { type Referee, referee } from './contenders/counts.ts';
import { sodaOnPostgres } from './contenders/soda.ts';
import { ORDERS_SUITE } from './data/orders.ts';
import { type BenchServer, serveOrders } from './data/servers.ts';
import { type Contender, type Cost, measure } from './measure.ts';
import { inWorkload } from './paths.ts';
import { formatCost, formatCount, progress } from './report.ts';

const SPEED_TARGET = 2;

function assayOn(source: string, rows: number, judge: Referee): Contender {
  return assayCheck({ ...ORDERS_SUITE, source, dataset: 'orders' }, rows, {
    verify: (results) => judge(assayCounts(results)),
  });
}

/** Throws unless every run of both tools gives the same counts. */
export async function compareOnPostgres(venv: string, rows: number, runs: number): Promise<string> {
  const source = await serveOrders('postgres', rows);
  const judge = referee(rows);
  progress(`timing ${formatCount(rows)} rows, PostgreSQL`);
  const [ours, sodas] = measure([assayOn(source, rows, judge), sodaOnPostgres(venv, source, judge)], runs) as [
    Cost,
    Cost,
  ];
  const speed = sodas.seconds / ours.seconds;
  const verdict = `${SPEED_TARGET}×: ${speed >= SPEED_TARGET ? 'met' : 'missed'}`;
  return table(
    ['Input', 'Runs', 'Assay', 'Soda Core', 'Speed', 'Target'],
    [
      [
        `${formatCount(rows)} rows, PostgreSQL`,
        String(runs),
        formatCost(ours),
        formatCost(sodas),
        `${speed.toFixed(2)}×`,
        verdict,
      ],
    ],
  );
}

/** Throws unless Assay and the hand-written queries give the same counts. */
export async function compareWithQueries(servers: readonly BenchServer[], rows: number, runs: number): Promise<string> {
  const lines: string[][] = [];
  for (const server of servers) {
    const source = await serveOrders(server, rows);
    // Trino draws rows of its own, for which no counts are known beforehand.
    const judge = referee(server === 'trino' ? undefined : rows);
    const byHand: Contender = {
      name: 'By hand',
      command: [process.execPath, '--import', 'tsx', inWorkload('by-hand.ts'), server, String(rows)],
      exitCodes: [0],
      verify: (output) => judge(JSON.parse(output)),
    };
    progress(`timing ${server}`);
    const [ours, theirs] = measure([assayOn(source, rows, judge), byHand], runs) as [Cost, Cost];
    const speed = `${(theirs.seconds / ours.seconds).toFixed(2)}×`;
    lines.push([server, formatCount(rows), String(runs), formatCost(ours), formatCost(theirs), speed]);
  }
  return table(['Server', 'Rows', 'Runs', 'Assay', 'By hand, counts only', 'Speed'], lines);
}
