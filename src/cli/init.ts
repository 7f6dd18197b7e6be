import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Draft } from '../checks/profile/init.ts';
import { suiteName } from '../checks/profile/suite-paths.ts';
import { escapeText, formatCountOf } from '../checks/reporters/format.ts';
import { AssayError } from '../expression/errors.ts';
import { type DatasetFlags, profileOptions } from './dataset-flags.ts';
import { interactively } from './terminal.ts';

interface InitFlags extends DatasetFlags {
  out?: string;
  force?: boolean;
}

const FAILURES_NAMED = 5;

export async function initCommand(dataset: string, flags: InitFlags): Promise<void> {
  const file = flags.out ?? `${suiteName(dataset, flags.source !== undefined)}.yml`;
  const isPrinted = file === '-';
  if (!isPrinted && !/\.ya?ml$/i.test(file))
    throw new AssayError(`--out writes YAML, so its file must end in .yml, unlike ${file}`);
  if (!isPrinted && !flags.force && existsSync(file))
    throw new AssayError(`${file} already exists. Add --force to replace it, or name another file with --out`);

  const suiteFolder = path.dirname(file);
  const draft = await interactively(flags, async (engine, onProgress) => {
    const { draftDataset } = await import('../checks/profile/init.ts');
    return draftDataset(engine, dataset, { ...profileOptions(flags), suiteFolder, onProgress });
  });
  if (isPrinted) {
    process.stdout.write(draft.yaml);
    return;
  }
  mkdirSync(suiteFolder, { recursive: true });
  writeFileSync(file, draft.yaml, { flag: flags.force ? 'w' : 'wx' });
  process.stdout.write(`${summary(draft, file).map(escapeText).join('\n')}\n`);
}

function summary({ checks, failing, notes }: Draft, file: string): string[] {
  const more = failing.length > FAILURES_NAMED ? ` and ${failing.length - FAILURES_NAMED} more` : '';
  const today =
    failing.length === 0 ? 'All pass today.' : `Failing today: ${failing.slice(0, FAILURES_NAMED).join(', ')}${more}.`;
  const argument = /^[\p{L}\p{N}_./\\:-]+$/u.test(file) ? file : `'${file.replaceAll("'", "'\\''")}'`;
  return [
    `Wrote ${file} with ${formatCountOf(checks, 'check')}. ${today}`,
    ...notes,
    '',
    'Read it over, then run:',
    `  assay check ${argument}`,
  ];
}
