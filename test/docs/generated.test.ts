import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generatedFiles } from '../../scripts/docs/generated-files.ts';

test.each(Object.entries(generatedFiles()))('%s is current', (file, content) => {
  expect(readFileSync(file, 'utf8').replaceAll('\r\n', '\n'), 'run "npm run docs"').toBe(content);
});
