// A user's program. It is compiled and run in a project that has installed the package.
import assert from 'node:assert/strict';
import { check, prettyReport, type RunResult, type SuiteDefinition } from 'assay-dq';

const suite: SuiteDefinition = {
  dataset: 'parts.csv',
  checks: [{ primary_key: 'id' }, { between: { column: 'weight', min: 0 } }, { expect: "name matches '^[a-z]+$'" }],
};

const run: RunResult = await check(suite);
assert.deepEqual(
  run.suites[0]?.results.map(({ breaches }) => breaches),
  [0, 1, 0],
);
assert.match(await prettyReport(run, { color: false, width: 100 }), /between\(weight\)/);

// @ts-expect-error The types know each kind's options.
suite.checks.push({ between: { column: 'weight', minimum: 0 } });
