import { call } from '../../../expression/call.ts';
import { toClosure } from '../../../expression/to-closure.ts';
import type { Expression } from '../../../expression/tree.ts';
import { type Bound, bound, optional } from '../../suite/options.ts';

/** The `min` and `max` that several kinds take. Both are inclusive. */
export interface Range {
  min?: Bound;
  max?: Bound;
}

export function rangeOptions(expects?: string) {
  return {
    min: optional(bound('The least that passes.', expects)),
    max: optional(bound('The most that passes.', expects)),
  };
}

export function rangeFault({ min, max }: Range): string | undefined {
  if (!min && !max) return 'give min, max or both';
  if (!min || !max) return undefined;
  const isTime = ({ literal }: Bound): boolean => typeof literal.value === 'bigint';
  if (isTime(min) !== isTime(max) || (isTime(min) && min.literal.type !== max.literal.type))
    return 'min and max must be of one type';
  return isInRange(min.literal, { max }) ? undefined : `min (${min.text}) is above max (${max.text})`;
}

/** As `rangeFault`, for a range of counts. */
export function countRangeFault(range: Range): string | undefined {
  return [range.min, range.max].some((end) => typeof end?.literal.value === 'bigint')
    ? 'min and max must be numbers'
    : rangeFault(range);
}

export function inRange(value: Expression, { min, max }: Range): Expression {
  if (min && max) return call('between', value, min.literal, max.literal);
  return min ? call('>=', value, min.literal) : call('<=', value, (max as Bound).literal);
}

export function isInRange(constant: Expression, range: Range): boolean {
  return toClosure(inRange(constant, range))({}) === true;
}

export function describeRange({ min, max }: Range): string {
  if (min && max) return min.text === max.text ? `exactly ${min.text}` : `between ${min.text} and ${max.text}`;
  return min ? `at least ${min.text}` : `at most ${max?.text}`;
}
