import type { RunResult, SuiteResult } from '../../results.ts';
import { formatCount, formatSeconds, formatShare } from '../format.ts';
import { tally, withStatus } from '../outline.ts';
import { describeCount, headline, STATUS_MARKS, totalSeconds } from '../wording.ts';
import { statusChart } from './charts.ts';
import { html, type Markup } from './markup.ts';
import { badge, suiteId } from './parts.ts';

/** The verdict, the run's figures, and a list of its suites when there are several. */
export function overview(run: RunResult): Markup {
  const results = run.suites.flatMap((suite) => suite.results);
  const figures: [string, string][] = [
    ['Checks passed', formatShare(withStatus(results, 'pass').length, results.length)],
    ['Rows checked', formatCount(run.suites.reduce((sum, suite) => sum + (suite.rows ?? 0), 0))],
    ['Breaches', formatCount(results.reduce((sum, result) => sum + result.breaches, 0))],
    ['Time', formatSeconds(totalSeconds(run))],
  ];
  return html`<section class="card overview ${run.status}">
      <div class="verdict"><span aria-hidden="true">${STATUS_MARKS[run.status]}</span><h1>${headline(run)}</h1></div>
      ${results.length > 0 && statusChart(tally(results))}
      <dl class="figures">${figures.map(([term, figure]) => html`<div><dt>${term}</dt><dd>${figure}</dd></div>`)}</dl>
    </section>
    ${run.suites.length > 1 && html`<nav class="card" aria-label="Suites"><ul>${run.suites.map(suiteLink)}</ul></nav>`}`;
}

function suiteLink(suite: SuiteResult, index: number): Markup {
  const counts = tally(suite.results).map(describeCount).join(', ');
  return html`<li>${badge(suite.status)}<a href="#${suiteId(index)}">${suite.name}</a><span class="found">${counts}</span></li>`;
}
