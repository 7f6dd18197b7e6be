import type { Reported } from '../../sources/reported.ts';

export interface Counted<Value = Reported> {
  value: Value;
  rows: number;
}

/** The rows whose values lie between two ends. */
export interface Bin<End = number | string> {
  from: End;
  to: End;
  rows: number;
}

/** A masked column has only its name, its types and its counts. */
export interface ColumnProfile {
  name: string;
  /** As stored. Every column of a text file is `text`. */
  type: string;
  /** What most values of a text column convert to. A `code` is digits with leading zeros. */
  looksLike?: 'integer' | 'decimal' | 'boolean' | 'date' | 'timestamp' | 'code';
  /** Why the text could not be converted at all, with the setting that would settle it. */
  problem?: string;
  masked: boolean;
  missing: number;
  /** Values that are empty or only white space. */
  blank: number;
  /** Values that do not convert to `looksLike`. */
  unconvertible: number;
  /** Text is compared as it was typed. */
  distinct: number;
  min?: Reported;
  max?: Reported;
  /** Of the finite values, and rounded, as is `stddev`. */
  mean?: number | string;
  stddev?: number;
  quartiles?: Reported[];
  /** Of text, in code points. */
  lengths?: { min: number; max: number; mean: number };
  commonest?: Counted[];
  commonestUnconvertible?: Counted<string>[];
  /** Of text, with `A` for a capital, `a` for another letter and `9` for a digit. */
  shapes?: Counted<string>[];
  histogram?: Bin[];
  /** The figures that were estimated from a sample. */
  approximate: (keyof ColumnProfile)[];
}

export interface Profile {
  dataset: string;
  rows: number;
  /** Lines with the wrong number of fields, which are in no other count. */
  malformedLines: number;
  notes: string[];
  columns: ColumnProfile[];
}

/** How numbers, or times as seconds since 1970, lie around their median. */
export interface Spread {
  quartiles: [number, number, number];
  /** In ascending order. Each band is twice as far from the median as the one inside it; empty ones are left out. */
  bands: Bin<number>[];
  negative: number;
  /** Numbers with a fraction, or times that are not on the hour. */
  uneven: number;
}

/** What drafting needs to know of a column beyond its profile. */
export interface ColumnFacts extends ColumnProfile {
  clues: {
    /** The commonest values as text: all of them where they are few, and among equals an arbitrary choice. */
    values: Counted<string>[];
    spread?: Spread;
    timeFormat?: string;
    hasDecimalComma?: boolean;
  };
}

export interface DatasetFacts extends Profile {
  /** Whether the format has no types of its own. */
  isText: boolean;
  columns: ColumnFacts[];
}

export const rowsIn = (parts: readonly { rows: number }[]): number => parts.reduce((sum, { rows }) => sum + rows, 0);

/** What the column holds, whether it is stored so or as text. */
export const contentOf = ({ looksLike, type }: ColumnProfile): string => looksLike ?? type;
export const holdsNumbers = (column: ColumnProfile): boolean => /^(integer|decimal|float)$/.test(contentOf(column));
export const holdsTimes = (column: ColumnProfile): boolean => /^(date|timestamp)$/.test(contentOf(column));
