import type { Expression } from '../../expression/tree.ts';
import type { Database } from '../../sources/database.ts';
import type { Column } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import type { Table } from '../../sources/table.ts';
import type { Comparison } from '../kinds/definition.ts';
import type { Focus } from './focus.ts';
import type { Plan } from './plan.ts';
import type { Slots } from './verdicts.ts';

export type Texts = (string | null)[];

export interface ScanRequest {
  readonly local: Session;
  readonly table: Table;
  readonly plans: readonly Plan[];
  /** The suite's own `where`. */
  readonly scope?: Expression;
  readonly focus?: Focus;
  /** How many breaches each check shows. */
  readonly sample: number;
  /** SQL for the texts by which a sampled row is shown. */
  readonly cells: readonly string[];
  /** The columns that will be asked of every breach, if any will. */
  readonly listed: readonly Column[];
}

/** What the shared queries found for one check. */
export interface Tally {
  readonly tested: number;
  readonly skipped: number;
  readonly breaches: number;
  /** Of its aggregates. */
  readonly values: Texts;
}

/** The breaches that comparing rows found. */
export interface Compared {
  readonly count: number;
  /** A relation with a row for each, and the groups. */
  readonly rows: string;
}

export interface SampledRow {
  /** Where a file's row is. Both count as in reports. */
  readonly place?: { file: number; row: number };
  readonly cells: Texts;
  /** Present on a breach that a comparison found. */
  readonly details?: Texts;
}

/** Checks' verdicts on a dataset, counted in a way that suits where and how it is stored. */
export interface Scan {
  /** Where its relations can be read. */
  readonly database: Database;
  readonly slots: Slots;
  /** How many rows are in focus, and how many of those are in the suite's scope. */
  readonly counts: { inFocus: number; inScope: number };
  readonly tallies: ReadonlyMap<Plan, Tally>;
  /** The columns of `rowsOf` that it needs to get from a row to its sample. */
  readonly carried: readonly string[];
  /**
   * A relation of `focus`, what is `carried`, and the check's values as `slots` names them. The rows that it `judged`
   * are those in focus and in its scope, and they have its verdict. Those that `passed` need not be in focus.
   */
  rowsOf(plan: Plan, which: 'all' | 'judged' | 'passed'): string;
  /** Runs a comparison, whose breaches then count among the check's. */
  compare(plan: Plan, comparison: Comparison): Promise<Compared>;
  /** Up to `sample` of each check's breaches. */
  sample(plans: readonly Plan[]): Promise<Map<Plan, SampledRow[]>>;
  /**
   * Local relations of these checks' breaches. Each row has the `listed` columns as `p0`, `p1` and so on, and under
   * the name given for a check, whether the row breaches it. One row of the dataset may be in several of them.
   */
  breaches(flags: ReadonlyMap<Plan, string>): Promise<string[]>;
}
