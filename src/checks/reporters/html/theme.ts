import { html, type Markup } from './markup.ts';

/** Colours and type. A status class sets `--tone` for text, `--fill` for charts and `--tint` for backgrounds. */
export const THEME: Markup = html`
  :root {
    color-scheme: light dark;
    --sans: system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif;
    --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
    --page: #f5f6f8; --card: #fff; --inset: #f5f6f8; --line: #dfe3e8; --text: #1a2029; --muted: #5a6472;
    --error: #7432b8; --error-fill: #9558d6; --error-tint: #f4edfc;
    --fail: #b42323; --fail-fill: #e04b4b; --fail-tint: #fdeeee;
    --warn: #855600; --warn-fill: #e3a11c; --warn-tint: #fdf4de;
    --none: #515b69; --none-fill: #98a2b0; --none-tint: #eceff3;
    --pass: #156f42; --pass-fill: #33a56c; --pass-tint: #e6f6ed;
  }
  @media screen and (prefers-color-scheme: dark) {
    :root {
      --page: #0f1217; --card: #181c23; --inset: #20252e; --line: #2e3540; --text: #e6e9ee; --muted: #9ca6b4;
      --error: #cda6f7; --error-tint: #2c2140;
      --fail: #ff9a9a; --fail-tint: #381e22;
      --warn: #f0c262; --warn-tint: #342a14;
      --none: #b4bdc9; --none-fill: #6d7887; --none-tint: #272d37;
      --pass: #70d6a0; --pass-tint: #152f23;
    }
  }
  .error { --tone: var(--error); --fill: var(--error-fill); --tint: var(--error-tint); }
  .fail { --tone: var(--fail); --fill: var(--fail-fill); --tint: var(--fail-tint); }
  .warn { --tone: var(--warn); --fill: var(--warn-fill); --tint: var(--warn-tint); }
  .no_data { --tone: var(--none); --fill: var(--none-fill); --tint: var(--none-tint); }
  .pass { --tone: var(--pass); --fill: var(--pass-fill); --tint: var(--pass-tint); }
`;
