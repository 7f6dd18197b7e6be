import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll } from 'vitest';
import { runSuites } from '../src/checks/run/run.ts';
import { loadSuites } from '../src/checks/suite/load.ts';
import { Engine } from '../src/sources/engine.ts';

const scratch = mkdtempSync(path.join(tmpdir(), 'assay-test-'));
const engine = new Engine();
afterAll(async () => {
  await engine.close();
  rmSync(scratch, { recursive: true, force: true });
});

const NOW = new Date('2026-03-01T12:00:00Z');

/** A new folder holding these files. */
export function folder(files = {}) {
  const dir = mkdtempSync(path.join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    writeFileSync(path.join(dir, name), content);
  }
  return dir;
}

/** Runs statements in a DuckDB of their own, with DIR standing for the folder. */
export async function duck(dir, statements) {
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  const rows = (await connection.runAndReadAll(statements.replaceAll('DIR', dir))).getRowsJS();
  connection.closeSync();
  instance.closeSync();
  return rows;
}

/** Runs one suite in a folder. Its dataset defaults to data.csv. */
export async function runIn(dir, suite, options = {}) {
  const suites = loadSuites([{ dataset: 'data.csv', ...suite }], { folder: dir, ...options });
  return (await runSuites(engine, suites, { now: NOW, ...options })).suites[0];
}

export const runCsv = (data, checks, suite = {}, options = {}) =>
  runIn(folder({ 'data.csv': data }), { checks, ...suite }, options);

export async function runParquet(query, checks, suite = {}) {
  const dir = folder();
  await duck(dir, `copy (${query}) to 'DIR/data.parquet'`);
  return runIn(dir, { dataset: 'data.parquet', checks, ...suite });
}

/** The result of one check on a CSV file. */
export const checkCsv = async (data, check, suite = {}) => (await runCsv(data, [check], suite)).results[0];

/** A file with a row number and one column, v. Null is an empty field. */
export const column = (...values) =>
  `n,v\n${values.map((value, i) => `${i + 1},${value === null ? '' : `"${value}"`}\n`).join('')}`;

/** A result as its counts and the rows of its sample, or as its error. */
export const outline = ({ status, tested, skipped, breaches, sample, error }) =>
  error === null ? { status, tested, skipped, breaches, rows: sample.map(({ row }) => row) } : { error };

/** The values of v that breach a check. */
export async function breaching(values, check, suite = {}) {
  const { error, sample } = await checkCsv(column(...values), check, { sample: 1000, ...suite });
  return error ?? sample.map((breach) => breach.values.v);
}
