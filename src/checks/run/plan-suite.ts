import { AssayError } from '../../expression/errors.ts';
import type { Expression } from '../../expression/tree.ts';
import type { Column } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import type { Attempts } from '../../sources/reread.ts';
import type { Table } from '../../sources/table.ts';
import { scopeOf } from '../kinds/shared/scope.ts';
import type { Check, Suite } from '../suite/suite.ts';
import type { SuiteContext } from './context.ts';
import { type Focus, focusOnKeys, focusSince } from './focus.ts';
import type { Key } from './keys.ts';
import { type Plan, planCheck } from './plan.ts';
import { watermarkCheck } from './watermark.ts';

/** Which rows a run is about, if not all. */
export interface Narrowing {
  readonly keys?: readonly Key[];
  /** The watermark after which rows are new. */
  readonly since?: string;
}

export interface SuitePlan {
  readonly planned: ReadonlyMap<Check, Plan | AssayError>;
  readonly key: readonly Column[];
  /** The suite's own `where`. */
  readonly scope?: Expression;
  readonly focus?: Focus;
  /** Measures where the next incremental run should start. */
  readonly watermark?: Plan;
}

/** A fault in one check is that check's. One in the suite's own settings throws. */
export async function planSuite(
  suite: Suite,
  context: SuiteContext,
  attempts: Attempts,
  { keys, since }: Narrowing,
  local: Session,
): Promise<SuitePlan> {
  const { table } = context;
  const key = keyColumns(suite, table);
  const where = suite.where === undefined ? undefined : context.condition(suite.where);
  const planned = new Map<Check, Plan | AssayError>();
  for (const check of suite.checks) planned.set(check, await attempts.isolate(() => planCheck(check, where, context)));
  const whole = { planned, key, scope: scopeOf(where ? [where] : []) };

  if (keys) return { ...whole, focus: await focusOnKeys(keys, key, table, local) };
  if (suite.since === undefined) return whole;
  return {
    ...whole,
    watermark: await planCheck(watermarkCheck(suite.since), where, context),
    focus: since === undefined ? undefined : focusSince(since, table.column(suite.since), table),
  };
}

function keyColumns(suite: Suite, table: Table): Column[] {
  const key = suite.key.map((name) => table.column(name));
  const masked = key.find((column) => table.isMasked(column));
  if (masked)
    throw new AssayError(`"${masked.name}" is the key, which names records in reports, so it cannot be masked`);
  return key;
}
