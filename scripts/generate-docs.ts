import { writeFileSync } from 'node:fs';
import { generatedFiles } from './docs/generated-files.ts';

for (const [file, content] of Object.entries(generatedFiles())) {
  writeFileSync(file, content);
  console.log(`wrote ${file}`);
}
