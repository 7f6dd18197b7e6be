import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { KINDS } from '../../src/checks/kinds/registry.ts';
import { suiteJsonSchema } from '../../src/checks/suite/json-schema.ts';
import { writtenSuites } from './written-suites.ts';

const validate = new Ajv({ allowUnionTypes: true }).compile(suiteJsonSchema());
const faultsOf = (yaml: string): unknown[] => (validate(parse(yaml)) ? [] : (validate.errors ?? []));
const suiteWith = (item: string): string => `dataset: orders.csv\nchecks:\n  - ${item}\n`;

test.each([
  ...[...KINDS.values()].flatMap(({ examples }) => examples),
  'no_duplicate_rows:',
  'between: {column: amount, max: $limit, allow: $allowed}',
])('accepts %s', (item) => {
  expect(faultsOf(suiteWith(item))).toEqual([]);
});

test.each(['examples/orders/orders.yml', 'bench/workload/orders.checks.yml'])('accepts %s', (file) => {
  expect(faultsOf(readFileSync(file, 'utf8'))).toEqual([]);
});

test.for(writtenSuites())('accepts the suite at $place', ({ yaml }) => {
  expect(faultsOf(yaml)).toEqual([]);
});

test.each([
  ['a misspelt option', suiteWith('between: {column: amount, mni: 0}')],
  ['a misspelt option beside a shorthand that takes a mapping', suiteWith('schema: {colums: integer}')],
  ['a misspelt kind', suiteWith('not_nul: email')],
  ['a misspelt suite key', `${suiteWith('not_null: email')}kee: order_id`],
  ['a misspelt read option', `${suiteWith('not_null: email')}read: {delimeter: ";"}`],
  ['a missing option', suiteWith('matches: {column: sku}')],
  ['an unknown choice', suiteWith('not_null: {column: email, severity: high}')],
  ['a short form that the kind lacks', suiteWith('between: amount')],
  ['a kind without the options it needs', suiteWith('row_count')],
  ['an allowance on a dataset check', suiteWith('row_count: {min: 1, allow: 1}')],
  ['two kinds in one item', suiteWith('{not_null: email, unique: email}')],
])('refuses %s', (_fault, yaml) => {
  expect(faultsOf(yaml)).not.toEqual([]);
});
