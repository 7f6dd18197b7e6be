import path from 'node:path';
import { AssayError } from '../../expression/errors.ts';
import type { DatasetLocation } from '../../sources/dataset.ts';
import type { Engine } from '../../sources/engine.ts';
import { openCatalog } from '../../sources/open.ts';
import { QueryError } from '../../sources/query-error.ts';
import { formatCountOf } from '../reporters/format.ts';
import type { CheckResult } from '../results.ts';
import { runSuites } from '../run/run.ts';
import { loadSuites } from '../suite/load.ts';
import type { SuiteDefinition } from '../suite/schemas.ts';
import { type Constraints, declaredKey, NO_CONSTRAINTS } from './draft/constraints.ts';
import { chooseKey, pairCandidates } from './draft/key.ts';
import { activeChecks, withOutcomes } from './draft/outcomes.ts';
import { draftSections, keyOption } from './draft/sections.ts';
import { dateDeclarations, inferSettings } from './draft/settings.ts';
import { renderDraft } from './draft/yaml.ts';
import type { ColumnFacts, DatasetFacts } from './facts.ts';
import { type MeasureRepeats, withFacts } from './measure/dataset.ts';
import { locate, type ProfileOptions } from './request.ts';
import { sourceSetting } from './source-setting.ts';
import { installedSchema, relativeTo, suiteName } from './suite-paths.ts';

export interface DraftOptions extends ProfileOptions {
  /** Where the suite will be kept, which the paths in it are relative to. Default: `folder`. */
  suiteFolder?: string;
  /** The suite's name. Default: the dataset's. */
  name?: string;
}

export interface Draft {
  name: string;
  /** The suite, with its comments. */
  yaml: string;
  /** How many checks it has. */
  checks: number;
  /** The names of those that the data fails today. */
  failing: string[];
  /** What was inferred in reading the data, and what the user has yet to set or settle. */
  notes: string[];
}

interface Study {
  facts: DatasetFacts;
  key: ColumnFacts[];
  read: NonNullable<DatasetLocation['read']>;
}

/** Measures, drafts, then runs the draft once, so that what its comments say of today is what `check` will say. */
export async function draftDataset(engine: Engine, dataset: string, options: DraftOptions): Promise<Draft> {
  const { folder = '.', suiteFolder = folder, mask = [], onProgress } = options;
  const location = locate(dataset, options);
  const url = location.source;
  const declared = url === undefined ? NO_CONSTRAINTS : await constraintsOf(engine, url, dataset);
  const setting = url && options.source ? sourceSetting(options.source, url, suiteFolder) : undefined;
  const source = setting?.source;
  const { facts, key, read } = await study(engine, location, declared, options);
  const now = new Date();
  const proposed = draftSections(facts, key, declared, now);
  const name = options.name ?? suiteName(source ? dataset : path.resolve(folder, dataset), source !== undefined);
  const declarations = dateDeclarations(facts);
  const settings = {
    name,
    source,
    dataset: source ? dataset : relativeTo(suiteFolder, path.resolve(folder, dataset)),
    // A key names records in reports.
    key: key.some(({ masked }) => masked) ? undefined : keyOption(key),
    mask: mask.length > 0 ? mask : undefined,
    read: Object.values(read).some((value) => value !== undefined) ? read : undefined,
    columns: declarations.length > 0 ? Object.fromEntries(declarations) : undefined,
  };

  // The suite's own folder may not exist yet, so the trial goes by the location that was measured.
  const trial = { ...settings, source: options.source, dataset, sample: 0, checks: activeChecks(proposed) };
  const { suites } = await runSuites(engine, loadSuites([trial as SuiteDefinition], { folder }), { now, onProgress });
  if (suites[0]?.error) throw new AssayError(suites[0].error);
  const results = suites.flatMap((suite) => suite.results);
  const sections = withOutcomes(proposed, results);
  const notes = [
    ...(setting?.notes ?? []),
    ...facts.notes.map((note) => `Note: ${note}`),
    ...facts.columns.flatMap(({ problem }) => (problem ? `To settle: ${problem}` : [])),
  ];
  return {
    name,
    yaml: renderDraft({
      schema: installedSchema(suiteFolder),
      remarks: [...remarksOn(facts, results), ...notes],
      settings,
      sections,
    }),
    checks: sections
      .flatMap(({ proposals }) => proposals)
      .reduce((sum, { each, isSuggestion }) => sum + (isSuggestion ? 0 : (each?.length ?? 1)), 0),
    failing: results.filter(({ status }) => status === 'fail').map((result) => result.name),
    notes,
  };
}

/** Measures again if the data calls for settings that change how it is read. */
async function study(
  engine: Engine,
  location: DatasetLocation,
  declared: Constraints,
  options: DraftOptions,
): Promise<Study> {
  const found = await withFacts(engine, location, options, async (measured, measureRepeats) => {
    const inferred = inferSettings(measured, location.read ?? {});
    const read = { ...location.read, ...inferred };
    if (inferred.nulls || (inferred.decimal && measured.columns.some(({ problem }) => problem))) return { read };
    // A suite cannot refer to a column without a name, nor to the second of two that share one.
    const names = measured.columns.map(({ name }) => name);
    const facts = { ...measured, columns: measured.columns.filter(({ name }, i) => name && names.indexOf(name) === i) };
    return { read, facts, key: declaredKey(facts.columns, declared) ?? (await findKey(facts, measureRepeats)) };
  });
  return found.facts ? found : study(engine, { ...location, read: found.read }, declared, options);
}

async function findKey(facts: DatasetFacts, measureRepeats: MeasureRepeats): Promise<ColumnFacts[]> {
  const candidates = pairCandidates(facts);
  const shares = await measureRepeats(candidates.map((pair) => pair.map(({ name }) => name)));
  return chooseKey(
    facts,
    candidates.map((columns, i) => ({ columns, repeats: shares[i] as number })),
  );
}

/** What the catalog declares of a table. The name of a schema is refused with advice. */
function constraintsOf(engine: Engine, url: string, table: string): Promise<Constraints> {
  return engine.withSources(async (sources) => {
    const catalog = await openCatalog(sources, url);
    return catalog.findTable(table).catch(async (error: unknown) => {
      const isMissing = error instanceof AssayError && !(error instanceof QueryError);
      if (!isMissing || !(await catalog.listTables(table))) throw error;
      throw new AssayError(`"${table}" is a schema. To draft a suite for each of its tables, write '${table}.*'`);
    });
  });
}

function remarksOn({ rows, malformedLines }: DatasetFacts, results: readonly CheckResult[]): string[] {
  const isFailing = results.some(({ status }) => status === 'fail');
  return [
    `Drafted by assay init from ${formatCountOf(rows, 'row')}. Keep what is true of your data, and delete the rest.`,
    ...(isFailing ? ['Where a check fails today, fix the data, or tolerate it with an option such as allow: 1%.'] : []),
    ...(malformedLines > 0
      ? [`The run also fails on ${formatCountOf(malformedLines, 'line')} with the wrong number of fields.`]
      : []),
  ];
}
