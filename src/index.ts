import type { RunResult } from './checks/results.ts';
import { type RunOptions, runSuites } from './checks/run/run.ts';
import { type LoadOptions, loadSuites } from './checks/suite/load.ts';
import type { SuiteDefinition } from './checks/suite/schemas.ts';
import { type EngineOptions, withEngine } from './sources/duckdb/engine.ts';

export { htmlReport } from './checks/reporters/html/report.ts';
export { junitReport } from './checks/reporters/junit.ts';
export { prettyReport } from './checks/reporters/pretty.ts';
export type {
  Breach,
  CheckResult,
  GroupResult,
  Reported,
  RunResult,
  Severity,
  Status,
  SuiteResult,
} from './checks/results.ts';
export type { Key, KeyedBreach } from './checks/run/keys.ts';
export type { Progress } from './checks/run/progress.ts';
export { DefinitionError } from './checks/suite/problems.ts';
export type { CheckDefinition, SuiteDefinition } from './checks/suite/schemas.ts';
export { AssayError } from './expression/errors.ts';

export interface CheckOptions extends LoadOptions, RunOptions, EngineOptions {}

/**
 * Runs suites, given as files, folders or objects. It rejects with an `AssayError` if a definition is wrong. Data that
 * fails, and a check or dataset that cannot run, are in the result.
 */
export function check(
  suites: string | SuiteDefinition | readonly (string | SuiteDefinition)[],
  options: CheckOptions = {},
): Promise<RunResult> {
  return withEngine(options, (engine) => runSuites(engine, loadSuites([suites].flat(), options), options));
}
