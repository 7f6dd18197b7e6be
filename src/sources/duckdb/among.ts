import { escapePattern, quoteText } from '../../expression/sql-text.ts';
import { compareText } from '../../expression/text-order.ts';

/** The engine runs a longer IN list of constants as a join. */
const LONGEST_IN = 4;
export const LONGEST_SEARCHED = 48;
/** Well within what RE2 compiles, and runs as an automaton. */
const LONGEST_PATTERN = 20_000;

/** Comparisons halve the sorted texts until they fit in one pattern, which reads the value once. */
function amongTextsSql(value: string, sorted: readonly string[]): string {
  const pattern = sorted.map(escapePattern).join('|');
  if (pattern.length <= LONGEST_PATTERN) return `regexp_full_match(${value}, ${quoteText(pattern)})`;
  const half = Math.floor(sorted.length / 2);
  const middle = quoteText(sorted[half] as string);
  if (half === 0) return `${value} = ${middle}`;
  const [below, above] = [sorted.slice(0, half), sorted.slice(half)].map((texts) => amongTextsSql(value, texts));
  return `case when ${value} < ${middle} then ${below} else ${above} end`;
}

/** It is never planned as a join, because a join gives up the order of rows, on which text files' row numbers depend. */
export function amongSql(subject: string, constants: readonly string[]): string {
  if (constants.length <= LONGEST_IN) return `${subject} in (${constants.join(', ')})`;
  if (constants.length > LONGEST_SEARCHED && constants.every((constant) => constant.startsWith("'"))) {
    const texts = constants.map((quoted) => quoted.slice(1, -1).replaceAll("''", "'"));
    return amongTextsSql(subject, texts.sort(compareText));
  }
  // The engine would rewrite list_contains as IN.
  return `case when ${subject} is not null then list_position([${constants.join(', ')}], ${subject}) is not null end`;
}
