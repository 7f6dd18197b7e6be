import { soleMember } from '../../expression/patterns/characters.ts';
import type { PatternSql } from '../../expression/patterns/pattern-sql.ts';
import { LOOK_AROUND_ANCHORS, type PatternSyntax, printPattern } from '../../expression/patterns/print.ts';
import { forFinding, forTesting, refusal, spanningText } from '../../expression/patterns/purposes.ts';
import type { Pattern } from '../../expression/patterns/tree.ts';
import { quoteText } from './quoting.ts';

interface Library {
  readonly engine: string;
  readonly syntax: PatternSyntax;
  /** What stands for the capture in a replacement. */
  readonly capture: string;
  readonly specialInReplacement: RegExp;
  fits(pattern: Pattern): boolean;
}

function patternsOn({ engine, syntax, capture, specialInReplacement, fits }: Library): PatternSql {
  function patternSql(source: string, pattern: Pattern): string {
    if (fits(pattern)) return quoteText(printPattern(pattern, syntax));
    throw refusal(
      engine,
      source,
      'it is too large once compiled. Repeat a group with + or * in place of a count, name fewer Unicode classes, ' +
        'and test a long list of values with `in`',
    );
  }
  return {
    matches: (text, source) => `((${text}) regexp ${patternSql(source, forTesting(source))})`,
    extract(text, source, group) {
      const pattern = forFinding(engine, source, group);
      // regexp_substr takes no group.
      const found =
        group === 0
          ? `regexp_substr(${text}, ${patternSql(source, pattern)})`
          : `regexp_replace(${text}, ${patternSql(source, spanningText(pattern))}, ${quoteText(capture)})`;
      return `nullif(${found}, '')`;
    },
    replace(text, source, replacement) {
      const constant = quoteText(replacement.replace(specialInReplacement, '\\$&'));
      return `regexp_replace(${text}, ${patternSql(source, forFinding(engine, source))}, ${constant})`;
    },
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

const PCRE2_MOST_BYTES = 65_000;

/** No less than what PCRE2 compiles a pattern to. It copies a group for each turn of a counted repeat. */
function pcre2Bytes(pattern: Pattern): number {
  switch (pattern.kind) {
    case 'character': {
      const bytes = (point: number): number => 1 + Buffer.byteLength(String.fromCodePoint(point));
      const sole = soleMember(pattern.among);
      if (sole !== undefined) return bytes(sole);
      return pattern.among.reduce((sum, [first, last]) => sum + bytes(first) + bytes(last) - 1, 48);
    }
    case 'anchor':
      return pattern.at === 'wordEdge' || pattern.at === 'notWordEdge' ? 200 : 50;
    case 'sequence':
      return pattern.items.reduce((sum, item) => sum + pcre2Bytes(item), 0);
    case 'choice':
      return pattern.items.reduce((sum, item) => sum + pcre2Bytes(item) + 3, 3);
    case 'capture':
      return pcre2Bytes(pattern.item) + 8;
    case 'repeat': {
      const turns = pattern.max === Infinity ? pattern.min + 1 : Math.max(1, pattern.max);
      return (pcre2Bytes(pattern.item) + 14) * (pattern.item.kind === 'character' ? 1 : turns);
    }
  }
}

export const MARIADB_PATTERNS = patternsOn({
  engine: 'MariaDB',
  syntax: PCRE2,
  capture: '\\1',
  specialInReplacement: /\\/g,
  fits: (pattern) => pcre2Bytes(pattern) <= PCRE2_MOST_BYTES,
});

export const MYSQL_PATTERNS = patternsOn({
  engine: 'MySQL',
  syntax: ICU,
  capture: '$1',
  specialInReplacement: /[\\$]/g,
  fits: () => true,
});
