import type { Status } from '../../results.ts';
import type { StatusCount } from '../outline.ts';
import { andMore, describeCount, STATUS_MARKS } from '../wording.ts';
import { html, type Markup } from './markup.ts';

/** Sizes are SVG attributes, because the page's policy forbids inline styles. Every figure is also given as text. */

export interface Bar {
  label: string;
  /** The id of the element that the label links to. */
  target?: string;
  size: number;
  figure: string;
  status: Status;
}

const MOST_BARS = 8;
/** In percent. Keeps one bad row in a million visible. */
const THINNEST = 0.8;

/** The largest bars, scaled to the first. `total` counts items that the caller has already left out. */
export function barChart(bars: Bar[], limit: number = MOST_BARS, total: number = bars.length): Markup {
  const shown = bars.toSorted((a, b) => b.size - a.size).slice(0, limit);
  const largest = shown[0]?.size || 1;
  const more = andMore(total, shown.length);
  return html`<ul class="bars">${shown.map((bar) => barRow(bar, largest))}</ul>
    ${more !== null && html`<p class="more">${more}</p>`}`;
}

function barRow({ label, target, size, figure, status }: Bar, largest: number): Markup {
  const width = Math.max(THINNEST, (size / largest) * 100).toFixed(1);
  return html`<li class="${status}">
    <span class="label" title="${label}">${target === undefined ? label : html`<a href="#${target}">${label}</a>`}</span>
    <svg aria-hidden="true"><rect width="${width}%" height="100%" rx="3"/></svg>
    <span class="figure">${figure}</span>
  </li>`;
}

/** One bar divided among the statuses, with its legend. */
export function statusChart(counts: StatusCount[]): Markup {
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  let start = 0;
  const segments = counts.map(({ status, count }) => {
    const width = THINNEST + (count / total) * (100 - THINNEST * counts.length);
    start += width;
    return html`<rect class="${status}" x="${(start - width).toFixed(2)}%" width="${width.toFixed(2)}%" height="100%"/>`;
  });
  const legend = counts.map(
    (count) =>
      html`<li class="${count.status}"><b aria-hidden="true">${STATUS_MARKS[count.status]}</b> ${describeCount(count)}</li>`,
  );
  return html`<svg class="stack" aria-hidden="true">${segments}</svg>
    <ul class="legend" aria-label="Checks by status">${legend}</ul>`;
}
