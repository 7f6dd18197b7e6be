import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { withEngine } from '../../src/sources/engine.ts';

export const folder = mkdtempSync(path.join(tmpdir(), 'assay-profile-'));
afterAll(() => rmSync(folder, { recursive: true }));

export function write(name: string, text: string): string {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

/** A CSV file whose columns are given as functions of the row's index. */
export function table(rows: number, columns: Record<string, (i: number) => unknown>): string {
  const cell = (value: unknown): string => `"${String(value ?? '').replaceAll('"', '""')}"`;
  const lines = Array.from({ length: rows }, (_, i) => Object.values(columns).map((valueAt) => valueAt(i)));
  return write('data.csv', [Object.keys(columns), ...lines].map((line) => `${line.map(cell).join(',')}\n`).join(''));
}

/** Runs statements in which `$file` is the path that it returns. */
export async function made(name: string, sql: string): Promise<string> {
  const file = path.join(folder, name);
  await withEngine({}, (engine) => engine.withSources(({ local }) => local.run(sql.replace('$file', `'${file}'`))));
  return file;
}
