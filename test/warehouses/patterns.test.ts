import fc from 'fast-check';
import { RE2JS } from 're2js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { AssayError } from '../../src/expression/errors.ts';
import { parsePattern } from '../../src/expression/patterns/parse.ts';
import type { PatternSql } from '../../src/expression/patterns/pattern-sql.ts';
import { canBeEmpty } from '../../src/expression/patterns/tree.ts';
import { quoteText } from '../../src/expression/sql-text.ts';
import { MARIADB_PATTERNS, MYSQL_PATTERNS } from '../../src/sources/mysql/patterns.ts';
import { quoteText as quoteMysqlText } from '../../src/sources/mysql/quoting.ts';
import { POSTGRES_PATTERNS } from '../../src/sources/postgres/patterns.ts';
import { TRINO_PATTERNS } from '../../src/sources/trino/patterns.ts';
import { EVERYDAY, extracted, GENERATED, groupsOf, numRuns, seed, TRAPS } from '../expression/pattern-cases.ts';
import { type Scratch, scratchSchema } from './administer.ts';
import type { Server } from './services.ts';

interface Engine {
  readonly patterns: PatternSql;
  readonly setUp: string[];
  readonly holdsNul: boolean;
  textSql(text: string | null): string;
}

function mysqlFamily(patterns: PatternSql, collation: string): Engine {
  return {
    patterns,
    setUp: [`set names utf8mb4 collate ${collation}`, "set sql_mode = ''"],
    holdsNul: true,
    textSql: (text) => (text === null ? 'null' : quoteMysqlText(text)),
  };
}

const mariadb = mysqlFamily(MARIADB_PATTERNS, 'utf8mb4_nopad_bin');

/** Each is set up as awkwardly as a user's server may be. */
const ENGINES: Record<Server, Engine> = {
  postgres: {
    patterns: POSTGRES_PATTERNS,
    setUp: ["create collation blind (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"],
    holdsNul: false,
    textSql: (text) => `${text === null ? 'null' : quoteText(text)} collate blind`,
  },
  mariadb: { ...mariadb, setUp: [...mariadb.setUp, "set default_regex_flags = 'DOTALL,EXTENDED,MULTILINE,UNGREEDY'"] },
  mysql: mysqlFamily(MYSQL_PATTERNS, 'utf8mb4_0900_bin'),
  trino: {
    patterns: TRINO_PATTERNS,
    setUp: [],
    holdsNul: true,
    textSql: (text) => `cast(${text === null ? 'null' : quoteText(text)} as varchar)`,
  },
};

interface Question {
  readonly label: string;
  readonly sql: string;
  answer(text: string): string | null;
}

const REPLACEMENT = "<$1\\1\\&'>";
const QUESTIONS_PER_QUERY = 100;

/** Every operation on a pattern. An engine may refuse to find a match, but never to say whether there is one. */
function questionsOn(patterns: PatternSql, source: string): Question[] {
  const pattern = RE2JS.compile(source);
  const unlessRefused = (label: string, sql: () => string, answer: Question['answer']): Question[] => {
    try {
      return [{ label: `${label} ${source}`, sql: sql(), answer }];
    } catch (error) {
      if (error instanceof AssayError) return [];
      throw error;
    }
  };
  const matches: Question = {
    label: `matches ${source}`,
    sql: `case ${patterns.matches('t', source)} when true then 'true' when false then 'false' end`,
    answer: (text) => String(pattern.matcher(text).find()),
  };
  const extracts = groupsOf(pattern).flatMap((group) =>
    unlessRefused(
      `extract ${group}`,
      () => patterns.extract('t', source, group),
      (text) => extracted(pattern, text, group),
    ),
  );
  if (canBeEmpty(parsePattern(source))) return [matches, ...extracts];
  const replaces = unlessRefused(
    'replace',
    () => patterns.replace('t', source, REPLACEMENT),
    (text) => pattern.matcher(text).replaceAll(() => REPLACEMENT),
  );
  return [matches, ...extracts, ...replaces];
}

describe.each(Object.entries(ENGINES))('%s', (server, { patterns, setUp, holdsNul, textSql }) => {
  let database: Scratch;
  beforeAll(async () => {
    database = await scratchSchema(server as Server);
    for (const statement of setUp) await database.run(statement);
  });
  afterAll(() => database.close());

  /** The first text on which each answer is not RE2's. */
  async function wrongAnswers(questions: Question[], texts: (string | null)[]): Promise<string[]> {
    const rows = texts.map((text, index) => `select ${index} as n, ${textSql(text)} as t`).join(' union all ');
    const answers = await database.run(`select ${questions.map(({ sql }) => sql)} from (${rows}) as texts order by n`);
    return questions.flatMap(({ label, answer }, column) =>
      texts
        .map((text, row) => ({ text, expected: text === null ? null : answer(text), actual: answers[row][column] }))
        .filter(({ expected, actual }) => expected !== actual)
        .slice(0, 1)
        .map((wrong) => `${label} ${JSON.stringify(wrong)}`),
    );
  }

  async function expectAgreement(sources: string[], textsFor: (batch: number) => string[]): Promise<void> {
    const questions = sources.flatMap((source) => questionsOn(patterns, source));
    const wrong = [];
    for (let from = 0; from < questions.length; from += QUESTIONS_PER_QUERY) {
      wrong.push(...(await wrongAnswers(questions.slice(from, from + QUESTIONS_PER_QUERY), [null, ...textsFor(from)])));
    }
    expect(wrong.sort((a, b) => a.length - b.length).slice(0, 10)).toEqual([]);
  }

  test.each(Object.entries(TRAPS))('%s', (_, [sources, texts]) => expectAgreement(sources, () => texts));

  test('NUL', () =>
    expectAgreement(['\\x00', 'a\\0?b', '^[^\\x00]+$', 'a(.)b', '^a$'], () =>
      holdsNul ? ['a\0b', 'a\0', 'ab'] : ['ab'],
    ));

  test('the largest patterns that are accepted', () => {
    const isAccepted = (source: string): boolean => {
      try {
        return Boolean(patterns.matches('t', source));
      } catch {
        return false;
      }
    };
    const largest = ['\\pL+ ', '\\PL\\pN', '\\b\\w+\\b ', '(?i:strasse)', '[ab]c|d+é|😀{2,3}e'].map((part) =>
      Array.from({ length: 250 }, (_, turns) => `^(?:${part}){0,${turns}}$`).findLast(isAccepted),
    );
    return expectAgreement(largest, () => ['é a ', 'Strasse', 'acdé']);
  });

  test('everyday patterns', () =>
    expectAgreement(EVERYDAY, () => [
      ...['call 07700900123 now', 'ann@b@example.com', 'AB-12', 'a-b-c', '3.14.15', 'GB29', 'us-7', 'Zoë Ω'],
      ...['https://example.com/a', '31/12/2026 9:30', '1/1/2026', '2026-01-02T03:04:05.678+05:45', '2026-1-2'],
    ]));

  test("Assay's own classes, over every plane", () => {
    const points = Array.from({ length: 0x110000 / 17 }, (_, index) => 1 + index * 17);
    const characters = points.map((point) => String.fromCodePoint(point)).filter((text) => !/\p{Cs}/u.test(text));
    const texts = Array.from({ length: 64 }, (_, part) => characters.slice(part * 1024, (part + 1) * 1024).join(''));
    const sources = [
      '[^\\x00-\\x7f\\P{L}]|[^\\x00-\\x7f\\P{N}]|\\p{M}',
      '[^\\p{Z}\\p{Cc}<>"]',
      '[\\p{L}\\p{M}\\p{N}Ⓐ-ⓩ]+',
    ];
    return expectAgreement(sources, () => texts);
  });

  test.each(Object.entries(GENERATED))(
    'generated patterns: %s',
    { timeout: 120_000 + numRuns * 200 },
    (_, [sources, texts]) =>
      expectAgreement(fc.sample(sources, { seed, numRuns }), (batch) =>
        fc.sample(texts, { seed: seed + batch, numRuns: 40 }),
      ),
  );
});
