import { readOptions } from '../../src/checks/suite/options.ts';
import { suiteSchema } from '../../src/checks/suite/schemas.ts';
import { page } from './markdown.ts';
import { optionsTable } from './options-table.ts';

export function suiteOptionsPage(): string {
  return page('Suite options', [
    '[Suites](suites.md) shows these in use, and [Checks](checks.md) lists what goes under `checks`.',
    '## Suite keys',
    optionsTable(suiteSchema.shape),
    '## read',
    'The keys under `read`. [Files](files.md) says what is detected without them.',
    optionsTable(readOptions().shape),
  ]);
}
