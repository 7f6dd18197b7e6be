import type * as z from 'zod/mini';
import type { Expression, Field } from '../../expression/tree.ts';
import type { Database } from '../../sources/database.ts';
import type { Column, Dataset } from '../../sources/dataset.ts';
import type { QueryDialect } from '../../sources/dialect.ts';
import type { Table } from '../../sources/table.ts';
import type { Breach, Reported } from '../results.ts';
import type { DatasetReference } from '../suite/options.ts';

/** A kind of check. Its YAML schema, its reference page and its type in the library all derive from this. */
export interface CheckKind<Name extends string = string, Shape extends z.core.$ZodShape = z.core.$ZodShape> {
  readonly name: Name;
  /** What fails: single rows, which `allow` and `warn` can tolerate, or the dataset as a whole. */
  readonly breach: 'row' | 'dataset';
  readonly description: string;
  /** Items of a suite's `checks`, in YAML. The tests run them. */
  readonly examples: readonly string[];
  /** Built on first use, so that a run pays only for the kinds in its suite. */
  options(): Shape;
  /** The option that a bare value stands for: `not_null: email`. */
  readonly shorthand?: string;
  /** A list in `column` makes one check for each. Such a kind is given lists of one. */
  readonly isPerColumn?: boolean;
  /** Why these options make no sense together, if they do not. */
  refuse?(options: Options<Shape>, common: { by: string[]; where?: string }): string | undefined | false;
  /** What goes in the brackets of the default name, which is its identity over time. Default: its columns. */
  subject?(options: Options<Shape>): string;
  /** What good data looks like, as a phrase. */
  expected(options: Options<Shape>): string;
  measure(options: Options<Shape>, context: CheckContext): Measure | Promise<Measure>;
}

type Options<Shape extends z.core.$ZodShape> = z.output<z.ZodMiniObject<Shape, z.core.$strict>>;

export function defineKind<const Name extends string, Shape extends z.core.$ZodShape>(
  kind: CheckKind<Name, Shape>,
): CheckKind<Name, Shape> {
  return kind;
}

export interface CheckContext {
  readonly table: Table;
  /** The suite's `key`. */
  readonly key: readonly string[];
  /** The suite's `with`. */
  readonly named: Readonly<Record<string, DatasetReference>>;
  readonly parameters: ReadonlyMap<string, Expression>;
  /** In microseconds. */
  readonly now: bigint;
  field(column: string): Field;
  condition(text: string, table?: Table): Expression;
  open(reference: DatasetReference): Promise<Table>;
  /** Where this table's rows can be set against the other's: in the database that has both, or else locally. */
  meet(other: Table): Meeting;
}

export interface Meeting {
  readonly database: Database;
  /** A column of either table, of a type in which its values get there exactly. */
  field(owner: Table, column: Column, field?: Field): Promise<Field>;
  /** A relation there of the other table's values, as `i0`, `i1` and so on. It refuses a file with malformed lines. */
  select(values: readonly Expression[], where?: Expression): Promise<string>;
}

/**
 * What a check wants measured. The planner decides the queries, and applies `where`, `by` and the rule that text which
 * does not convert is a breach.
 */
export interface Measure {
  /** The verdict on one row: true passes, false is a breach, unknown is skipped. Default: true. */
  readonly holds?: Expression;
  /** It is about the dataset's columns, so the suite's `where` does not narrow it. */
  readonly isAboutColumns?: boolean;
  /** Values that must convert, besides those in `holds`. */
  readonly needs?: readonly Expression[];
  /** Values of each row that `compare` and `aggregates` are given. */
  readonly inputs?: readonly Expression[];
  /** Where `compare` and `strays` must run. Default: where the dataset is. */
  readonly comparesIn?: Database;
  /** Finds further breaches among the rows that passed `holds`, by comparing them with other rows. */
  compare?(rows: Rows): Comparison | Promise<Comparison>;
  /** Finds breaches that are not rows of the dataset. Their first columns are the groups. */
  strays?(rows: Rows): Promise<Strays>;
  /** SQL aggregates of the inputs, whose values `judge` is given as text. */
  aggregates?(inputs: readonly string[]): string[];
  /** In place of `aggregates`, for those that need a query of their own: a FROM clause that keeps the groups, and them. */
  summary?(rows: Rows): { from: string; aggregates: string[] };
  /** A dataset check's verdict, on all its rows or on one group. */
  judge?(observed: { rows: number; values: readonly (string | null)[] }): Verdict;
  /** For a dataset check that measures by a query of its own: the verdict on each group. */
  probe?(rows: Rows): Promise<(Verdict & { group: (string | null)[] })[]>;
  /** Adds notes and suggestions to the sampled breaches. */
  explain?(sample: readonly Breach[]): void | Promise<void>;
}

/** The rows of a check. Its relations have the columns in `inputs` and `groups`, and need an alias. */
export interface Rows {
  readonly dialect: QueryDialect;
  /** Those inside `where` that passed `holds`. They also have `focus`. */
  readonly passed: string;
  /** The same rows, with what the runner needs to show one. */
  readonly candidates: string;
  /** Whether the run is about only the rows with `focus`. The others still serve for comparison. */
  readonly isFocused: boolean;
  /** Whether `candidates` has `pos`, a number for each row. */
  readonly isNumbered: boolean;
  /** Every row of the dataset. */
  readonly all: string;
  /** They are `i0`, `i1` and so on. */
  readonly inputs: readonly Operand[];
  readonly groups: readonly Operand[];
  /** A relation of the rows in `passed`, read afresh: these values as `i0`, `i1` and so on, and the groups. */
  reread(values: readonly Expression[]): string;
}

/** A column of a relation. */
export type Operand = Pick<Field, 'ref' | 'type'>;

export interface Comparison {
  /** A FROM clause, with any WHERE, in which `r` ranges over the breaching rows of `Rows.candidates`, each once. */
  readonly from: string;
  /** Each row needs only the rows with its own key, which an index can find if the rows in focus are few. */
  readonly isByKey?: boolean;
  /** SQL for values that `describe` is given as text, for each sampled breach. */
  readonly details?: readonly string[];
  describe?(details: readonly (string | null)[], values: Breach['values']): Pick<Breach, 'note' | 'suggestion'>;
}

export interface Strays {
  readonly dataset: Dataset;
  /** Whether they add to `tested`, being records that the dataset should have had. */
  readonly areTested: boolean;
  /** Only their number may be shown. */
  readonly isMasked: boolean;
  readonly note?: string;
}

export interface Verdict {
  readonly passed: boolean;
  readonly value: Reported;
  readonly message: string;
}
