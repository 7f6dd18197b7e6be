import type { DecimalType } from '../../expression/types.ts';

/** A value that is computed once for each row, and the test of whether it is right. Most rows pass that. */
export interface Shortcut {
  readonly value: string;
  isRight(value: string): string;
}

/** What an engine has of its own for reading text. Without it, conversions are built from a dialect's patterns. */
export interface NativeReading {
  /** SQL that stops the query with this message, on the first row that reaches it. */
  raise(message: string): string;
  /** The time that the first fitting `strptime` format gives, or null. */
  strptime(text: string, formats: readonly string[]): string;
  /** For text with a decimal point. Undefined where it would be no quicker than a pattern. */
  quickNumber(text: string, shape: DecimalType): Shortcut | undefined;
  /** For ISO 8601 text that is shaped like one of these values, if any is shaped as usual. */
  quickTime(text: string, values: Iterable<string>): Shortcut | undefined;
  /** Runs a query of texts, even in a rehearsal. A column is only brought into JavaScript when it is asked for. */
  queryColumns(sql: string): Promise<(index: number) => (string | null)[]>;
}
