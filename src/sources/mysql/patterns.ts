import type { PatternSql } from '../../expression/patterns/pattern-sql.ts';
import { LOOK_AROUND_ANCHORS, type PatternSyntax, printPattern } from '../../expression/patterns/print.ts';
import { forFinding, forTesting, spanningText } from '../../expression/patterns/purposes.ts';
import type { Pattern } from '../../expression/patterns/tree.ts';
import { quoteText } from './quoting.ts';

interface Library {
  readonly engine: string;
  readonly syntax: PatternSyntax;
  /** What stands for the capture in a replacement. */
  readonly capture: string;
  readonly specialInReplacement: RegExp;
}

function patternsOn({ engine, syntax, capture, specialInReplacement }: Library): PatternSql {
  const patternSql = (pattern: Pattern): string => quoteText(printPattern(pattern, syntax));
  const replaceSql = (text: string, pattern: Pattern, replacement: string): string =>
    `regexp_replace(${text}, ${patternSql(pattern)}, ${quoteText(replacement)})`;
  return {
    matches: (text, source) => `((${text}) regexp ${patternSql(forTesting(source))})`,
    extract(text, source, group) {
      const pattern = forFinding(engine, source, group);
      // regexp_substr takes no group.
      const found =
        group === 0
          ? `regexp_substr(${text}, ${patternSql(pattern)})`
          : replaceSql(text, spanningText(pattern), capture);
      return `nullif(${found}, '')`;
    },
    replace: (text, source, replacement) =>
      replaceSql(text, forFinding(engine, source), replacement.replace(specialInReplacement, '\\$&')),
  };
}

const ICU: PatternSyntax = {
  prelude: '',
  anchors: LOOK_AROUND_ANCHORS,
  mostRepeats: Infinity,
  codePoint: (point) => `\\x{${point.toString(16)}}`,
};

/** The prelude undoes a server's `default_regex_flags`. */
const PCRE2: PatternSyntax = { ...ICU, prelude: '(?-xU)' };

export const MARIADB_PATTERNS = patternsOn({
  engine: 'MariaDB',
  syntax: PCRE2,
  capture: '\\1',
  specialInReplacement: /\\/g,
});

export const MYSQL_PATTERNS = patternsOn({
  engine: 'MySQL',
  syntax: ICU,
  capture: '$1',
  specialInReplacement: /[\\$]/g,
});
