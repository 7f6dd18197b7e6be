import { html, type Markup } from './markup.ts';
import { PRINTED_COLUMNS } from './problem-card.ts';
import { THEME } from './theme.ts';

const PAGE: Markup = html`
  * { box-sizing: border-box; margin: 0; }
  html { background: var(--page); -webkit-text-size-adjust: 100%; }
  body { max-width: 72rem; margin: auto; padding: 0 1.5rem 4rem; color: var(--text); font: 15px/1.5 var(--sans); overflow-wrap: anywhere; }
  ul { padding: 0; list-style: none; }
  a { color: inherit; text-decoration-color: var(--muted); text-underline-offset: 3px; }
  code, pre { font: 13px/1.5 var(--mono); }
  .card { margin-top: .75rem; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
  .masthead { display: flex; flex-wrap: wrap; gap: 0 .75rem; align-items: baseline; padding: 1.5rem 0 .5rem; color: var(--muted); }
  .masthead b { color: var(--text); font-size: 1.2rem; letter-spacing: -.02em; }
  .masthead time { margin-left: auto; font-size: 13px; }
  .badge { flex: none; min-width: 5.6rem; padding: 2px 10px; border-radius: 1rem; background: var(--tint); color: var(--tone); font-size: 12.5px; font-weight: 600; text-align: center; white-space: nowrap; }
  .found { margin-left: auto; color: var(--muted); font-size: 14px; }
  .more { margin-top: .5rem; color: var(--muted); font-size: 13px; }
  .print-only { display: none; }
  .overview { padding: 1.5rem; }
  .verdict { display: flex; gap: .9rem; align-items: center; }
  .verdict span { flex: none; width: 2.75rem; border-radius: 50%; background: var(--tint); color: var(--tone); font: 700 1.4rem/2.75rem var(--sans); text-align: center; }
  h1 { font-size: 1.75rem; line-height: 1.2; letter-spacing: -.02em; }
  .figures { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1rem; margin-top: 1.25rem; padding-top: 1.25rem; border-top: 1px solid var(--line); }
  .figures dt { color: var(--muted); font-size: 13px; }
  .figures dd { font-size: 1.5rem; font-weight: 600; line-height: 1.3; }
  nav li { display: flex; flex-wrap: wrap; gap: .25rem .75rem; align-items: center; padding: .6rem 1.25rem; }
  nav li + li { border-top: 1px solid var(--line); }
  nav a { font-weight: 600; }
  .suite { margin-top: 2.5rem; }
  .suite > header { display: flex; flex-wrap: wrap; gap: .1rem .75rem; align-items: center; }
  .suite > header p { width: 100%; color: var(--muted); }
  h2 { font-size: 1.35rem; letter-spacing: -.01em; }
  .notes { margin-top: .4rem; padding-left: .7rem; border-left: 2px solid var(--line); color: var(--muted); font-size: 13px; }
`;

const CHARTS: Markup = html`
  rect { fill: var(--fill); }
  .stack { display: block; width: 100%; height: 16px; margin-top: 1.25rem; border-radius: 8px; }
  .stack rect { stroke: var(--card); stroke-width: 2; }
  .legend { display: flex; flex-wrap: wrap; gap: .35rem 1.25rem; margin-top: .6rem; font-size: 14px; }
  .legend b { display: inline-block; width: 1.3rem; border-radius: 5px; background: var(--tint); color: var(--tone); text-align: center; }
  .charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 0 .75rem; }
  figure.card { padding: 1rem 1.25rem; }
  figcaption span { display: block; margin-bottom: .75rem; color: var(--muted); font-size: 13px; }
  .bars { display: grid; grid-template-columns: fit-content(48%) minmax(2rem, 1fr) auto; gap: .4rem .75rem; align-items: center; font-size: 13px; }
  .bars li { display: contents; }
  .bars .label { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .bars a:not(:hover) { text-decoration: none; }
  .bars svg { width: 100%; height: 12px; }
  .figure { font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap; }
`;

const CHECKS: Markup = html`
  summary { position: relative; display: flex; flex-wrap: wrap; gap: .25rem .75rem; align-items: center; padding: .8rem 2.75rem .8rem 1.25rem; cursor: pointer; }
  summary::-webkit-details-marker { display: none; }
  summary::after { content: ""; position: absolute; top: 1.2rem; right: 1.25rem; width: 7px; height: 7px; border: solid var(--muted); border-width: 0 2px 2px 0; rotate: -45deg; }
  [open] > summary::after { rotate: 45deg; }
  h3 { font-size: 15px; font-weight: 600; }
  h4 { margin: 1rem 0 .4rem; color: var(--muted); font-size: 13px; font-weight: 600; }
  .problem .found { color: var(--text); }
  .problem:target { outline: 2px solid var(--fill); }
  .severity { color: var(--muted); font-size: 12.5px; }
  .severity.critical { padding: 0 6px; border: 1px solid; border-radius: 4px; color: var(--tone); font-weight: 600; }
  .body { padding: 0 1.25rem 1.1rem; }
  .unread { padding: 1rem 1.25rem; }
  .facts { display: grid; grid-template-columns: 5.6rem 1fr; gap: .1rem .75rem; font-size: 14px; }
  .facts dt { color: var(--muted); }
  pre { margin-top: .75rem; padding: .75rem 1rem; overflow-x: auto; border-radius: 6px; background: var(--tint); white-space: pre-wrap; }
  pre.lines { white-space: pre; }
  .scroll { overflow-x: auto; border: 1px solid var(--line); border-radius: 6px; }
  table { min-width: 100%; border-collapse: collapse; font-size: 13px; overflow-wrap: break-word; }
  th, td { padding: .3rem .75rem; text-align: left; vertical-align: top; }
  th { font-weight: 600; }
  thead th { background: var(--inset); white-space: nowrap; }
  th small { color: var(--muted); font-size: 11px; font-weight: 400; }
  tbody tr { border-top: 1px solid var(--line); }
  .evidence { width: max-content; }
  .evidence td { max-width: 32rem; font: 12.5px/1.55 var(--mono); white-space: pre-wrap; }
  .evidence td.remark { font-family: var(--sans); }
  .evidence .position { width: 3.5rem; color: var(--muted); text-align: right; white-space: nowrap; }
  .evidence .checked { background: var(--tint); color: var(--tone); }
  .evidence i { padding: 0 4px; border: 1px dashed; border-radius: 4px; }
`;

const PHONE_AND_PAPER: Markup = html`
  @media screen and (max-width: 40rem) {
    body { padding-inline: .75rem; }
    .masthead span { display: none; }
    h1 { font-size: 1.35rem; }
    .overview, figure.card, .unread { padding: 1rem; }
    summary, nav li { padding-left: 1rem; }
    .body { padding-inline: 1rem; }
    .figures { grid-template-columns: 1fr 1fr; }
    .found { width: 100%; }
    .found:empty { display: none; }
    .facts { grid-template-columns: auto 1fr; }
  }
  @media print {
    @page { margin: 14mm; }
    :root { background: #fff; color-scheme: light; print-color-adjust: exact; }
    body { max-width: none; padding: 0; }
    .problem::details-content { content-visibility: visible; }
    summary::after, .evidence tr > :nth-child(n + ${PRINTED_COLUMNS + 1}) { display: none; }
    .print-only { display: block; }
    .overview, figure, .problem, .unread, tr { break-inside: avoid; }
    .suite > header, .notes, summary, h4 { break-after: avoid; }
    .charts { grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); }
    .evidence { width: auto; }
    .evidence :is(th, td) { min-width: 8em; padding: 2px 5px; font-size: 9px; white-space: pre-wrap; overflow-wrap: anywhere; }
    .evidence .position { width: 2rem; min-width: 0; white-space: nowrap; }
    .evidence small { font-size: inherit; }
    pre, pre.lines { font-size: 10px; white-space: pre-wrap; }
  }
`;

export const STYLES: Markup = html`${[THEME, PAGE, CHARTS, CHECKS, PHONE_AND_PAPER]}`;
