import { firstIsLongest } from '../../expression/patterns/longest-match.ts';
import type { PatternSql } from '../../expression/patterns/pattern-sql.ts';
import { type PatternSyntax, printPattern } from '../../expression/patterns/print.ts';
import { forFinding, forTesting, refusal } from '../../expression/patterns/purposes.ts';
import { greedy, hasCapture, isLoop, nodesOf, type Pattern } from '../../expression/patterns/tree.ts';
import { quoteText } from '../../expression/sql-text.ts';
import { shortcutTests } from './pattern-shortcuts.ts';

const ENGINE = 'PostgreSQL';
/** Longer SQL is likely to cost more to compute again than a shortcut saves. */
const LONGEST_REPEATED = 120;

const SYNTAX: PatternSyntax = {
  // `^` and `$` match at each `\n`, and classes match it like any other character.
  prelude: '(?w)',
  anchors: { textStart: '\\A', textEnd: '\\Z', lineStart: '^', lineEnd: '$', wordEdge: '\\y', notWordEdge: '\\Y' },
  mostRepeats: 255,
  codePoint: (point) =>
    point > 0xffff ? `\\U${point.toString(16).padStart(8, '0')}` : `\\u${point.toString(16).padStart(4, '0')}`,
};

/** Under this collation words are ASCII, as in RE2. A non-deterministic one would refuse patterns altogether. */
const plain = (text: string): string => `cast(${text} as text) collate "C"`;
const patternSql = (pattern: Pattern): string => quoteText(printPattern(pattern, SYNTAX));

/** PostgreSQL finds the longest match, where RE2 finds the first in the order written. */
function findingSql(source: string, group?: number): string {
  const pattern = forFinding(ENGINE, source, group);
  if (nodesOf(pattern).some((node) => isLoop(node) && hasCapture(node))) {
    throw refusal(ENGINE, source, `group ${group} is repeated. Write the turn that you want apart, as in (?:a,)*(a,)`);
  }
  if (!firstIsLongest(pattern)) {
    throw refusal(
      ENGINE,
      source,
      'it takes the longest match, which may not be the first. Put longer alternatives first, as in ab|a, ' +
        'and say where each repeat stops, as in <([^>]*)> for <(.*?)>',
    );
  }
  return patternSql(greedy(pattern));
}

export const POSTGRES_PATTERNS: PatternSql = {
  matches(text, source) {
    const pattern = forTesting(source);
    const tests = shortcutTests(plain(text), pattern);
    if (tests && (tests.length === 1 || text.length <= LONGEST_REPEATED)) return `(${tests.join(' and ')})`;
    return `(${plain(text)} ~ ${patternSql(pattern)})`;
  },
  extract: (text, source, group) => `nullif(substring(${plain(text)}, ${findingSql(source, group)}), '')`,
  replace: (text, source, replacement) =>
    `regexp_replace(${plain(text)}, ${findingSql(source)}, ${quoteText(replacement.replaceAll('\\', '\\\\'))}, 'g')`,
};
