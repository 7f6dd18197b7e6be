import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { AssayError, suggest } from '../../expression/errors.ts';
import { isDataFileName } from '../../sources/files/locate.ts';
import { isWarehouseUrl } from '../../sources/warehouse/schemes.ts';
import type { ParameterValue } from './parameters.ts';
import { isMapping } from './parse-check.ts';
import { parseSuite } from './parse-suite.ts';
import { DefinitionError } from './problems.ts';
import type { SuiteDefinition } from './schemas.ts';
import { PROJECT_FILE } from './sources.ts';
import type { Suite } from './suite.ts';
import { type Definition, MAX_DEFINITION_BYTES, readDefinitions } from './yaml.ts';

export interface LoadOptions {
  /** Values for the suites' `params`. */
  params?: Readonly<Record<string, ParameterValue>>;
  /** Keeps only the checks that have one of these tags. */
  tags?: readonly string[];
  /** What paths in a suite given as an object are relative to. Default: the working folder. */
  folder?: string;
}

/** Suites from files, folders and objects. If any is wrong, none is returned: a `DefinitionError` lists the faults. */
export function loadSuites(
  inputs: readonly (string | SuiteDefinition)[],
  { params = {}, tags = [], folder = '.' }: LoadOptions = {},
): Suite[] {
  const problems: string[] = [];
  const collecting = <T>(work: () => T[]): T[] => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof DefinitionError)) throw error;
      problems.push(...error.problems);
      return [];
    }
  };

  const files = new Map(
    inputs
      .flatMap((input) => (typeof input === 'string' ? definitionFiles(input) : []))
      .map((found) => [path.resolve(found.file), found]),
  );
  const definitions = [
    ...[...files.values()].flatMap(({ file, isNamed }) =>
      collecting(() => readDefinitions(file).filter(({ value }) => isSuite(value, isNamed))),
    ),
    ...inputs.flatMap((value): Definition[] =>
      typeof value === 'string' ? [] : [{ value, folder, placeOf: () => undefined }],
    ),
  ];
  const suites = definitions.flatMap((definition) => collecting(() => [parseSuite(definition, params)]));
  if (problems.length > 0) throw new DefinitionError(problems);
  if (suites.length === 0)
    throw new AssayError(`there is no suite in ${inputs.join(', ') || 'the list'}. "assay init FILE" drafts one`);

  const declared = [...new Set(suites.flatMap(({ parameters }) => [...parameters.keys()]))];
  const stray = Object.keys(params).find((name) => !declared.includes(name));
  if (stray !== undefined) throw new AssayError(`no suite has a parameter "${stray}".${suggest(stray, declared)}`);
  return tags.length > 0 ? withTags(suites, tags) : suites;
}

function withTags(suites: readonly Suite[], tags: readonly string[]): Suite[] {
  const known = [...new Set(suites.flatMap(({ checks }) => checks.flatMap((check) => check.tags)))];
  const stray = tags.find((tag) => !known.includes(tag));
  if (stray !== undefined) throw new AssayError(`no check has the tag "${stray}".${suggest(stray, known)}`);
  return suites
    .map((suite) => ({
      ...suite,
      checks: suite.checks.filter((check) => check.tags.some((tag) => tags.includes(tag))),
    }))
    .filter(({ checks }) => checks.length > 0);
}

/** In a folder, a document with none of a suite's keys is someone else's, and so is one of another kind. */
function isSuite(value: unknown, isNamed: boolean): boolean {
  if (!isMapping(value)) return isNamed;
  if ('dataset' in value || 'checks' in value) return true;
  return 'kind' in value ? value.kind === 'suite' : isNamed;
}

function definitionFiles(input: string): { file: string; isNamed: boolean }[] {
  if (isWarehouseUrl(input))
    throw new AssayError(
      `a server's URL is not a suite. Name it in a suite's "source", or draft one with: assay init '*' --source URL`,
    );
  const found = statSync(input, { throwIfNoEntry: false });
  if (!found) throw new AssayError(`there is no file or folder ${input}`);
  if (found.isDirectory()) return filesUnder(input).map((file) => ({ file, isNamed: false }));
  if (isDataFileName(input) && !/\.json$/i.test(input))
    throw new AssayError(`${input} is data, not a suite. "assay init ${input}" drafts a suite for it`);
  return [{ file: input, isNamed: true }];
}

function filesUnder(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules' || entry.name === PROJECT_FILE) return [];
    if (entry.isDirectory()) return filesUnder(file);
    return /\.(ya?ml|json)$/i.test(entry.name) && mayHoldSuite(file) ? [file] : [];
  });
}

/** Spares parsing JSON data, and other tools' templates that are not valid YAML. */
function mayHoldSuite(file: string): boolean {
  const isJson = /\.json$/i.test(file);
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size === 0 || size > MAX_DEFINITION_BYTES) return size > 0 && !isJson;
  const text = readFileSync(file, 'utf8');
  // An earlier JSON report has "dataset" too, but only inside "suites", which parsing sorts out.
  return /\b(dataset|checks)["']?\s*:|\bkind["']?\s*:\s*["']?suite/.test(text) && !(isJson && /^\s*\[/.test(text));
}
