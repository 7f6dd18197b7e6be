import type { Field } from '../../../expression/tree.ts';
import type { Type } from '../../../expression/types.ts';
import type { Column } from '../../../sources/dataset.ts';
import type { Table } from '../../../sources/table.ts';
import type { Figures } from './figures.ts';

/** A column, and the value that it is measured as. */
export interface Subject {
  readonly column: Column;
  readonly field: Field;
}

/** What was counted of a column. Missing values are left out. */
export interface Tally {
  /**
   * A table in the local engine with each value once, of every row or else of a sample. Its columns are `typed` (as
   * text), `v` (converted), `is_stray` (it does not convert) and `n` (the rows that it stands for).
   */
  readonly some: string;
  /** That of `v`. */
  readonly type: Type;
  /** One row in this many is in `some`. */
  readonly step: number;
  /** Of `some`. */
  readonly quartiles: readonly string[];
  /** Of every row: those of `aggregatesOf`, and `distinct`. */
  readonly figures: Figures;
  readonly isDistinctEstimated?: boolean;
}

/** A dataset that is ready to be measured, wherever it is. */
export interface Snapshot {
  readonly rows: number;
  /** Its columns, in order, as tables of those that are best measured together. */
  readonly parts: readonly Table[];
  /** The subjects are columns of this part. */
  tally(part: Table, subjects: readonly Subject[]): Promise<Tally[]>;
  /** For each set of columns, the share of rows that repeat an earlier row's values. It may be an estimate. */
  repeats(sets: readonly (readonly Column[])[]): Promise<number[]>;
}
