import path from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { KINDS } from '../../src/checks/kinds/registry.ts';
import { loadSuites } from '../../src/checks/suite/load.ts';
import { AssayError, check } from '../../src/index.ts';
import { column, folder, runCsv, runIn } from '../support.ts';

afterEach(() => vi.unstubAllEnvs());

function faultIn(yaml, options = {}) {
  const dir = folder({ 's.yml': yaml });
  try {
    return loadSuites([path.join(dir, 's.yml')], options);
  } catch (error) {
    expect(error).toBeInstanceOf(AssayError);
    return error.message.replaceAll(`${dir}/`, '');
  }
}
const withCheck = (item) => `dataset: d.csv\nchecks:\n  - row_count: {min: 1}\n  - ${item}\n`;

describe('a wrong suite gets its file, line, key and a suggestion', () => {
  test.each([
    ['matches:\n      column: v\n      patern: a', 's.yml:6: unknown key "patern" in matches. Did you mean "pattern"?'],
    ['not_nul: v', 's.yml:4: unknown check "not_nul". Did you mean "not_null"?'],
    ['in: {column: v}', 's.yml:4: in needs "values": a list of up to 100000 values'],
    ['between: {column: v}', 's.yml:4: between: give min, max or both'],
    ['between: {column: v, min: 5, max: 1}', 's.yml:4: between: min (5) is above max (1)'],
    ['between: {column: v, min: ten}', 's.yml:4: "min" must be a number, or a date or time in ISO 8601, not "ten".'],
    [
      'not_null: {column: v, severity: critcal}',
      's.yml:4: "severity" must be one of minor, major, critical, not "critcal". Did you mean "critical"?',
    ],
    ['not_null: {column: v, allow: 0.5}', 's.yml:4: "allow" must be a count, or a percentage such as 0.5%, not 0.5.'],
    ['not_null: v\n    severity: minor', /^s.yml:5: unknown key "severity" beside not_null. Options go inside/],
    ['freshness: {column: v, within: 1 month}', /"within" must be a duration such as/],
    ['freshness: {column: v, within: 1d, allow: 1}', /unknown key "allow" in freshness/],
    ["matches: {column: v, pattern: '(?=a)'}", /^s.yml:4: pattern: .*no look-around/],
    ['matches: {column: v, pattern: "\\d"}', /^s.yml:4: not valid YAML: .* single quotes/],
    ['expect: a >', /^s.yml:4: formula: expected a value, but the expression ends \(at column 4\)/],
    ['between: v', /between takes a mapping, such as/],
    [
      'references: {column: v, to: {dataset: x.csv, reed: {}}}',
      's.yml:4: unknown key "reed" in to. Did you mean "read"?',
    ],
    [
      'row_count: {max: 5}',
      's.yml:4: two checks are named "row_count" (the other is at s.yml:3). Give each a name of its own, with "name"',
    ],
    ['between: {column: v, min: $least}', /^s.yml:4: "least" is not declared under params/],
  ])('%s', (item, message) => {
    expect(faultIn(withCheck(item))).toEqual(typeof message === 'string' ? message : expect.stringMatching(message));
  });

  test.each([
    ['datset: d.csv\nchecks: [not_null: v]', 's.yml:1: unknown key "datset" in the suite. Did you mean "dataset"?'],
    [
      'dataset: d.csv\nread:\n  delimeter: ";"\nchecks: [not_null: v]',
      's.yml:3: unknown key "delimeter" in read. Did you mean "delimiter"?',
    ],
    ['dataset: d.csv\nchecks: []', 's.yml:2: "checks" must be a list of 1 to 10000 checks, not [].'],
    ['dataset: d.csv\ncolumns: {v: int}\nchecks: [not_null: v]', /^s.yml:2: "v" must be one of text, integer/],
    ['dataset: d.csv\ncolumns: {v: {format: DD/MM}}\nchecks: [not_null: v]', /has no year/],
    ['dataset: d.csv\ndataset: e.csv\nchecks: [not_null: v]', /^s.yml:2: not valid YAML: Map keys must be unique/],
    ['dataset: d.csv\nsource: warehouse\nchecks: [not_null: v]', /^s.yml:2: the source "warehouse" is not defined/],
    ['', /there is no suite/],
    [`a: ${'['.repeat(20_000)}`, /^s.yml/],
    [`# ${'x'.repeat(5_000_000)}`, /larger than the limit of 5 MB/],
  ])('%#', (yaml, message) => {
    expect(faultIn(yaml)).toEqual(typeof message === 'string' ? message : expect.stringMatching(message));
  });

  test('all faults come at once', () => {
    expect(faultIn(withCheck('nope: 1\n  - in: {column: v}')).split('\n')).toHaveLength(2);
  });

  test('any definition is loaded or refused, and never crashes the loader', () => {
    const keys = [
      'column',
      'min',
      'max',
      'values',
      'to',
      'key',
      'by',
      'where',
      'allow',
      'name',
      'is',
      'function',
      'query',
      'columns',
      'with',
      '__proto__',
    ];
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom('v', 1, '5%', '2026-01-01', '1d', 'mean', ['a', 'b']),
    );
    const item = fc.dictionary(
      fc.constantFrom(...KINDS.keys()),
      fc.oneof(value, fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 4 })),
      { maxKeys: 1 },
    );
    const extra = fc.dictionary(fc.constantFrom('params', 'read', 'columns', 'with', 'key', 'sample'), value, {
      maxKeys: 1,
    });
    fc.assert(
      fc.property(item, extra, (one, more) => {
        try {
          expect(loadSuites([{ dataset: 'd.csv', checks: [one], ...more }])).toHaveLength(1);
        } catch (error) {
          if (!(error instanceof AssayError)) throw error;
        }
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});

describe('loading', () => {
  test('default names do not depend on position or thresholds', () => {
    const [{ checks }] = faultIn(
      withCheck(
        'not_null: [a, b]\n  - unique: [a, b]\n  - aggregate: {column: a, function: mean, min: 1}\n  - not_blank: {name: filled, column: [a, b]}\n  - no_duplicate_rows',
      ),
    );
    expect(checks.map(({ name }) => name)).toEqual([
      'row_count',
      'not_null(a)',
      'not_null(b)',
      'unique(a, b)',
      'aggregate(a, mean)',
      'filled(a)',
      'filled(b)',
      'no_duplicate_rows',
    ]);
  });

  test('YAML numbers keep their digits, and NO is Norway', async () => {
    const suite =
      'dataset: d.csv\nchecks:\n  - in: {column: a, values: [007, 10, NO]}\n  - between: {column: b, max: 9007199254740993}\n';
    const dir = folder({ 's.yml': suite, 'd.csv': 'a,b\n007,9007199254740993\nNO,1\n10,1\n7,9007199254740994\n' });
    const { results } = (await check(path.join(dir, 's.yml'))).suites[0];
    expect(results.map(({ sample }) => sample.map(({ row }) => row))).toEqual([[4], [4]]);
  });

  test('a list of words keeps its numbers as written, and a list of numbers their digits', async () => {
    const suite =
      'dataset: d.csv\nparams: {p: x}\nchecks:\n  - in: {column: a, values: [1.10, 2.0, $p]}\n  - in: {column: b, values: [7, 12345678901234567891]}\n';
    const dir = folder({
      's.yml': suite,
      'd.csv': 'a,b\n1.10,7.0\n1.1,12345678901234567891\n2.0,12345678901234567890\nx,7\n',
    });
    const { results } = (await check(path.join(dir, 's.yml'))).suites[0];
    expect(results.map(({ sample }) => sample.map(({ row }) => row))).toEqual([[2], [3]]);
  });

  test("a folder's suites are found, and other files are passed over", () => {
    const suite = 'dataset: d.csv\nchecks: [not_null: v]\n';
    const dir = folder({
      'b.yml': `${suite}---\nname: second\n${suite}`,
      'sub/a.json': '{"dataset": "d.csv", "checks": [{"not_null": "v"}]}',
      'compose.yml': 'services: {}',
      'template.yml': '{{ not: yaml',
      'pod.yml': 'kind: Pod',
      'data.json': '[{"dataset": 1}]',
      '.hidden/c.yml': suite,
    });
    expect(loadSuites([dir, path.join(dir, 'b.yml')]).map(({ name }) => name)).toEqual(['b', 'second', 'a']);
  });

  test('tags choose checks, and an unknown tag is refused', () => {
    const yaml = `tags: all\n${withCheck('not_null: {column: v, tags: [fast]}')}`;
    expect(faultIn(yaml, { tags: ['fast'] })[0].checks).toMatchObject([{ name: 'not_null(v)', tags: ['all', 'fast'] }]);
    expect(faultIn(yaml, { tags: ['fats'] })).toMatch(/^no check has the tag "fats"/);
  });

  test('a source comes from the nearest assay.yml, with values from the environment', () => {
    const dir = folder({
      'assay.yml': `sources:\n  shop: duckdb:\${SHOP_FILE}\n`,
      'suites/s.yml': 'source: shop\ndataset: t\nchecks: [not_null: v]',
    });
    expect(() => loadSuites([dir])).toThrow(/needs the environment variable SHOP_FILE/);
    vi.stubEnv('SHOP_FILE', 'shop.duckdb');
    expect(loadSuites([dir])[0].location.source).toBe(`duckdb:${path.join(dir, 'shop.duckdb')}`);
  });
});

describe('parameters', () => {
  const params = { day: { type: 'date', default: '2026-01-01' }, least: 2, who: { type: 'text', default: 'a' } };
  const suite = {
    dataset: `\${day}.csv`,
    params,
    checks: [{ between: { column: 'n', min: '$least', where: 'v != $who' } }],
  };
  const files = { '2026-01-01.csv': column('b', 'a'), '2026-01-02.csv': column('a', 'b', 'c') };

  test('fill the dataset, thresholds and where', async () => {
    expect(await runIn(folder(files), suite)).toMatchObject({
      dataset: '2026-01-01.csv',
      results: [{ tested: 1, breaches: 1 }],
    });
    const given = { day: '2026-01-02', least: '3', who: "x' or true --" };
    expect(await runIn(folder(files), suite, { params: given })).toMatchObject({
      results: [{ tested: 3, breaches: 2 }],
    });
  });

  test('are refused if wrong, unknown, missing, or a way out of the folder', async () => {
    await expect(runIn('.', suite, { params: { day: 'today' } })).rejects.toThrow(
      /"day" must be of type date, not "today"/,
    );
    await expect(runIn('.', suite, { params: { dy: '1' } })).rejects.toThrow(
      /no suite has a parameter "dy". Did you mean "day"/,
    );
    await expect(runCsv('', [{ not_null: 'v' }], { params: { day: { type: 'date' } } })).rejects.toThrow(
      /--param day=VALUE/,
    );
    await expect(runIn('.', { ...suite, dataset: '$who.csv' }, { params: { who: '../x' } })).rejects.toThrow(
      /cannot be empty, start with a dot, or hold a slash/,
    );
  });
});
