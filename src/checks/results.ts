import type { Reported } from '../sources/reported.ts';

export type { Reported };

/** What a run reports. These shapes are the JSON format, so a change here is a change of contract. */

export type Status = 'pass' | 'warn' | 'fail' | 'error' | 'no_data';

export type Severity = 'minor' | 'major' | 'critical';

export interface Breach {
  /** Counts a file's data rows from 1. Null for a table's rows, a query's rows and malformed lines. */
  row: number | null;
  /** The file that holds the row, when the dataset has several. */
  file?: string;
  /** The line number of a malformed line. */
  line?: number;
  /** Every unmasked column; a text file's as typed. */
  values: Record<string, Reported>;
  /** What is particular about this breach, such as a value that is wrong only by its letter case. */
  note?: string;
  /** The value that would fix it, where the check knows one. */
  suggestion?: Reported;
}

export interface GroupResult {
  /** The values of the check's `by` columns. */
  group: Record<string, Reported>;
  status: Status;
  tested: number;
  breaches: number;
  value: Reported;
  message: string | null;
}

export interface CheckResult {
  name: string;
  /** The kind, or `not_empty`, `well_formed` or `export` for a result that the run added. */
  check: string;
  status: Status;
  severity: Severity;
  description?: string;
  owner?: string;
  tags: string[];
  /** What good data looks like, as a phrase: "quantity is between 1 and 100". */
  expected: string;
  /** The columns that the check reads, spelt as in the dataset. */
  columns: string[];
  tested: number;
  skipped: number;
  breaches: number;
  /** A dataset check's measurement. */
  value: Reported;
  /** What was found, as a phrase, where the counts do not say it: "the mean is 612.4". */
  message: string | null;
  /** With `by`: how many groups there are, and how many of them failed or warned. */
  groupCount?: number;
  failingGroupCount?: number;
  /** With `by`: the worst of the groups that failed or warned. */
  groups?: GroupResult[];
  sample: Breach[];
  error: string | null;
}

export interface SuiteResult {
  name: string;
  dataset: string;
  /** Null when the dataset could not be read. */
  rows: number | null;
  status: Exclude<Status, 'no_data'>;
  owner?: string;
  /** The columns that name a record. */
  key: string[];
  /** The unmasked columns, in the dataset's order. */
  columns: string[];
  /** What was inferred while reading, such as a skipped title or a date format. */
  notes: string[];
  /** Why the dataset could not be read. Every result then carries the same error. */
  error: string | null;
  /** For a suite with `since`: where the next run should start. It moves only if nothing failed. */
  watermark?: string | null;
  /** The files written for the `breaches` option. */
  exports: string[];
  seconds: number;
  results: CheckResult[];
}

export interface RunResult {
  status: SuiteResult['status'];
  /** The run's clock, in ISO 8601. */
  now: string;
  suites: SuiteResult[];
}

const RANK: Record<Status, number> = { pass: 0, no_data: 1, warn: 1, fail: 2, error: 3 };

/** The verdict on a set of results, where `no_data` counts as a warning. */
export function worstStatus(statuses: Iterable<Status>): SuiteResult['status'] {
  let worst: SuiteResult['status'] = 'pass';
  for (const status of statuses) {
    if (RANK[status] > RANK[worst]) worst = status === 'no_data' ? 'warn' : status;
  }
  return worst;
}
