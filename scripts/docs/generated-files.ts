import { suiteJsonSchema } from '../../src/checks/suite/json-schema.ts';
import { checksPage } from './checks-page.ts';
import { functionsPage } from './functions-page.ts';
import { suiteOptionsPage } from './suite-options-page.ts';

/** What each generated file should hold, by its path in the repository. */
export function generatedFiles(): Record<string, string> {
  return {
    'docs/checks.md': checksPage(),
    'docs/suite-options.md': suiteOptionsPage(),
    'docs/functions.md': functionsPage(),
    'schema/suite.schema.json': `${JSON.stringify(suiteJsonSchema(), null, 2)}\n`,
  };
}
