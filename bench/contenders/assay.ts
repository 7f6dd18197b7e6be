import { writeFileSync } from 'node:fs';
import { stringify } from 'yaml';
import type { CheckResult, RunResult, SuiteDefinition } from '../../src/index.ts';
import type { Contender } from '../measure.ts';
import { inBench, inWork } from '../paths.ts';
import type { Counts } from './counts.ts';

export const assayCommand = (...args: string[]): string[] => [
  process.execPath,
  inBench('..', 'dist', 'assay.cjs'),
  ...args,
];

export interface Expectation {
  /** Default: 1, as the data is dirty. */
  exitCodes?: readonly number[];
  flags?: readonly string[];
  verify?(results: CheckResult[]): void;
}

/** `assay check` on this suite, which must read this many rows and run every check. */
export function assayCheck(suite: SuiteDefinition, rows: number, expectation: Expectation = {}): Contender {
  const { exitCodes = [1], flags = [], verify } = expectation;
  const file = inWork('suite.yml');
  writeFileSync(file, stringify(suite, { aliasDuplicateObjects: false }));
  return {
    name: 'Assay',
    command: assayCommand('check', file, '--format', 'json', ...flags),
    exitCodes,
    verify(output) {
      const [report] = (JSON.parse(output) as RunResult).suites;
      const errored = report?.results.find(({ status }) => status === 'error');
      if (errored) throw new Error(`${errored.name} could not run: ${errored.error}`);
      if (report?.rows !== rows) throw new Error(`it read ${report?.rows} rows, not ${rows}`);
      const unsampled = report.results.find(({ breaches, sample }) => breaches > 0 && sample.length === 0);
      if (unsampled) throw new Error(`${unsampled.name} has breaches but no sample`);
      verify?.(report.results);
    },
  };
}

export function assayCounts(results: readonly CheckResult[]): Counts {
  return Object.fromEntries(results.map(({ name, status, breaches }) => [name, breaches || Number(status !== 'pass')]));
}
