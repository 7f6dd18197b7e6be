import { existsSync } from 'node:fs';
import path from 'node:path';
import { PROJECT_FILE } from '../suite/sources.ts';

/** The names and paths in a draft, which are relative to where it will be kept. */

const INSTALLED_SCHEMA = 'node_modules/assay-dq/schema/suite.schema.json';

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
  const name = names.findLast(Boolean) ?? 'suite';
  return `${name}.yml` === PROJECT_FILE ? `${name}-suite` : name;
}

export function installedSchema(suiteFolder: string): string | undefined {
  for (let folder = path.resolve(suiteFolder); ; folder = path.dirname(folder)) {
    const file = path.join(folder, INSTALLED_SCHEMA);
    if (existsSync(file)) return relativeTo(suiteFolder, file).replace(/^(?!\.)/, './');
    if (path.dirname(folder) === folder) return undefined;
  }
}
