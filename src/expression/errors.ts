import { distance } from 'fastest-levenshtein';

/** A fault in what the user gave. Its message names the cause, and is shown without a stack trace. */
export class AssayError extends Error {
  override name = 'AssayError';
}

/** A fault in an expression, shown with a caret under its place. */
export class ExpressionError extends AssayError {
  /** Counts from 1. */
  readonly column: number;

  constructor(problem: string, text: string, offset: number) {
    const start = Math.max(0, offset - 50);
    const excerpt = text.slice(start, offset + 50).replace(/\s/g, ' ');
    super(`${problem} (at column ${offset + 1})\n  ${excerpt}\n  ${' '.repeat(offset - start)}^`);
    this.column = offset + 1;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const MOST_LISTED = 25;

/** A sentence to follow "unknown …": the nearest known name, or else what is known. */
export function suggest(wrong: string, known: readonly string[]): string {
  const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');
  const [nearest] = known
    .map((name) => ({ name, edits: distance(fold(name), fold(wrong)) }))
    .sort((a, b) => a.edits - b.edits);
  if (!nearest) return '';
  if (nearest.edits <= Math.max(1, Math.floor(wrong.length / 2.5))) return ` Did you mean "${nearest.name}"?`;
  const more = known.length > MOST_LISTED ? ` and ${known.length - MOST_LISTED} more` : '';
  return ` Choose from: ${known.slice(0, MOST_LISTED).join(', ')}${more}.`;
}

/** For a message that quotes what the user typed, where a server's URL may have been put by mistake. */
export function withoutSecrets(text: string): string {
  return text
    .replace(/(\w:\/\/[^\s:@/]*:)\S*@/g, '$1***@')
    .replace(/\b((?:password|token)(?:=|":"))[^\s&'"]+/gi, '$1***');
}
