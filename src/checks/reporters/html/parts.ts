import type { Status } from '../../results.ts';
import { escapeLines } from '../format.ts';
import { STATUS_LABELS, STATUS_MARKS } from '../wording.ts';
import { html, type Markup } from './markup.ts';

/** A status as a mark and a word, so that it never rests on colour alone. */
export function badge(status: Status): Markup {
  return html`<span class="badge ${status}"><span aria-hidden="true">${STATUS_MARKS[status]}</span> ${STATUS_LABELS[status]}</span>`;
}

export function errorBlock(error: string): Markup {
  const lines = escapeLines(error).map((line) => html`${line}\n`);
  return html`<pre class="error ${lines.length > 1 ? 'lines' : ''}" tabindex="0">${lines}</pre>`;
}

/** Ids come from positions, never from users' names. */
export function suiteId(suiteIndex: number): string {
  return `suite-${suiteIndex + 1}`;
}

export function problemId(suiteIndex: number, problemIndex: number): string {
  return `${suiteId(suiteIndex)}-problem-${problemIndex + 1}`;
}
