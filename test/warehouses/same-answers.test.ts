import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { named } from '../conformance/kind-cases.ts';
import { Stage } from '../conformance/stage.ts';
import { SERVERS, type Server } from './services.ts';

/** For a longer search: ASSAY_TEST_RUNS=200 ASSAY_TEST_SEED=2 npm run test:warehouses -- same-answers */
const numRuns = Number(process.env.ASSAY_TEST_RUNS ?? 6);
const seed = Number(process.env.ASSAY_TEST_SEED ?? 1);

const COLUMNS = {
  whole: 'bigint',
  exact: 'decimal(20,4)',
  float: 'double',
  word: 'loose',
  at: 'zoned',
  day: 'date',
  flag: 'boolean',
};
const VALUES = {
  whole: ['0', '1', '2', '64', '-1', '9007199254740993'],
  exact: ['0', '1', '1.5', '-0.0001', '99999999.9999'],
  // Their sums are exact in any order.
  float: ['0', '1', '0.5', '-2.25', '1024'],
  word: ['', 'a', 'A', 'a ', 'é', '😀'],
  at: ['1999-12-31 23:59:59.999999', '2026-03-01 00:00:00', '2026-03-01 09:30:00'],
  day: ['1900-01-01', '2026-03-01'],
  flag: [true, false],
};

const table = fc.array(fc.tuple(...Object.values(VALUES).map((values) => fc.constantFrom(null, ...values))), {
  maxLength: 14,
});
const column = fc.constantFrom(...Object.keys(COLUMNS));
const number = fc.constantFrom('whole', 'exact', 'float');
const columns = fc.uniqueArray(column, { minLength: 1, maxLength: 2 });
const condition = fc.constantFrom('flag', 'whole > 0', "word >= 'a'", 'at > day', 'exact * 2 <= float or word is null');
const constant = fc.constant;

const OPTIONS = {
  not_null: { column },
  expect: { formula: condition },
  unique: { column: columns },
  primary_key: { column: columns },
  no_duplicate_rows: { ignore: constant(['whole', 'exact', 'float', 'at']) },
  consistent: { column, per: columns },
  outliers: { column: number, method: fc.constantFrom('iqr', 'zscore'), factor: constant(0.7) },
  references: { column: columns, to: fc.constantFrom('OTHER', 'LOCAL') },
  reconcile: { to: fc.constantFrom('OTHER', 'LOCAL'), key: columns, tolerance: fc.constantFrom(0, 0.5, '50%') },
  sql: { query: constant('select whole, word from dataset where whole = (select min(whole) from dataset)') },
  health_sql: { query: constant('select count(whole) as n, count(whole) > 1 as health from dataset') },
  row_count: { max: constant(2) },
  freshness: { column: fc.constantFrom('at', 'day'), within: constant('6h') },
  aggregate: {
    column: number,
    function: fc.constantFrom('min', 'sum', 'mean', 'median', 'stddev', 'distinct'),
    max: constant(1),
  },
};

const checks = fc.tuple(
  ...Object.entries(OPTIONS).map(([kind, options]) =>
    fc
      .record({ ...options, where: condition, by: columns }, { requiredKeys: Object.keys(options) })
      .map((body) => ({ [kind]: { ...body } })),
  ),
);

const reference = new Stage('duckdb');
let tables = 0;

describe.each(Object.keys(SERVERS) as Server[])('%s', (server) => {
  const stage = new Stage(server);

  test('gives the results and exports that DuckDB gives, for any rows and checks', { timeout: numRuns * 90_000 }, () =>
    fc.assert(
      fc.asyncProperty(table, table, checks, async (ours, theirs, all) => {
        const [here, there] = [`t${tables++}`, `t${tables++}`];
        const located = JSON.stringify(named(all))
          .replaceAll('"OTHER"', JSON.stringify(there))
          .replaceAll('"LOCAL"', JSON.stringify({ source: reference.source, dataset: there }));
        const answers = [];
        for (const place of [reference, stage]) {
          await place.create(here, COLUMNS, ours);
          await place.create(there, COLUMNS, theirs);
          const breaches = path.join(place.folder, here);
          const { results, exports } = await place.check(here, JSON.parse(located), { sample: 100 }, { breaches });
          answers.push([
            ...results.map((result) => ({
              ...result,
              sample: result.sample.map((breach) => JSON.stringify(breach)).sort(),
            })),
            ...exports.map((file) => readFileSync(file, 'utf8').split('\n').sort()),
          ]);
        }
        const [expected, actual] = answers;
        expect(expected.flatMap(({ error }) => error ?? [])).toEqual([]);
        for (const [i, answer] of expected.entries()) expect(actual[i], JSON.stringify(all[i])).toEqual(answer);
        expect(actual.length).toBe(expected.length);
      }),
      { numRuns, seed, endOnFailure: true },
    ),
  );
});
