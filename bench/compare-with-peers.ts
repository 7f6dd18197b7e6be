import path from 'node:path';
import { table } from '../scripts/docs/markdown.ts';
import { compareOnPostgres } from './compare-on-servers.ts';
import { assayCheck, assayCounts } from './contenders/assay.ts';
import { bareRead } from './contenders/bare-read.ts';
import { referee } from './contenders/counts.ts';
import { pandera } from './contenders/pandera.ts';
import { describePeers, installPeers } from './contenders/python-environment.ts';
import { soda } from './contenders/soda.ts';
import { type Format, generate } from './data/generate.ts';
import { ORDERS_SUITE, orders, REFERENCE_ROWS } from './data/orders.ts';
import { type Cost, measure } from './measure.ts';
import { type Options, selected } from './options.ts';
import { formatBytes, formatCost, formatCount, progress } from './report.ts';

interface Comparison {
  name: string;
  format: Format;
  rows: number;
  runs: number;
  /** How many times faster than the faster peer. */
  speedTarget: number;
  memoryTarget: { timesLess: number } | { underBytes: number };
}

const comparisons = (rows: number): Comparison[] => [
  { name: 'small', format: 'csv', rows: 10_000, runs: 15, speedTarget: 2, memoryTarget: { underBytes: 180e6 } },
  { name: 'large', format: 'parquet', rows, runs: 5, speedTarget: 2.5, memoryTarget: { timesLess: 4 } },
  { name: 'large', format: 'csv', rows, runs: 5, speedTarget: 2, memoryTarget: { timesLess: 3 } },
];

/** Throws unless every run of every tool gives the same counts. */
export async function compareWithPeers(options: Options): Promise<string> {
  const large = options.rows ?? REFERENCE_ROWS;
  const onPostgres = { name: 'large', format: 'postgres' };
  const chosen = selected([...comparisons(large), onPostgres], options);
  const cases = chosen.filter((one): one is Comparison => one !== onPostgres);
  const venv = options.venv ? path.resolve(options.venv) : installPeers();
  const peers = describePeers(venv);
  const lines: string[][] = [];
  for (const comparison of cases) {
    const { rows, format } = comparison;
    const runs = options.runs ?? comparison.runs;
    const input = `${formatCount(rows)} rows, ${format}`;
    const dataset = await generate(orders(rows), format);
    const judge = referee(rows);
    progress(`timing ${input}`);
    const contenders = [
      assayCheck({ ...ORDERS_SUITE, dataset }, rows, { verify: (results) => judge(assayCounts(results)) }),
      soda(venv, dataset, judge),
      pandera(venv, dataset, judge),
      bareRead(dataset),
    ];
    const costs = measure(contenders, runs) as [Cost, Cost, Cost, Cost];
    const [ours, sodas, panderas] = costs;
    const faster = sodas.seconds <= panderas.seconds ? sodas : panderas;
    lines.push([input, String(runs), ...costs.map(formatCost), ...againstTargets(ours, faster, comparison)]);
  }
  const header = ['Input', 'Runs', 'Assay', 'Soda Core', 'Pandera', 'Bare read', 'Speed', 'Target', 'Memory', 'Target'];
  return [
    ...(lines.length > 0 ? [table(header, lines)] : []),
    ...(chosen.includes(onPostgres) ? [await compareOnPostgres(venv, large, options.runs ?? 5)] : []),
    `Ratios are against the faster peer. All counts agree. ${peers}`,
  ].join('\n\n');
}

function againstTargets(ours: Cost, peer: Cost, { speedTarget, memoryTarget }: Comparison): string[] {
  const verdict = (target: string, isMet: boolean): string => `${target}: ${isMet ? 'met' : 'missed'}`;
  const speed = peer.seconds / ours.seconds;
  const saving = peer.peakBytes / ours.peakBytes;
  return [
    `${speed.toFixed(2)}×`,
    verdict(`${speedTarget}×`, speed >= speedTarget),
    `${Math.round(100 / saving)}%`,
    'timesLess' in memoryTarget
      ? verdict(`${Math.round(100 / memoryTarget.timesLess)}%`, saving >= memoryTarget.timesLess)
      : verdict(`under ${formatBytes(memoryTarget.underBytes)}`, ours.peakBytes < memoryTarget.underBytes),
  ];
}
