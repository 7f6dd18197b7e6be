import type { PatternSql } from '../../expression/patterns/pattern-sql.ts';
import { LOOK_AROUND_ANCHORS, type PatternSyntax, printPattern } from '../../expression/patterns/print.ts';
import { forFinding, forTesting } from '../../expression/patterns/purposes.ts';
import { choiceOf, type Pattern, rewrite } from '../../expression/patterns/tree.ts';
import { quoteText } from '../../expression/sql-text.ts';

const ENGINE = 'Trino';

const JONI: PatternSyntax = {
  prelude: '',
  // Given `\z`, Joni counts bytes back from the end to start its search, and can miss a match after a wide character.
  anchors: { ...LOOK_AROUND_ANCHORS, textEnd: '(?![\\s\\S])', lineEnd: '(?![^\\n])' },
  mostRepeats: Infinity,
  codePoint: (point) => `\\x{${point.toString(16)}}`,
};

/** Joni merges a repeat of a repeat into one that may prefer another match. A choice between them prevents that. */
function keptApart(node: Pattern): Pattern {
  if (node.kind !== 'repeat' || node.item.kind !== 'repeat') return node;
  return { ...node, item: choiceOf([node.item, { kind: 'character', among: [] }]) };
}

const patternSql = (pattern: Pattern): string => quoteText(printPattern(rewrite(pattern, keptApart), JONI));

export const TRINO_PATTERNS: PatternSql = {
  matches: (text, source) => `regexp_like(${text}, ${patternSql(forTesting(source))})`,
  extract: (text, source, group) =>
    `nullif(regexp_extract(${text}, ${patternSql(forFinding(ENGINE, source, group))}, ${Math.min(group, 1)}), '')`,
  replace(text, source, replacement) {
    const constant = quoteText(replacement.replace(/[\\$]/g, '\\$&'));
    return `regexp_replace(${text}, ${patternSql(forFinding(ENGINE, source))}, ${constant})`;
  },
};
