import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { suiteJsonSchema } from '../../src/checks/suite/json-schema.ts';
import { checksPage } from './checks-page.ts';
import { functionsPage } from './functions-page.ts';
import { suiteOptionsPage } from './suite-options-page.ts';

/** What each generated file should hold, by its path in the repository. */
export function generatedFiles(): Record<string, string> {
  return {
    'docs/checks.md': formatted(checksPage()),
    'docs/suite-options.md': formatted(suiteOptionsPage()),
    'docs/functions.md': formatted(functionsPage()),
    'schema/suite.schema.json': `${JSON.stringify(suiteJsonSchema(), null, 2)}\n`,
  };
}

/** The lint step holds generated pages to the same format as written ones. */
function formatted(markdown: string): string {
  const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
  return execFileSync(process.execPath, [biome, 'format', '--stdin-file-path=page.md'], {
    input: markdown,
    encoding: 'utf8',
  });
}
