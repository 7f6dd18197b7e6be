import type { CheckResult, Status } from '../../results.ts';
import { formatCount, formatShare, formatValue } from '../format.ts';
import { hasShare } from '../outline.ts';
import { STATUS_MARKS } from '../wording.ts';
import { type Bar, barChart } from './charts.ts';
import { type Content, html } from './markup.ts';
import { problemId } from './parts.ts';

/** Where a suite's breaches are, by check and by column. `problems` is worst first. */
export function breachCharts(problems: CheckResult[], suiteIndex: number): Content {
  const charts = [
    chart('Share of bad rows by check', 'Of the rows that each check tested', checkBars(problems, suiteIndex)),
    chart('Breaches by column', 'Summed over the checks that read each column', columnBars(problems)),
  ].filter((figure) => figure !== null);
  return charts.length > 0 && html`<div class="charts">${charts}</div>`;
}

/** A single bar compares nothing, so it is not drawn. */
function chart(title: string, subtitle: string, bars: Bar[]): Content {
  if (bars.length < 2) return null;
  return html`<figure class="card"><figcaption><b>${title}</b><span>${subtitle}</span></figcaption>${barChart(bars)}</figure>`;
}

function checkBars(problems: CheckResult[], suiteIndex: number): Bar[] {
  return problems.flatMap((result, index): Bar[] => {
    if (!hasShare(result) || result.check === 'well_formed') return [];
    const { name, breaches, tested, status } = result;
    const label = `${STATUS_MARKS[status]} ${name}`;
    const target = problemId(suiteIndex, index);
    return [{ label, target, size: breaches / tested, figure: formatShare(breaches, tested), status }];
  });
}

function columnBars(problems: CheckResult[]): Bar[] {
  const columns = new Map<string, { size: number; status: Status }>();
  for (const { columns: names, breaches, status } of problems.filter((result) => result.breaches > 0)) {
    for (const name of names) {
      const earlier = columns.get(name);
      columns.set(name, { size: (earlier?.size ?? 0) + breaches, status: earlier?.status ?? status });
    }
  }
  return [...columns].map(([name, { size, status }]) => ({
    label: `${STATUS_MARKS[status]} ${formatValue(name)}`,
    size,
    figure: formatCount(size),
    status,
  }));
}
