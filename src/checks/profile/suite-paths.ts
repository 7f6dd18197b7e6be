import { existsSync } from 'node:fs';
import path from 'node:path';
import { foldName } from '../../expression/names.ts';
import { PROJECT_FILE } from '../suite/sources.ts';

/** The names and paths in a draft, which are relative to where it will be kept. */

const INSTALLED_SCHEMA = 'node_modules/assay-dq/schema/suite.schema.json';
/** Of four bytes each, so many characters still fit a file's name. */
const LONGEST_NAME = 60;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|(com|lpt)\d)(?=\.|$)/i;

export function relativeTo(folder: string, target: string): string {
  return path.relative(folder, target).split(path.sep).join('/') || '.';
}

/** A table's name, a file's stem, or for a glob the last of its parts that has a fixed start. */
export function suiteName(dataset: string, isTable: boolean): string {
  const stems = isTable
    ? [dataset]
    : path
        .resolve(dataset)
        .split(path.sep)
        .map((part) => part.replace(/[*?[{].*/s, '').replace(/(?<=.)\.[a-z]+(\.gz)?$/i, ''));
  const names = stems.map((stem) => stem.replace(/[^\p{L}\p{M}\p{N}_.]+/gu, '-').replace(/^[-_.]+|[-_.]+$/g, ''));
  const name = [...(names.findLast(Boolean) ?? 'suite')].slice(0, LONGEST_NAME).join('');
  if (`${name.toLowerCase()}.yml` === PROJECT_FILE) return `${name}-suite`;
  return name.replace(WINDOWS_DEVICE, '$&-suite');
}

/** The names of tables' suites, which differ even to a file system that ignores case. */
export function distinctSuiteNames(tables: readonly string[]): string[] {
  const taken = new Set<string>();
  return tables.map((table) => {
    const stem = suiteName(table, true);
    let name = stem;
    for (let number = 2; taken.has(foldName(name)); number++) name = `${stem}-${number}`;
    taken.add(foldName(name));
    return name;
  });
}

/** The schema in `sales.*`, which is empty for `*`. Undefined for any other name. */
export function schemaIn(dataset: string): string | undefined {
  return dataset === '*' ? '' : /^(.+)\.\*$/s.exec(dataset)?.[1];
}

export function installedSchema(suiteFolder: string): string | undefined {
  for (let folder = path.resolve(suiteFolder); ; folder = path.dirname(folder)) {
    const file = path.join(folder, INSTALLED_SCHEMA);
    if (existsSync(file)) return relativeTo(suiteFolder, file).replace(/^(?!\.)/, './');
    if (path.dirname(folder) === folder) return undefined;
  }
}
