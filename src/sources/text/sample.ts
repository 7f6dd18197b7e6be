import type { Dialect } from '../../expression/dialect.ts';
import { whole } from '../../expression/sql-text.ts';
import type { Type } from '../../expression/types.ts';

/** How many rows a column's spelling is first guessed from. */
export const HEAD_ROWS = 200;

/** A lead of fewer rows than this, in those first rows, could come from a few bad values. */
export const SURE_LEAD = 5;

/** The widest decimal that engines keep in 64 bits. */
export const FAST_PRECISION = 18;

/** Some of a text column's values, each with the number of rows that it stands for. */
export interface Sample {
  readonly values: ReadonlyMap<string, number>;
  /** Whether every way in which the column spells a number or a time is among them. */
  readonly isComplete: boolean;
  /** It has so many ways that the rarest were left out. */
  readonly isCut?: boolean;
}

export function countWhere({ values }: Sample, test: (value: string) => boolean): number {
  let count = 0;
  for (const [value, rows] of values) if (test(value)) count += rows;
  return count;
}

/** A test of a whole value. The pattern must mean the same to JavaScript and to RE2. */
export function matcher(pattern: string): (value: string) => boolean {
  let compiled: RegExp | undefined;
  return (value) => {
    compiled ??= new RegExp(`^(?:${pattern})$`, 'i');
    return compiled.test(value);
  };
}

export function matchesSql(text: string, pattern: string, dialect: Dialect): string {
  return dialect.patterns.matches(text, `(?i)${whole(pattern)}`);
}

/** How to read a text column as another type. */
export interface Conversion {
  readonly type: Type;
  /** The converted value; null where it does not convert. */
  readonly sql: string;
  /** A value that `sql` uses several times, to be computed first under this name. */
  readonly prepared?: { name: string; sql: string };
  readonly note?: string;
}

/** What a sample leaves open. If it was complete, this is an error for the user; if not, more values may settle it. */
export interface Doubt {
  readonly example: string;
  readonly question: string;
  readonly setting: string;
}
