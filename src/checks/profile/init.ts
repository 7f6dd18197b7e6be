import path from 'node:path';
import { AssayError } from '../../expression/errors.ts';
import type { DatasetLocation } from '../../sources/dataset.ts';
import type { Engine } from '../../sources/engine.ts';
import { formatCountOf } from '../reporters/format.ts';
import type { CheckResult } from '../results.ts';
import { runSuites } from '../run/run.ts';
import { loadSuites } from '../suite/load.ts';
import type { SuiteDefinition } from '../suite/schemas.ts';
import { resolveSource } from '../suite/sources.ts';
import { chooseKey, type Pair, pairCandidates } from './draft/key.ts';
import { activeChecks, withOutcomes } from './draft/outcomes.ts';
import { draftSections, keyOption } from './draft/sections.ts';
import { dateDeclarations, inferSettings } from './draft/settings.ts';
import { renderDraft } from './draft/yaml.ts';
import type { ColumnFacts, DatasetFacts } from './facts.ts';
import { withFacts } from './measure/dataset.ts';
import { locate, type ProfileOptions } from './request.ts';
import { installedSchema, relativeTo, suiteName } from './suite-paths.ts';

export interface DraftOptions extends ProfileOptions {
  /** Where the suite will be kept, which the paths in it are relative to. Default: `folder`. */
  suiteFolder?: string;
}

export interface Draft {
  name: string;
  /** The suite, with its comments. */
  yaml: string;
  /** How many checks it has. */
  checks: number;
  /** The names of those that the data fails today. */
  failing: string[];
  /** What was inferred in reading the data, and what is ambiguous until the user adds a setting. */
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
  const source = sourceSetting(location, options.source, suiteFolder);
  const { facts, key, read } = await study(engine, location, options);
  const now = new Date();
  const proposed = draftSections(facts, key, now);
  const name = suiteName(source ? dataset : path.resolve(folder, dataset), source !== undefined);
  const declarations = dateDeclarations(facts);
  const settings = {
    name,
    source,
    dataset: source ? dataset : relativeTo(suiteFolder, path.resolve(folder, dataset)),
    key: keyOption(key),
    mask: mask.length > 0 ? mask : undefined,
    read: Object.values(read).some((value) => value !== undefined) ? read : undefined,
    columns: declarations.length > 0 ? Object.fromEntries(declarations) : undefined,
  };

  // The suite's own folder may not exist yet, so the trial goes by the location that was measured.
  const trial = { ...settings, source: location.source, dataset, sample: 0, checks: activeChecks(proposed) };
  const { suites } = await runSuites(engine, loadSuites([trial as SuiteDefinition], { folder }), { now, onProgress });
  if (suites[0]?.error) throw new AssayError(suites[0].error);
  const results = suites.flatMap((suite) => suite.results);
  const sections = withOutcomes(proposed, results);
  const notes = [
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
async function study(engine: Engine, location: DatasetLocation, options: DraftOptions): Promise<Study> {
  const found = await withFacts(engine, location, options, async (measured, measureRepeats) => {
    const inferred = inferSettings(measured, location.read ?? {});
    const read = { ...location.read, ...inferred };
    if (inferred.nulls || (inferred.decimal && measured.columns.some(({ problem }) => problem))) return { read };
    // A suite cannot refer to a column without a name, nor to the second of two that share one.
    const names = measured.columns.map(({ name }) => name);
    const facts = { ...measured, columns: measured.columns.filter(({ name }, i) => name && names.indexOf(name) === i) };
    const pairs: Pair[] = [];
    for (const columns of pairCandidates(facts))
      pairs.push({ columns, repeats: await measureRepeats(columns.map(({ name }) => name)) });
    return { read, facts, key: chooseKey(facts, pairs) };
  });
  return found.facts ? found : study(engine, { ...location, read: found.read }, options);
}

function sourceSetting(
  { source: url }: DatasetLocation,
  given: string | undefined,
  suiteFolder: string,
): string | undefined {
  if (url === undefined || given === undefined) return undefined;
  if (given.startsWith('duckdb:')) return `duckdb:${relativeTo(suiteFolder, url.slice('duckdb:'.length))}`;
  if (resolveSource(given, suiteFolder).url !== url)
    throw new AssayError(`the source "${given}" is another one in ${suiteFolder}, where the suite would be kept`);
  return given;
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
