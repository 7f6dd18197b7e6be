/**
 * How an engine runs patterns. `text` is SQL for a value, and `pattern` is valid RE2. Each result is self-contained
 * SQL that is null where the text is. A pattern that the engine cannot run with RE2's meaning throws an `AssayError`.
 */
export interface PatternSql {
  /** Whether the pattern is found anywhere in the text. */
  matches(text: string, pattern: string): string;
  /** A group of the first match, where 0 is all of it. Null if that is absent or empty. */
  extract(text: string, pattern: string, group: number): string;
  /** Replaces every match with constant text. Only Assay's own patterns come here, and none matches empty text. */
  replace(text: string, pattern: string, replacement: string): string;
}
