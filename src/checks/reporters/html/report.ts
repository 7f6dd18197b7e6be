import { createHash } from 'node:crypto';
import type { RunResult } from '../../results.ts';
import { headline } from '../wording.ts';
import { html, render } from './markup.ts';
import { overview } from './overview.ts';
import { STYLES } from './styles.ts';
import { suiteSection } from './suite-section.ts';

/** The run as one page. Its policy allows its own style sheet and nothing else: no script and no request. */
export function htmlReport(run: RunResult): string {
  const styleHash = createHash('sha256').update(render(STYLES)).digest('base64');
  const clock = run.now.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC');
  return render(html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${headline(run)} · Assay</title>
      <style>${STYLES}</style>
    </head>
    <body>
      <header class="masthead"><b>Assay</b><span>Data quality report</span><time datetime="${run.now}">${clock}</time></header>
      <main>${overview(run)}${run.suites.map(suiteSection)}</main>
    </body>
    </html>\n`);
}
