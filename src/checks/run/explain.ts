import { fromDate } from '../../expression/time.ts';
import type { Engine } from '../../sources/engine.ts';
import type { Suite } from '../suite/suite.ts';
import { type RunOptions, requireWatermark } from './run.ts';
import { runSuite } from './run-suite.ts';

/** What a run of one suite would ask of its sources. */
export interface Explanation {
  name: string;
  dataset: string;
  queries: string[];
  /** Why the dataset, or a check, could not run. */
  errors: string[];
}

export type ExplainOptions = Pick<RunOptions, 'now' | 'since'>;

/** Rehearses each suite. Of a server it asks only for the names and types of columns. */
export async function explainSuites(
  engine: Engine,
  suites: readonly Suite[],
  { now = new Date(), since }: ExplainOptions = {},
): Promise<Explanation[]> {
  requireWatermark(suites, since);
  const explanations: Explanation[] = [];
  for (const suite of suites) {
    const queries: string[] = [];
    const { name, dataset, error, results } = await engine.withSources(
      (sources) => runSuite(suite, { sources, since, now: fromDate(now), onStep() {} }),
      queries,
    );
    const errors = error
      ? [error]
      : results.flatMap((result) => (result.error ? `${result.name}: ${result.error}` : []));
    explanations.push({ name, dataset, queries: queries.map((query) => query.trim()), errors });
  }
  return explanations;
}
