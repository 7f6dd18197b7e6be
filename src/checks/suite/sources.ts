import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { AssayError, suggest } from '../../expression/errors.ts';
import { option } from './options.ts';
import { Problems } from './problems.ts';
import { readDefinitions } from './yaml.ts';

export const PROJECT_FILE = 'assay.yml';

const isUrl = (source: string): boolean => /^[a-z][a-z0-9+]*:/.test(source);

/** The URL of a source given as one, or named in the nearest project file. A path in it is made absolute. */
export function resolveSource(source: string, folder: string): string {
  if (isUrl(source))
    return source.replace(/^duckdb:(?:\/\/)?(.*)$/s, (_, file: string) => `duckdb:${path.resolve(folder, file)}`);

  const file = findProjectFile(path.resolve(folder));
  if (!file) throw new AssayError(`the source "${source}" is not defined: there is no ${PROJECT_FILE} here or above`);
  const sources = readSources(file);
  const written = Object.hasOwn(sources, source) ? sources[source] : undefined;
  if (written === undefined)
    throw new AssayError(`${file} has no source "${source}".${suggest(source, Object.keys(sources))}`);
  const url = written.replace(/\$\{(\w+)\}/g, (_, variable: string) => {
    const value = process.env[variable];
    if (value === undefined) throw new AssayError(`the source "${source}" needs the environment variable ${variable}`);
    return value;
  });
  if (!isUrl(url)) throw new AssayError(`the source "${source}" must be a URL, such as duckdb:shop.duckdb`);
  return resolveSource(url, path.dirname(file));
}

function findProjectFile(folder: string): string | undefined {
  const file = path.join(folder, PROJECT_FILE);
  if (existsSync(file)) return file;
  return path.dirname(folder) === folder ? undefined : findProjectFile(path.dirname(folder));
}

function readSources(file: string): Record<string, string> {
  const [project] = readDefinitions(file);
  if (!project) return {};
  const problems = new Problems(project.placeOf);
  // Values are not validated here, where a message would quote them: they may hold passwords.
  const schema = z.strictObject({
    sources: z.optional(option(z.record(z.string(), z.unknown()), 'a mapping of names to URLs', '')),
  });
  const { sources = {} } = problems.validate(schema, project.value, [], PROJECT_FILE) ?? {};
  for (const [name, url] of Object.entries(sources))
    if (typeof url !== 'string') problems.add(['sources', name], `"${name}" must be a URL`);
  problems.throwIfAny();
  return sources as Record<string, string>;
}
