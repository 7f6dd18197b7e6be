import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { AssayError, suggest } from '../../expression/errors.ts';
import { isWarehouseUrl } from '../../sources/warehouse/schemes.ts';
import { option } from './options.ts';
import { Problems } from './problems.ts';
import { readDefinitions } from './yaml.ts';

export const PROJECT_FILE = 'assay.yml';

export interface Source {
  /** With any path in it absolute. It may hold a password. */
  readonly url: string;
  readonly mask?: readonly string[];
}

type Written = z.output<typeof sourceSchema>;

const sourceSchema = z.strictObject({
  url: z.string(),
  password: z.optional(z.string()),
  token: z.optional(z.string()),
  mask: z.optional(z.union([z.string(), z.array(z.string())])),
});

const isUrl = (source: string): boolean => /^[a-z][a-z0-9+]*:/i.test(source);

/** A source given as a URL, or named in the nearest project file. No message quotes a URL, which may hold a password. */
export function resolveSource(source: string, folder: string): Source {
  if (isUrl(source)) return complete({ url: source }, 'the source', folder);
  if (/[@:=]/.test(source)) throw new AssayError(`the source must be a name in ${PROJECT_FILE}, or ${URLS}`);
  const file = findProjectFile(path.resolve(folder));
  if (!file) throw new AssayError(`the source "${source}" is not defined: there is no ${PROJECT_FILE} here or above`);
  const sources = readSources(file);
  const written = sources.get(source);
  if (!written) throw new AssayError(`${file} has no source "${source}".${suggest(source, [...sources.keys()])}`);
  return complete(written, `the source "${source}"`, path.dirname(file));
}

const URLS = 'a URL that starts with postgres://, mysql://, trino:// or duckdb:';

function complete({ url: written, password, token, mask }: Written, label: string, folder: string): Source {
  const fill = (text: string, spell: (value: string, at: number) => string = (value) => value): string =>
    text.replace(/\$\{(\w+)\}/g, (_, variable: string, at: number) => {
      const value = process.env[variable];
      if (value === undefined) throw new AssayError(`${label} needs the environment variable ${variable}`);
      return spell(value, at);
    });
  // A variable in the place of the user, the password or a parameter is that value, whatever characters it has.
  const isValue = (at: number): boolean =>
    isWarehouseUrl(written) && (at < written.lastIndexOf('@') || written.slice(0, at).endsWith('='));
  const url = fill(written, (value, at) => (isValue(at) ? encodeURIComponent(value) : value));
  const masked = mask === undefined ? undefined : [mask].flat();

  const file = /^duckdb:(?:\/\/)?(.*)$/s.exec(url)?.[1];
  if (file !== undefined) return { url: `duckdb:${path.resolve(folder, file)}`, mask: masked };
  if (!isWarehouseUrl(url)) throw new AssayError(`${label} must be ${URLS}`);
  const secrets = Object.entries({ password, token }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encodeURIComponent(fill(value))}`,
  );
  return { url: secrets.length > 0 ? `${url}${url.includes('?') ? '&' : '?'}${secrets.join('&')}` : url, mask: masked };
}

function findProjectFile(folder: string): string | undefined {
  const file = path.join(folder, PROJECT_FILE);
  if (existsSync(file)) return file;
  return path.dirname(folder) === folder ? undefined : findProjectFile(path.dirname(folder));
}

function readSources(file: string): Map<string, Written> {
  const [project] = readDefinitions(file);
  const sources = new Map<string, Written>();
  if (!project) return sources;
  const problems = new Problems(project.placeOf);
  const schema = z.strictObject({
    sources: z.optional(option(z.record(z.string(), z.unknown()), 'a mapping of names to URLs', '')),
  });
  for (const [name, value] of Object.entries(
    problems.validate(schema, project.value, [], PROJECT_FILE)?.sources ?? {},
  )) {
    // The usual messages would quote a value, and it may be a password.
    const { data } = z.safeParse(sourceSchema, typeof value === 'string' ? { url: value } : value);
    if (data) sources.set(name, data);
    else
      problems.add(
        ['sources', name],
        `"${name}" must be a URL, or a mapping with url and any of password, token and mask`,
      );
  }
  problems.throwIfAny();
  return sources;
}
