import { assayCheck, type Expectation } from '../contenders/assay.ts';
import type { Data, Format } from '../data/generate.ts';
import type { Checks } from '../data/orders.ts';
import type { Contender } from '../measure.ts';

/** One timing of Assay without its peers. */
export interface Case {
  readonly name: string;
  readonly format: Format;
  readonly data: Data;
  contender(dataset: string): Contender | Promise<Contender>;
}

export const MAIN_FORMATS: readonly Format[] = ['parquet', 'csv'];

export function checkCases(
  name: string,
  formats: readonly Format[],
  data: Data,
  suite: Checks,
  expectation?: Expectation,
): Case[] {
  const contender = (dataset: string): Contender => assayCheck({ ...suite, dataset }, data.rows, expectation);
  return formats.map((format) => ({ name, format, data, contender }));
}
