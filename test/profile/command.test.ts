import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { suiteName } from '../../src/checks/profile/suite-paths.ts';
import { initCommand } from '../../src/cli/init.ts';
import { folder, write } from './files.ts';

test('init writes a suite with relative paths, and replaces it only when forced', async () => {
  const printed = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const data = write('people.csv', 'id\n1\n2\n');
  const flags = { out: path.join(folder, 'suites', 'people.yml'), header: true };
  await initCommand(data, flags);
  expect(readFileSync(flags.out, 'utf8')).toMatch(/^# Drafted.*dataset: \.\.\/people\.csv/s);
  expect(printed).toHaveBeenCalledWith(expect.stringContaining('assay check '));
  await expect(initCommand(data, flags)).rejects.toThrow('--force');

  const schema = 'node_modules/assay-dq/schema/suite.schema.json';
  mkdirSync(path.dirname(path.join(folder, schema)), { recursive: true });
  write(schema, '{}');
  await initCommand(data, { ...flags, force: true });
  expect(readFileSync(flags.out, 'utf8').split('\n')[0]).toBe(`# yaml-language-server: $schema=../${schema}`);
  printed.mockRestore();
});

test.each([
  ['data/orders.csv.gz', 'orders'],
  ['exports/*.parquet', 'exports'],
  ['exports/sales_*.csv', 'sales'],
  ['Q1 report.xlsx', 'Q1-report'],
  ['assay.csv', 'assay-suite'],
])('a suite for %s is named %s', (dataset, name) => {
  expect(suiteName(dataset, false)).toBe(name);
});
