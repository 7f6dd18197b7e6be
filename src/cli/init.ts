import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Draft } from '../checks/profile/init.ts';
import { schemaIn, suiteName } from '../checks/profile/suite-paths.ts';
import { escapeText, formatCountOf } from '../checks/reporters/format.ts';
import { AssayError } from '../expression/errors.ts';
import { type DatasetFlags, profileOptions } from './dataset-flags.ts';
import { fail } from './fail.ts';
import { interactively } from './terminal.ts';

interface InitFlags extends DatasetFlags {
  out?: string;
  force?: boolean;
}

const MOST_NAMED = 5;
const STANDARD_OUTPUT = '-';

const isYaml = (file: string): boolean => /\.ya?ml$/i.test(file);

export function initCommand(dataset: string, flags: InitFlags): Promise<void> {
  const { source } = flags;
  return source !== undefined && schemaIn(dataset) !== undefined
    ? initSchema(dataset, source, flags)
    : initDataset(dataset, flags);
}

async function initDataset(dataset: string, flags: InitFlags): Promise<void> {
  const file = flags.out ?? `${suiteName(dataset, flags.source !== undefined)}.yml`;
  const isPrinted = file === STANDARD_OUTPUT;
  if (!isPrinted && !isYaml(file)) {
    const advice =
      flags.source === undefined ? '' : `. For a folder of suites, name a schema's tables, as in 'sales.*'`;
    throw new AssayError(`--out writes YAML, so its file must end in .yml, unlike ${file}${advice}`);
  }
  if (!isPrinted) refuseToReplace([file], flags);

  const draft = await interactively(flags, async (engine, onProgress) => {
    const { draftDataset } = await import('../checks/profile/init.ts');
    return draftDataset(engine, dataset, { ...profileOptions(flags), suiteFolder: path.dirname(file), onProgress });
  });
  if (isPrinted) process.stdout.write(draft.yaml);
  else say([save(draft, file, flags), ...draft.notes, ...nextStep('it', file)]);
}

/** Each suite is written as soon as it is drafted, so that an interruption loses only one. */
async function initSchema(pattern: string, source: string, flags: InitFlags): Promise<void> {
  const { out = '.' } = flags;
  if (isYaml(out))
    throw new AssayError(`a schema has a suite for each table, so --out must be a folder, unlike ${out}`);
  const isPrinted = out === STANDARD_OUTPUT;
  const suiteFolder = isPrinted ? '.' : out;
  const fileOf = ({ name }: { name: string }): string => path.join(suiteFolder, `${name}.yml`);
  const lines: string[] = [];
  const said = new Set<string>();
  const errors: string[] = [];

  await interactively(flags, async (engine, onProgress) => {
    const { draftTables, planSchema } = await import('../checks/profile/init-schema.ts');
    const options = { ...profileOptions(flags), source, suiteFolder, onProgress };
    const planned = await planSchema(engine, pattern, options);
    if (!isPrinted) refuseToReplace(planned.map(fileOf), flags);
    for await (const { table, draft, error } of draftTables(engine, planned, options)) {
      if (!draft) errors.push(`${table} has no suite: ${error}`);
      else if (isPrinted) process.stdout.write(`---\n${draft.yaml}`);
      else {
        lines.push(save(draft, fileOf(draft), flags), ...draft.notes.filter((note) => !said.has(note)));
        for (const note of draft.notes) said.add(note);
      }
    }
  });
  if (lines.length > 0) say([...lines, ...nextStep('them', suiteFolder)]);
  for (const error of errors) fail(new AssayError(error));
}

function refuseToReplace(files: readonly string[], { force }: InitFlags): void {
  const existing = force ? [] : files.filter((file) => existsSync(file));
  if (existing.length === 0) return;
  const [exist, them] = existing.length === 1 ? ['exists', 'it'] : ['exist', 'them'];
  throw new AssayError(
    `${listed(existing)} already ${exist}. Add --force to replace ${them}, or write elsewhere with --out`,
  );
}

/** Returns the line that reports it. */
function save({ yaml, checks, failing }: Draft, file: string, { force }: InitFlags): string {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, yaml, { flag: force ? 'w' : 'wx' });
  const today = failing.length === 0 ? 'All pass today.' : `Failing today: ${listed(failing)}.`;
  return `Wrote ${file} with ${formatCountOf(checks, 'check')}. ${today}`;
}

function listed(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  return names.slice(0, MOST_NAMED).join(', ') + more;
}

function nextStep(them: string, target: string): string[] {
  const argument = /^[\p{L}\p{N}_./\\:-]+$/u.test(target) ? target : `'${target.replaceAll("'", "'\\''")}'`;
  return ['', `Read ${them} over, then run:`, `  assay check ${argument}`];
}

function say(lines: readonly string[]): void {
  process.stdout.write(`${lines.map(escapeText).join('\n')}\n`);
}
