import type { PatternSql } from '../../expression/patterns/pattern-sql.ts';
import { LOOK_AROUND_ANCHORS, type PatternSyntax, printPattern } from '../../expression/patterns/print.ts';
import { forFinding, forTesting } from '../../expression/patterns/purposes.ts';
import type { Pattern } from '../../expression/patterns/tree.ts';
import { quoteText } from '../../expression/sql-text.ts';

const ENGINE = 'Trino';

const JONI: PatternSyntax = {
  prelude: '',
  anchors: LOOK_AROUND_ANCHORS,
  mostRepeats: Infinity,
  codePoint: (point) => `\\x{${point.toString(16)}}`,
};

const patternSql = (pattern: Pattern): string => quoteText(printPattern(pattern, JONI));

export const TRINO_PATTERNS: PatternSql = {
  matches: (text, source) => `regexp_like(${text}, ${patternSql(forTesting(source))})`,
  extract: (text, source, group) =>
    `nullif(regexp_extract(${text}, ${patternSql(forFinding(ENGINE, source, group))}, ${Math.min(group, 1)}), '')`,
  replace(text, source, replacement) {
    const constant = quoteText(replacement.replace(/[\\$]/g, '\\$&'));
    return `regexp_replace(${text}, ${patternSql(forFinding(ENGINE, source))}, ${constant})`;
  },
};
