import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { named } from './kind-cases.ts';
import { found, type Stage } from './stage.ts';

const numbered = (values: readonly unknown[]) => values.map((value, i) => [i + 1, ...[value].flat()]);
const valuesOf = ({ results }) => results.map(({ error, value }) => error ?? value);

/** Where engines are known to give different answers. */
export function traps(stage: Stage): void {
  test('text compares exactly under a collation that is blind to case, accents and padding', async () => {
    await stage.create('words', { id: 'integer', v: 'loose' }, numbered(['a', 'A', 'a ', 'á', 'B', 'a', '', ' ']));
    await stage.create('known_words', { v: 'loose' }, [['a'], ['b'], ['']]);
    const suite = await stage.check(
      'words',
      named([
        { in: { column: 'v', values: ['a', ''] } },
        { unique: 'v' },
        { references: { column: 'v', to: 'known_words' } },
        { expect: "v < 'a'" },
        { matches: { column: 'v', pattern: '^a$' } },
        { length: { column: 'v', max: 1 } },
        { not_blank: 'v' },
        { not_null: { column: 'id', where: "v = 'A'" } },
        { aggregate: { column: 'v', function: 'distinct', min: 0 } },
        { row_count: { max: 1, by: 'v' } },
      ]),
    );
    expect(found(suite).slice(0, 7)).toEqual([
      [2, 3, 4, 5, 8],
      [1, 6],
      [2, 3, 4, 5, 8],
      [1, 3, 4, 6],
      [2, 3, 4, 5, 7, 8],
      [3],
      [7, 8],
    ]);
    expect(suite.results[2].sample.find(({ values }) => values.v === 'B').suggestion).toBe('b');
    expect(suite.results.slice(7)).toMatchObject([
      { tested: 1 },
      { value: 7 },
      { groupCount: 7, groups: [{ group: { v: 'a' } }] },
    ]);
  });

  test('long texts that differ only at their ends are different', async () => {
    const long = (end: string): string => `${'x'.repeat(70_000)}${end}`;
    const rows = [
      [long('a'), 1],
      [long('b'), 1],
      [long('a'), 2],
      [long('c'), 3],
      [long('b'), 1],
      [long('a'), 1],
    ];
    await stage.create('essays', { id: 'integer', v: 'long', mark: 'integer' }, numbered(rows));
    await stage.create('known_essays', { v: 'long' }, [[long('a')], [long('c')]]);
    const suite = await stage.check(
      'essays',
      named([
        { unique: 'v' },
        { references: { column: 'v', to: 'known_essays' } },
        { consistent: { column: 'mark', per: 'v' } },
        { aggregate: { column: 'v', function: 'distinct', min: 0 } },
        { row_count: { min: 0, by: 'v' } },
      ]),
    );
    expect(found(suite).slice(0, 3)).toEqual([[1, 2, 3, 5, 6], [2, 5], [3]]);
    expect(suite.results.slice(3)).toMatchObject([{ value: 3 }, { groupCount: 3 }]);
  });

  test('times are in UTC, whatever the zone of the server', async () => {
    const times = ['2026-02-28 23:59:59.999999', '2026-03-01 00:00:00', '2026-03-01 11:00:00.5'];
    const rows = times.map((time) => [time, time, time.slice(0, 10)]);
    await stage.create('moments', { id: 'integer', zoned: 'zoned', plain: 'timestamp', day: 'date' }, numbered(rows));
    const suite = await stage.check(
      'moments',
      named([
        { between: { column: 'zoned', min: '2026-03-01' } },
        { expect: 'zoned = plain and date(zoned) = day' },
        { expect: 'hour(zoned) < 12 and zoned > day' },
        { freshness: { column: 'zoned', within: '1h' } },
        { aggregate: { column: 'day', function: 'min', min: '2026-01-01' } },
      ]),
    );
    expect(found(suite).slice(0, 3)).toEqual([[1], [], [1, 2]]);
    expect(valuesOf(suite).slice(3)).toEqual([3599.5, '2026-02-28T00:00:00Z']);
    const printed = '2026-02-28T23:59:59.999999Z';
    expect(suite.results[0].sample[0].values).toEqual({ id: 1, zoned: printed, plain: printed, day: '2026-02-28' });
  });

  test('integers past 2^53 and decimals of 38 digits are exact', async () => {
    const wide = (end: number): string => `1234567890123456789012345678.012345678${end}`;
    const rows = [
      ['9007199254740992', wide(1)],
      ['9007199254740993', wide(2)],
      ['9223372036854775807', wide(2)],
      ['9223372036854775807', '-0.0000000001'],
      ['-9223372036854775808', null],
    ];
    await stage.create('figures', { id: 'integer', big: 'bigint', wide: 'decimal(38,10)' }, numbered(rows));
    const suite = await stage.check(
      'figures',
      named([
        { between: { column: 'big', max: '9007199254740992' } },
        { unique: 'big' },
        { unique: 'wide' },
        { between: { column: 'wide', min: 0, max: wide(1) } },
        { aggregate: { column: 'big', function: 'sum', min: 0 } },
        { aggregate: { column: 'big', function: 'median', min: 0, where: 'id < 3' } },
        { aggregate: { column: 'wide', function: 'sum', min: 0 } },
        { aggregate: { column: 'wide', function: 'max', min: 0 } },
      ]),
    );
    expect(found(suite).slice(0, 4)).toEqual([
      [2, 3, 4],
      [3, 4],
      [2, 3],
      [2, 3, 4],
    ]);
    expect(valuesOf(suite).slice(4)).toEqual([
      '9241386435364257791',
      '9007199254740992.5',
      '3703703670370370367037037034.0370370344',
      wide(2),
    ]);
    expect(suite.results[0].sample[0].values).toEqual({ id: 2, big: '9007199254740993', wide: wide(2) });
  });

  test('NaN is missing and infinity is a number, on the engines that can store them', async () => {
    const creating = stage.create(
      'floats',
      { id: 'integer', v: 'double' },
      numbered(['NaN', 'Infinity', '-Infinity', 1, 'NaN', null, 2]),
    );
    if (stage.isMySql) return expect(creating).rejects.toThrow(/Incorrect double|truncated/);
    await creating;
    const suite = await stage.check(
      'floats',
      named([
        { not_null: 'v' },
        { between: { column: 'v', max: 5 } },
        { unique: 'v' },
        { outliers: 'v' },
        { type: { column: 'v', is: 'integer' } },
        { aggregate: { column: 'v', function: 'max', min: 0 } },
        { aggregate: { column: 'v', function: 'sum', min: 0 } },
        { aggregate: { column: 'v', function: 'stddev', min: 0 } },
        { aggregate: { column: 'v', function: 'median', min: 0 } },
      ]),
    );
    expect(found(suite).slice(0, 5)).toEqual([[1, 5, 6], [2], [], [2, 3], [2, 3]]);
    expect(valuesOf(suite).slice(5)).toEqual(['Infinity', null, null, 1.5]);
    expect(suite.results[0].sample.map(({ values }) => values.v)).toEqual(['NaN', 'NaN', null]);
  });

  test('a sum of floats that overflows is infinite, or an error', async () => {
    await stage.create('vast', { v: 'double' }, [['1e308'], ['1e308']]);
    const suite = await stage.check('vast', [{ aggregate: { column: 'v', function: 'sum', max: 1 } }]);
    const isInfinite = stage.engine === 'duckdb' || stage.engine === 'trino';
    expect(valuesOf(suite)).toEqual([isInfinite ? 'Infinity' : expect.stringContaining('out of range')]);
  });

  test('patterns are RE2, and a backslash or a quote is only itself', async () => {
    const texts = ['12\n', '12', '١٢', 'a\\b', "a\\' or '1'='1", '50%', 'Straße'];
    await stage.create('strings', { id: 'integer', v: 'text' }, numbered(texts));
    const suite = await stage.check(
      'strings',
      named([
        { not_matches: { column: 'v', pattern: '^\\d+$' } },
        { not_matches: { column: 'v', pattern: '\\\\b' } },
        { not_matches: { column: 'v', pattern: '(?i)STRASSE|\\bA\\b' } },
        { not_in: { column: 'v', values: ['a\\b', '5_%', texts[4]] } },
        { expect: 'v != $text' },
        { sql: 'select id from dataset where v = $text' },
      ]),
      { params: { text: texts[4] } },
    );
    expect(found(suite)).toEqual([[2], [4], [4, 5], [4, 5], [5], [5]]);
  });

  test('names may be reserved words, hold quotes and dots, and be 63 characters long', async () => {
    const long = (end: string): string => `${'n'.repeat(62)}${end}`;
    const names = [
      'order',
      'a.b',
      'say "hi"',
      "it's",
      'back`tick\\',
      'größe $1 ?',
      long('a'),
      long('b'),
      'c0',
      'pos',
      'focus',
    ];
    const columns = Object.fromEntries(['id', ...names].map((name) => [name, 'integer']));
    const rows = names.map((_, missing) => names.map((__, i) => (i === missing ? null : 1)));
    for (const table of ['select', 'a.b "c"', long('t')]) {
      await stage.create(table, columns, numbered(rows));
      const suite = await stage.check(table, [
        { not_null: names },
        { unique: { column: ['id', long('a')], by: 'order' } },
        { references: { column: 'a.b', to: table, key: 'say "hi"' } },
        { sql: `select id from dataset where ${stage.quoteName(long('b'))} is null` },
      ]);
      expect(found(suite)).toEqual([...names.map((_, i) => [i + 1]), [], [], [8]]);
      expect(suite.columns).toEqual(['id', ...names]);
    }
  });

  test('an infinite time is later than any other, and has no age, on the engines that can store one', async () => {
    const creating = stage.create(
      'terms',
      { id: 'integer', ends: 'timestamp' },
      numbered(['infinity', '2026-01-01 00:00:00']),
    );
    if (stage.isMySql || stage.engine === 'trino') return expect(creating).rejects.toThrow(/infinity/);
    await creating;
    writeFileSync(path.join(stage.folder, 'terms.csv'), 'id,ends\n1,\n2,2026-01-01\n');
    const suite = await stage.check('terms', [
      { between: { column: 'ends', max: '2100-01-01' } },
      { reconcile: { to: 'terms.csv', key: 'id' } },
      { freshness: { column: 'ends', within: '1d' } },
    ]);
    expect(found(suite)).toEqual([[1], [1], []]);
    expect(suite.results[2]).toMatchObject({ status: 'fail', message: 'the newest is infinity' });
  });

  test('rows of many columns are alike only if every one is', async () => {
    const columns = Object.fromEntries(
      Array.from({ length: 18 }, (_, i) => [`k${i}`, ['text', 'double', 'zoned'][i % 3]]),
    );
    const row = (first, last) => [first, ...Array(14).fill(null), last, 0.5, '2026-03-01 00:00:00'];
    await stage.create(
      'broad',
      { id: 'integer', ...columns },
      numbered([row('a', null), row(null, 'a'), row('a', ''), row('a', null)]),
    );
    expect(found(await stage.check('broad', [{ no_duplicate_rows: { ignore: 'id' } }]))).toEqual([[1, 4]]);
  });

  test('truth values are true and false', async () => {
    await stage.create(
      'flags',
      { id: 'integer', v: 'boolean', team: 'integer' },
      numbered([
        [true, 1],
        [false, 1],
        [null, 1],
        [true, 1],
      ]),
    );
    const suite = await stage.check('flags', [
      { expect: 'v' },
      { in: { column: 'v', values: [false] } },
      { unique: 'v' },
      { consistent: { column: 'v', per: 'team' } },
      { row_count: { max: 1, by: 'v' } },
    ]);
    expect(found(suite)).toEqual([[2], [1, 4], [1, 4], [2], []]);
    expect(suite.results[3].sample).toMatchObject([{ values: { v: false }, suggestion: true }]);
    expect(suite.results[4].groups).toMatchObject([{ group: { v: true } }]);
  });
}
