import type { Dialect } from '../../expression/dialect.ts';
import type { PatternSql } from '../../expression/patterns/pattern-sql.ts';
import { quoteText } from '../../expression/sql-text.ts';

/** One ASCII character or class of them, perhaps repeated a fixed number of times. */
const FIXED_PART = /(\\d|\[(?:[A-Za-z0-9]-[A-Za-z0-9]|\w)+\]|\\[.+\-/]|[\w :/#@-])(?:\{([1-9]\d?)\})?/gy;

/** A pattern of fixed length, as codes usually have, as a glob. The engine matches those twice as fast. */
function asGlob(pattern: string): string | undefined {
  const body = /^\^(.+)\$$/.exec(pattern)?.[1] ?? '';
  const parts = [...body.matchAll(FIXED_PART)];
  if (body === '' || parts.map(([written]) => written).join('') !== body) return undefined;
  return parts
    .map(([, part = '', times = '1']) => (part === '\\d' ? '[0-9]' : part.replace('\\', '')).repeat(Number(times)))
    .join('');
}

/** The engine has RE2 itself. */
export const duckDbPatterns = (dialect: Dialect): PatternSql => ({
  matches(text, pattern) {
    const glob = asGlob(pattern);
    return glob === undefined ? `regexp_matches(${text}, ${quoteText(pattern)})` : `(${text} glob ${quoteText(glob)})`;
  },
  extract: (text, pattern, group) =>
    dialect.bindOnce(`regexp_extract(${text}, ${quoteText(pattern)}, ${group})`, (match) => `nullif(${match}, '')`),
  replace: (text, pattern, replacement) =>
    `regexp_replace(${text}, ${quoteText(pattern)}, ${quoteText(replacement.replaceAll('\\', '\\\\'))}, 'g')`,
});
