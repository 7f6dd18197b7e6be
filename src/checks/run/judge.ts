import Big from 'big.js';
import type { Measure } from '../kinds/definition.ts';
import type { GroupResult, Status } from '../results.ts';
import { type Allowance, NO_ALLOWANCE } from '../suite/options.ts';
import type { Check } from '../suite/suite.ts';

/** Judging is pure: counts and values go in, a status comes out. */

export interface Observed {
  readonly tested: number;
  readonly skipped: number;
  readonly breaches: number;
  readonly values: readonly (string | null)[];
}

export type Judgement = Pick<GroupResult, 'status' | 'value' | 'message'>;

function exceeds({ breaches, tested }: Observed, { amount, isPercentage }: Allowance): boolean {
  if (breaches === 0) return false;
  return isPercentage ? new Big(breaches).times(100).gt(amount.times(tested)) : amount.lt(breaches);
}

function rowStatus({ allow, warn }: Check, observed: Observed): Status {
  if (observed.tested === 0) return 'no_data';
  const limit = allow ?? (warn ? undefined : NO_ALLOWANCE);
  if (limit && exceeds(observed, limit)) return 'fail';
  return warn && exceeds(observed, warn) ? 'warn' : 'pass';
}

/** A dataset check's breaches are values that did not convert, and it tolerates none. */
export function judge(check: Check, verdictOn: Measure['judge'], observed: Observed): Judgement {
  if (check.kind.breach === 'row') return { status: rowStatus(check, observed), value: null, message: null };
  const verdict = verdictOn?.({ rows: observed.tested + observed.skipped, values: observed.values });
  const { passed = false, value = null, message = 'there are no rows' } = verdict ?? {};
  return { status: passed && observed.breaches === 0 ? 'pass' : 'fail', value, message };
}
