import { toSql } from '../../expression/to-sql.ts';
import type { Expression } from '../../expression/tree.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import type { Table } from '../../sources/table.ts';
import type { Plan } from './plan.ts';

/** A check's verdict on a row, in SQL. */
export const PASSED = 0;
export const BREACHED = 1;
export const SKIPPED = 2;
export const OUTSIDE = 3;

/** The records that a run is about, if not all. The others only serve for comparison. */
interface Focus {
  /** SQL for a row's key. */
  readonly key: string;
  /** SQL for whether a key is in focus. It may be a join. */
  has(key: string): string;
}

export interface ScanRequest {
  readonly session: Session;
  readonly table: Table;
  readonly plans: readonly Plan[];
  /** The suite's own `where`. */
  readonly scope?: Expression;
  readonly focus?: Focus;
  /** How many breaches each check shows. */
  readonly sample: number;
  /** SQL for a row as it is shown: a JSON array of texts. */
  readonly printedRow: string;
}

/** Checks whose verdicts are counted by one query. */
export interface Batch {
  readonly plans: readonly Plan[];
  /** At least the rows that any of them did not pass, with `focus` and each verdict. */
  rows(): string | Promise<string>;
  /** Set where a row of the batch stands for `weight` rows of the dataset, and has no `pos`. */
  readonly isWeighted?: boolean;
}

export interface FetchedRow {
  file: number;
  /** Counts from 1 in each file. */
  row: number;
  printed: string;
}

/** A way to get the verdicts of many checks on a dataset, suited to how it is stored. */
export interface Scan {
  readonly slots: Slots;
  /** Every row: `pos`, `focus`, and these checks' verdicts and values, as `slots` names them. */
  rowsOf(plans: readonly Plan[]): string;
  /** How many rows are in the suite's scope and in focus, and how many are in focus. */
  readonly counts: { inScope: number; inFocus: number };
  readonly batches: readonly Batch[];
  /** Whether a query for each check's aggregates is cheaper than one for all. */
  readonly prefersNarrowQueries: boolean;
  /** The dataset's own rows, with `pos`, `file` and `file_row`. */
  readonly numbered: string;
  fetch(positions: readonly bigint[]): Promise<Map<bigint, FetchedRow>>;
}

/** Names for the per-row values that checks ask for. A value that several ask for is computed once. */
export class Slots {
  readonly #values = new Map<string, string>();
  readonly #verdicts: Map<Plan, string>;

  constructor({ plans }: ScanRequest) {
    this.#verdicts = new Map(plans.map((plan, i) => [plan, `v${i}`]));
  }

  verdict(plan: Plan): string {
    return this.#verdicts.get(plan) as string;
  }

  value(expression: Expression): string {
    const sql = toSql(expression);
    const name = this.#values.get(sql) ?? `x${this.#values.size}`;
    this.#values.set(sql, name);
    return name;
  }

  /** The inputs and groups of these checks, by name. */
  valuesOf(plans: readonly Plan[]): Map<string, string> {
    const values = plans.flatMap(({ measure, groups }) => [
      ...(measure.inputs ?? []),
      ...groups.map(({ field }) => field),
    ]);
    return new Map(values.map((value) => [this.value(value), toSql(value)]));
  }

  selectList(plans: readonly Plan[]): string[] {
    return [...this.valuesOf(plans)].map(([name, sql]) => `${sql} as ${name}`);
  }
}

/** SQL for what a check finds in a row. `holds` is not computed outside the scope, where it might fail for nothing. */
export function testOf({ scope, holds }: Plan): { scope?: string; holds: string } {
  const verdict = holds ? toSql(holds) : 'true';
  return scope ? { scope: toSql(scope), holds: `(case when ${toSql(scope)} then ${verdict} end)` } : { holds: verdict };
}

/** The verdict, times `weight` to move it to its place in a word. */
export function verdictSql({ scope, holds }: { scope?: string; holds: string }, weight = 1n): string {
  const [breached, skipped, outside] = [BREACHED, SKIPPED, OUTSIDE].map((verdict) => BigInt(verdict) * weight);
  const otherwise = scope ? `when ${scope} then ${skipped} else ${outside}` : `else ${skipped}`;
  return `(case when ${holds} then ${PASSED} when not ${holds} then ${breached} ${otherwise} end)`;
}

export async function fetchRows(session: Session, query: string): Promise<Map<bigint, FetchedRow>> {
  const rows = await session.query<[bigint, number | bigint, bigint, string]>(query);
  return new Map(rows.map(([pos, file, row, printed]) => [pos, { file: Number(file), row: Number(row) + 1, printed }]));
}
