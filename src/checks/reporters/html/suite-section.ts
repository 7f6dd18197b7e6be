import type { CheckResult, SuiteResult } from '../../results.ts';
import { formatCount, formatCountOf } from '../format.ts';
import { problemsOf, withStatus } from '../outline.ts';
import { findings, suiteFacts } from '../wording.ts';
import { breachCharts } from './breach-charts.ts';
import { type Content, html, type Markup } from './markup.ts';
import { badge, errorBlock, problemId, suiteId } from './parts.ts';
import { problemCard } from './problem-card.ts';

/** Later problems start folded, which keeps a long report quick to open and to skim. */
const OPEN_PROBLEMS = 10;

export function suiteSection(suite: SuiteResult, index: number): Markup {
  const facts = [...suiteFacts(suite), ...(suite.owner ? [`owned by ${suite.owner}`] : [])];
  return html`<section class="suite" id="${suiteId(index)}">
    <header><h2>${suite.name}</h2>${badge(suite.status)}<p>${facts.join(' · ')}</p></header>
    ${suite.notes.length > 0 && html`<ul class="notes">${suite.notes.map((note) => html`<li>${note}</li>`)}</ul>`}
    ${suite.error === null ? results(suite, index) : unread(suite, suite.error)}
    ${suite.exports.map((path) => html`<p class="more">Bad rows written to <code>${path}</code></p>`)}
  </section>`;
}

function unread(suite: SuiteResult, error: string): Markup {
  return html`<div class="card unread error">
    <h3>The dataset could not be read</h3>
    ${errorBlock(error)}
    <p class="more">${formatCountOf(suite.results.length, 'check')} did not run.</p>
  </div>`;
}

function results(suite: SuiteResult, suiteIndex: number): Content {
  const problems = problemsOf(suite.results);
  return [
    breachCharts(problems, suiteIndex),
    problems.map((result, index) => problemCard(suite, result, problemId(suiteIndex, index), index < OPEN_PROBLEMS)),
    passes(withStatus(suite.results, 'pass')),
  ];
}

function passes(passed: CheckResult[]): Content {
  if (passed.length === 0) return null;
  return html`<details class="card passes pass">
    <summary>${badge('pass')}<h3>${formatCountOf(passed.length, 'check')}</h3></summary>
    <div class="body"><div class="scroll" role="region" aria-label="Checks that passed" tabindex="0"><table>
      <thead><tr><th scope="col">Check</th><th scope="col">Expected</th><th scope="col">Found</th></tr></thead>
      <tbody>${passed.map(passRow)}</tbody>
    </table></div></div>
  </details>`;
}

function passRow(result: CheckResult): Markup {
  const found = findings(result).join(' · ') || `${formatCountOf(result.tested, 'row')} tested`;
  const skipped = result.skipped > 0 && ` · ${formatCount(result.skipped)} skipped`;
  return html`<tr><th scope="row">${result.name}</th><td>${result.expected}</td><td>${found}${skipped}</td></tr>`;
}
