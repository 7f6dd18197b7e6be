import { accessSync, constants, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { AssayError, suggest } from '../../expression/errors.ts';
import { quoteText } from '../../expression/sql-text.ts';

export type FileFormat = 'delimited' | 'parquet' | 'json' | 'workbook';

export interface DataFile {
  /** Relative to the suite. */
  readonly label: string;
  readonly path: string;
  readonly isGzip: boolean;
  readonly bytes: number;
}

const FORMATS: Record<string, FileFormat> = {
  csv: 'delimited',
  tsv: 'delimited',
  tab: 'delimited',
  psv: 'delimited',
  txt: 'delimited',
  parquet: 'parquet',
  pq: 'parquet',
  json: 'json',
  jsonl: 'json',
  ndjson: 'json',
  xlsx: 'workbook',
  xlsm: 'workbook',
};

const UNSUPPORTED: [RegExp, string][] = [
  [/^(xls|xlsb|ods|numbers)$/, 'Save it as .xlsx or .csv'],
  [/^(duckdb|ddb|db)$/, 'For a DuckDB database, give duckdb:FILE as the source, and name a table as the dataset'],
  [/^(zip|zst|bz2|xz|7z|tar|tgz)$/, 'Unpack it, or compress it with gzip'],
  [/^(arrow|feather|avro|orc|sqlite|xml|pdf|ya?ml)$/, 'Assay reads CSV, TSV, Parquet, JSON, JSON Lines and xlsx'],
];

const extensionOf = (name: string): string => path.extname(name.replace(/\.gz$/i, '')).slice(1).toLowerCase();

export function isDataFileName(name: string): boolean {
  return Object.hasOwn(FORMATS, extensionOf(name));
}

function formatOf(label: string): FileFormat {
  const extension = extensionOf(label);
  const [, advice] = UNSUPPORTED.find(([pattern]) => pattern.test(extension)) ?? [];
  if (advice) throw new AssayError(`cannot read ${label}. ${advice}`);
  return (isDataFileName(label) && FORMATS[extension]) || 'delimited';
}

/** The files that a path, a folder or a glob names, in order of name. All must have one format. */
export async function locateFiles(pattern: string, folder: string): Promise<{ format: FileFormat; files: DataFile[] }> {
  const labels = await expand(pattern, folder);
  const format = formatOf(labels[0] ?? pattern);
  const files = labels.map((label): DataFile => {
    if (formatOf(label) !== format)
      throw new AssayError(`${pattern} matches files of two formats: ${labels[0]} and ${label}`);
    const file = path.resolve(folder, label);
    return { label, path: file, isGzip: /\.gz$/i.test(label), bytes: sizeOfReadable(file, label) };
  });
  return { format, files };
}

async function expand(pattern: string, folder: string): Promise<string[]> {
  if (/^[a-z][a-z0-9+]+:\/\//i.test(pattern)) throw new AssayError('a dataset must be a local file, not a URL');
  const target = path.resolve(folder, pattern);
  const found = statSync(target, { throwIfNoEntry: false });
  if (found && !found.isDirectory()) return [pattern];
  if (!found && !/[*?[{]/.test(pattern)) {
    const neighbours = statSync(path.dirname(target), { throwIfNoEntry: false })
      ? readdirSync(path.dirname(target))
      : [];
    throw new AssayError(
      `there is no file ${target}.${suggest(path.basename(target), neighbours.filter(isDataFileName))}`,
    );
  }
  const { glob } = await import('tinyglobby');
  // Spark leaves _SUCCESS and _metadata in a folder of parts, and Excel leaves ~$ lock files.
  const matches = found
    ? (await glob('**/*', { cwd: target, ignore: ['**/_*', '**/_*/**'] }))
        .filter(isDataFileName)
        .map((name) => path.join(pattern, name))
    : await glob(pattern, { cwd: folder, expandDirectories: false, absolute: path.isAbsolute(pattern) });
  const names = matches.filter((name) => !path.basename(name).startsWith('~$')).sort();
  if (names.length === 0) throw new AssayError(`no data file matches ${target}`);
  return names;
}

function sizeOfReadable(file: string, label: string): number {
  const stats = statSync(file);
  if (!stats.isFile()) throw new AssayError(`${label} is not a regular file. Save a pipe's output first`);
  if (stats.size === 0) throw new AssayError(`${label} is empty (0 bytes)`);
  try {
    accessSync(file, constants.R_OK);
  } catch {
    throw new AssayError(`cannot read ${label}: permission denied`);
  }
  return stats.size;
}

const USUAL_GZIP_RATIO = 5;

export function textBytes(files: readonly DataFile[]): number {
  return files.reduce((sum, { bytes, isGzip }) => sum + bytes * (isGzip ? USUAL_GZIP_RATIO : 1), 0);
}

/** A list of exact paths. The engine would take their brackets and stars as a glob. */
export function pathsSql(files: readonly Pick<DataFile, 'path'>[]): string {
  return `[${files.map((file) => quoteText(file.path.replace(/[[*?]/g, '[$&]'))).join(', ')}]`;
}

/** Splits files into runs that can be read with the same settings, keeping their order. */
export function runsOf<T>(files: readonly T[], settings: (file: T) => string): { first: number; files: [T, ...T[]] }[] {
  const runs: { first: number; files: [T, ...T[]]; settings: string }[] = [];
  files.forEach((file, index) => {
    const [last, own] = [runs.at(-1), settings(file)];
    if (last?.settings === own) last.files.push(file);
    else runs.push({ first: index, files: [file], settings: own });
  });
  return runs;
}
