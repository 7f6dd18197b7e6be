import { AssayError } from '../../expression/errors.ts';
import { fromDate } from '../../expression/time.ts';
import type { Engine } from '../../sources/engine.ts';
import { type RunResult, type SuiteResult, worstStatus } from '../results.ts';
import type { Suite } from '../suite/suite.ts';
import { fileStem } from './export.ts';
import type { Key, KeyedBreach } from './keys.ts';
import { type OnProgress, withProgress } from './progress.ts';
import { runSuite } from './run-suite.ts';

export interface RunOptions {
  /** The time that `freshness` and `now()` go by. Default: the start of the run. */
  now?: Date;
  /** A folder to export every breach to, as CSV. */
  breaches?: string;
  /**
   * Checks only the records with these keys. Checks that compare rows still compare them with the whole dataset, and
   * dataset checks are left out.
   */
  keys?: readonly Key[];
  /** Checks only the rows whose watermark is later than this, in the suites that have `since`. */
  since?: string;
  /** Is given the key of every breach, in batches. The run waits for it. */
  onBreaches?(breaches: KeyedBreach[], suite: string): void | Promise<void>;
  onProgress?: OnProgress;
}

export async function runSuites(
  engine: Engine,
  suites: readonly Suite[],
  options: RunOptions = {},
): Promise<RunResult> {
  const { now = new Date(), breaches, keys, since, onBreaches, onProgress } = options;
  requireWatermark(suites, since);
  const stems = new Set<string>();
  const results: SuiteResult[] = [];
  for (const suite of suites) {
    const exportTo = breaches === undefined ? undefined : { folder: breaches, stem: fileStem(suite.name, stems) };
    const result = await engine.withSources((sources) =>
      withProgress(sources.local, suite.name, onProgress, (onStep) =>
        runSuite(suite, {
          sources,
          since,
          now: fromDate(now),
          keys,
          exportTo,
          onStep,
          onBreaches: onBreaches && ((batch) => onBreaches(batch, suite.name)),
        }),
      ),
    );
    results.push(result);
  }
  return { status: worstStatus(results.map(({ status }) => status)), now: now.toISOString(), suites: results };
}

export function requireWatermark(suites: readonly Suite[], since: string | undefined): void {
  if (since !== undefined && suites.every((suite) => suite.since === undefined))
    throw new AssayError('--since needs a suite that names its watermark column, as in "since: updated_at"');
}
