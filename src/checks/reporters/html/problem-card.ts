import type { CheckResult, SuiteResult } from '../../results.ts';
import { type Evidence, type EvidenceColumn, groupEvidence, sampleEvidence } from '../evidence.ts';
import { formatValue } from '../format.ts';
import { hasShare } from '../outline.ts';
import { describeBreaches, findings, STATUS_MARKS } from '../wording.ts';
import { type Bar, barChart } from './charts.ts';
import { type Content, html, type Markup } from './markup.ts';
import { badge, errorBlock } from './parts.ts';

/** Paper cannot scroll. The print style sheet hides the columns after this many. */
export const PRINTED_COLUMNS = 9;

/** A check that did not pass. Its summary line says enough to be read folded. */
export function problemCard(suite: SuiteResult, result: CheckResult, id: string, isOpen: boolean): Markup {
  const facts = [
    ['Expected', result.expected],
    ['About', result.description],
    ['Owner', result.owner],
    ['Tags', result.tags.join(', ')],
  ].map(([term = '', text]) => (text ? html`<dt>${term}</dt><dd>${text}</dd>` : null));
  return html`<details class="card problem ${result.status}" id="${id}" ${isOpen && html`open`}>
    <summary>
      ${badge(result.status)}
      <h3>${result.name}</h3>
      <span class="severity ${result.severity}">${result.severity}</span>
      <span class="found">${findings(result).join(' · ')}</span>
    </summary>
    <div class="body">
      <dl class="facts">${facts}</dl>
      ${result.error !== null && errorBlock(result.error)}
      ${groups(result)}
      ${evidenceTable('Bad rows', result.name, sampleEvidence(suite, result, Infinity))}
    </div>
  </details>`;
}

/** Groups with shares are charted. Measurements may be dates or negative, so they are listed. */
function groups(result: CheckResult): Content {
  const failing = result.groups ?? [];
  if (failing.length < 2 || !failing.every(hasShare)) {
    return evidenceTable('Groups', result.name, groupEvidence(result, Infinity));
  }
  const bars = failing.map(
    (group): Bar => ({
      label: `${STATUS_MARKS[group.status]} ${Object.values(group.group).map(formatValue).join(' · ')}`,
      size: group.breaches / group.tested,
      figure: describeBreaches(group),
      status: group.status,
    }),
  );
  const names = Object.keys(failing[0]?.group ?? {}).join(', ');
  return html`<h4>Groups by ${names}</h4>${barChart(bars, Infinity, result.failingGroupCount)}`;
}

function evidenceTable(title: string, checkName: string, { columns, rows, more }: Evidence): Content {
  if (rows.length === 0 || columns.length === 0) return null;
  const unprinted = columns.length - PRINTED_COLUMNS;
  return html`<h4>${title}</h4>
    <div class="scroll" role="region" aria-label="${title} of ${checkName}" tabindex="0"><table class="evidence">
      <thead><tr>${columns.map(headingCell)}</tr></thead>
      <tbody>${rows.map((row) => html`<tr>${row.map((text, index) => dataCell(text, columns[index]))}</tr>`)}</tbody>
    </table></div>
    ${more !== null && html`<p class="more">${more}</p>`}
    ${unprinted > 0 && html`<p class="more print-only">Columns not printed: ${unprinted}</p>`}`;
}

function headingCell({ heading, role }: EvidenceColumn): Markup {
  const tag = (role === 'checked' || role === 'key') && html` <small>${role}</small>`;
  return html`<th scope="col" class="${role}">${heading}${tag}</th>`;
}

/** Most cells of a wide table are context, so those carry no class. */
function dataCell(text: string | null, column: EvidenceColumn | undefined): Markup {
  const content = text ?? html`<i>null</i>`;
  if (column === undefined || column.role === 'context') return html`<td>${content}</td>`;
  return html`<td class="${column.role}">${content}</td>`;
}
