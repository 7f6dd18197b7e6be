import { table } from '../scripts/docs/markdown.ts';
import type { Case } from './cases/case.ts';
import { bareRead } from './contenders/bare-read.ts';
import { generate } from './data/generate.ts';
import { measure } from './measure.ts';
import { formatCost, formatCount, progress } from './report.ts';

interface Method {
  runs: number;
  warmUp: boolean;
  withBareRead: boolean;
}

/** A case that goes wrong is marked and fails the process, but the others are still timed. */
export async function timeAlone(cases: readonly Case[], { runs, warmUp, withBareRead }: Method): Promise<string> {
  const lines: string[][] = [];
  for (const { name, format, data, contender } of cases) {
    const dataset = await generate(data, format);
    const contenders = [await contender(dataset), ...(withBareRead ? [bareRead(dataset)] : [])];
    let cells = contenders.map(() => 'failed');
    try {
      cells = measure(contenders, runs, { warmUp }).map(formatCost);
      progress(`${name}-${format}: ${cells[0]}`);
    } catch (error) {
      progress(`${name}-${format} failed. ${(error as Error).message}`);
      process.exitCode = 1;
    }
    lines.push([name, format, formatCount(data.rows), String(runs), ...cells]);
  }
  return table(['Case', 'Format', 'Rows', 'Runs', 'Assay', ...(withBareRead ? ['Bare read'] : [])], lines);
}
