import type { Profile } from './checks/profile/facts.ts';
import { type Draft, type DraftOptions, draftDataset } from './checks/profile/init.ts';
import { draftTables, planSchema, type SchemaOptions, type TableDraft } from './checks/profile/init-schema.ts';
import { profileDataset } from './checks/profile/profile.ts';
import type { ProfileOptions } from './checks/profile/request.ts';
import type { RunResult } from './checks/results.ts';
import { type ExplainOptions, type Explanation, explainSuites } from './checks/run/explain.ts';
import { type RunOptions, runSuites } from './checks/run/run.ts';
import { type LoadOptions, loadSuites } from './checks/suite/load.ts';
import type { SuiteDefinition } from './checks/suite/schemas.ts';
import { type EngineOptions, withEngine } from './sources/engine.ts';

export type { ColumnProfile, Profile } from './checks/profile/facts.ts';
export type { Draft, DraftOptions } from './checks/profile/init.ts';
export type { SchemaOptions, TableDraft } from './checks/profile/init-schema.ts';
export type { ProfileOptions } from './checks/profile/request.ts';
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
export type { Explanation } from './checks/run/explain.ts';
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

/** The SQL that `check` would run, without running it. */
export function explain(
  suites: string | SuiteDefinition | readonly (string | SuiteDefinition)[],
  options: LoadOptions & ExplainOptions & EngineOptions = {},
): Promise<Explanation[]> {
  return withEngine(options, (engine) => explainSuites(engine, loadSuites([suites].flat(), options), options));
}

/** Describes a file, a glob, a folder or a table. It rejects with an `AssayError` if that cannot be read. */
export function profile(dataset: string, options: ProfileOptions & EngineOptions = {}): Promise<Profile> {
  return withEngine(options, (engine) => profileDataset(engine, dataset, options));
}

/** Drafts a suite for a dataset, as YAML with comments. It writes no file. */
export function draftSuite(dataset: string, options: DraftOptions & EngineOptions = {}): Promise<Draft> {
  return withEngine(options, (engine) => draftDataset(engine, dataset, options));
}

/**
 * Drafts a suite for each table and view of a schema: `sales.*`, or `*` for the default one. A table that cannot be
 * read has an `error` in place of its `draft`. It writes no file.
 */
export function draftSuites(schema: string, options: SchemaOptions & EngineOptions): Promise<TableDraft[]> {
  return withEngine(options, async (engine) => {
    const drafts: TableDraft[] = [];
    for await (const one of draftTables(engine, await planSchema(engine, schema, options), options)) drafts.push(one);
    return drafts;
  });
}
