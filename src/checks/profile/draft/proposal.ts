import { formatValue } from '../../reporters/format.ts';
import type { Counted } from '../facts.ts';

/** A check for the draft. */
export interface Proposal {
  readonly kind: string;
  /** As written after the kind. */
  readonly options: unknown;
  /** The columns for which it gives a result each. Absent where it gives one result in all. */
  readonly each?: readonly string[];
  readonly evidence?: string;
  /** It is written as a comment, for the user to switch on. */
  readonly isSuggestion?: boolean;
  /** What a trial run found, if it did not pass. */
  readonly outcome?: string;
}

export interface Section {
  readonly title: string;
  readonly proposals: readonly Proposal[];
}

/** With fewer values than this, what was not seen says little about what cannot happen. */
export const FEWEST_TO_GENERALISE = 30;

/** Whether so few rows differ from the rest that they are more likely faults than a second kind of row. */
export function isFew(count: number, total: number): boolean {
  return count <= total / 100 || (count === 1 && total >= 20);
}

export const oneOrList = (names: readonly string[]): string | readonly string[] | undefined =>
  names.length > 1 ? names : names[0];

/** One check on several columns, or none if there are none. */
export function forEachOf(kind: string, each: readonly string[], options?: object): Proposal[] {
  const column = oneOrList(each);
  return each.length === 0 ? [] : [{ kind, each, options: options ? { column, ...options } : column }];
}

export function listValues(values: readonly Counted<string>[]): string {
  const shown = values.slice(0, 4).map(({ value }) => formatValue(value.slice(0, 30)));
  return `${shown.join(', ')}${values.length > shown.length ? ` and ${values.length - shown.length} more` : ''}`;
}
