import fc from 'fast-check';
import { RE2JS } from 're2js';
import { describe, expect, test } from 'vitest';
import { AssayError } from '../../src/expression/errors.ts';
import { charactersMatching, complementOf } from '../../src/expression/patterns/characters.ts';
import { firstIsLongest } from '../../src/expression/patterns/longest-match.ts';
import { parsePattern } from '../../src/expression/patterns/parse.ts';
import { type PatternSyntax, printPattern } from '../../src/expression/patterns/print.ts';
import { forTesting } from '../../src/expression/patterns/purposes.ts';
import { canBeEmpty, isLoop, nodesOf, type Pattern } from '../../src/expression/patterns/tree.ts';
import { MARIADB_PATTERNS, MYSQL_PATTERNS } from '../../src/sources/mysql/patterns.ts';
import { POSTGRES_PATTERNS } from '../../src/sources/postgres/patterns.ts';
import { TRINO_PATTERNS } from '../../src/sources/trino/patterns.ts';
import { EVERYDAY, extracted, GENERATED, groupsOf, numRuns, seed, TRAPS } from './pattern-cases.ts';

const ENGINES = {
  PostgreSQL: POSTGRES_PATTERNS,
  MariaDB: MARIADB_PATTERNS,
  MySQL: MYSQL_PATTERNS,
  Trino: TRINO_PATTERNS,
};

/** Printed back as RE2, a translation can be checked with no server. The low limit makes repeats split. */
const RE2: PatternSyntax = {
  prelude: '(?m)',
  anchors: { textStart: '\\A', textEnd: '\\z', lineStart: '^', lineEnd: '$', wordEdge: '\\b', notWordEdge: '\\B' },
  mostRepeats: 2,
  codePoint: (point) => `\\x{${point.toString(16)}}`,
};

const hasEmptyLoop = (tree: Pattern): boolean => nodesOf(tree).some((node) => isLoop(node) && canBeEmpty(node.item));

function expectSameMeaning(source: string, texts: string[]): void {
  const original = RE2JS.compile(source);
  const found = (pattern: RE2JS): boolean[] => texts.map((text) => pattern.matcher(text).find());
  expect(found(RE2JS.compile(printPattern(forTesting(source), RE2))), source).toEqual(found(original));
  if (hasEmptyLoop(parsePattern(source))) return;
  for (const group of groupsOf(original)) {
    const printed = RE2JS.compile(printPattern(parsePattern(source, group), { ...RE2, mostRepeats: Infinity }));
    expect(
      texts.map((text) => extracted(printed, text, Math.min(group, 1))),
      `group ${group} of ${source}`,
    ).toEqual(texts.map((text) => extracted(original, text, group)));
  }
}

describe('a pattern keeps its meaning', { timeout: 60_000 + numRuns * 20 }, () => {
  test.each(Object.entries(TRAPS))('%s', (_, [sources, texts]) => {
    for (const source of sources) expectSameMeaning(source, texts);
  });

  test.each(Object.entries(GENERATED))('generated: %s', (_, [sources, texts]) => {
    fc.assert(fc.property(sources, fc.array(texts, { minLength: 20 }), expectSameMeaning), { seed, numRuns });
  });
});

describe('sets of characters', () => {
  test('are read from re2js', () => {
    expect(charactersMatching('(?i:k)').map(([point]) => String.fromCodePoint(point))).toEqual(['K', 'k', '\u212a']);
    expect(charactersMatching('(?i:a)').flat()).toEqual([0x41, 0x41, 0x61, 0x61]);
    expect(charactersMatching('.').flat()).toEqual([0, 9, 11, 0x10ffff]);
    expect(charactersMatching('[^\\s\\S]')).toEqual([]);
  });

  test('pass over the surrogates', () => {
    expect(charactersMatching('[\\x{D7FF}\\x{E000}]')).toEqual([[0xd7ff, 0xe000]]);
    expect(complementOf([[0, 0xd7ff]])).toEqual([[0xe000, 0x10ffff]]);
  });
});

test('a first match that is proved to be the longest is', { timeout: 60_000 + numRuns * 20 }, () => {
  const [sources, texts] = GENERATED.structure;
  const property = fc.property(sources, fc.array(texts, { minLength: 40 }), (source, samples) => {
    const tree = parsePattern(source);
    fc.pre(!hasEmptyLoop(tree) && firstIsLongest(tree));
    const [first, longest] = [0, RE2JS.LONGEST_MATCH].map((flags) => RE2JS.compile(source, flags));
    for (const text of samples) expect(extracted(first, text, 0)).toBe(extracted(longest, text, 0));
  });
  fc.assert(property, { seed, numRuns });
});

describe.each(Object.entries(ENGINES))('%s', (engine, patterns) => {
  test.each(EVERYDAY)('extracts every group of %s, and names the text once', (source) => {
    for (const group of groupsOf(RE2JS.compile(source))) {
      expect(patterns.extract('subject', source, group).split('subject')).toHaveLength(2);
    }
  });

  test("replaces Assay's own patterns", () => {
    for (const source of [
      '[^\\x00-\\x7f\\P{L}]|[^\\x00-\\x7f\\P{N}]|\\p{M}',
      '[ \t\u2028]+',
      '[\\p{L}\\p{M}\\p{N}Ⓐ-ⓩ]+',
    ]) {
      expect(() => patterns.replace('t', source, ' ')).not.toThrow();
    }
  });

  test('refuses to extract with a loop that may stand still', () => {
    const extract = (): string => patterns.extract('t', '(a*)*', 1);
    expect(extract).toThrow(AssayError);
    expect(extract).toThrow(new RegExp(`^${engine} cannot run .* at least one character`));
  });
});

test('MariaDB refuses a pattern that is too large for it', () => {
  expect(() => MARIADB_PATTERNS.matches('t', '^\\pL+(?: \\pL+){0,20}$')).toThrow(/too large.* \+ or \*/);
});

describe('PostgreSQL', () => {
  test.each([
    ['a|ab', 0, /longer alternatives first/],
    ['<(.+?)>', 1, /where each repeat stops/],
    ['a?(?:ab)?', 0, /longest match/],
    ['^(a|ab)(b?)$', 1, /longest match/],
    ['(\\w)+', 1, /group 1 is repeated/],
    ['[ab]*a[ab]{40}', 0, /longest match/],
  ])('refuses to extract from %s', (source, group, advice) => {
    expect(() => POSTGRES_PATTERNS.extract('t', source, group)).toThrow(advice);
  });

  test.each(['^[^@ ]+@[^@ ]+\\.[^@ ]+$', '^SKU-[0-9]{5}$', '\\.com$', '(?s)^a.*b.$', '.*urgent.*'])(
    'tests %s without a pattern',
    (source) => expect(POSTGRES_PATTERNS.matches('t', source)).not.toContain(' ~ '),
  );

  test('computes a long operand once', () => {
    const operand = `concat(${'t, '.repeat(50)}t)`;
    expect(POSTGRES_PATTERNS.matches(operand, '^SKU-[0-9]{5}$').split(operand)).toHaveLength(2);
  });
});
