import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { loadSuites } from '../../src/checks/suite/load.ts';
import { suitesIn, writtenSuites } from './written-suites.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'assay-docs-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** What a page leaves its reader to supply: the sources it names, and parameters that have no default. */
function supplyContext(yaml: string): Record<string, string> {
  const sources = [...yaml.matchAll(/\bsource: (\w+)(?![\w:])/g)].map(([, name]) => [name, 'duckdb:shop.duckdb']);
  writeFileSync(path.join(folder, 'assay.yml'), stringify({ sources: Object.fromEntries(sources) }));
  const valueByType: Record<string, string> = { boolean: 'true', date: '2026-03-15', timestamp: '2026-03-15' };
  const declared = Object.entries<{ type?: string; default?: unknown }>(parse(yaml).params ?? {});
  const unset = declared.filter(([, parameter]) => typeof parameter === 'object' && parameter.default === undefined);
  return Object.fromEntries(unset.map(([name, { type = 'text' }]) => [name, valueByType[type] ?? '1']));
}

test('whole suites are told from fragments', () => {
  const suite = 'dataset: a.csv\nchecks: [no_duplicate_rows]\n';
  const markdown = ['```yaml\n- not_null: email\n```', `\`\`\`yaml\n${suite}\`\`\``].join('\n\n');
  expect(suitesIn('page.md', markdown)).toEqual([{ place: 'page.md:5', yaml: suite }]);
});

test.for(writtenSuites())('the suite at $place loads', ({ yaml }) => {
  const file = path.join(folder, 'suite.yml');
  writeFileSync(file, yaml);
  expect(loadSuites([file], { params: supplyContext(yaml) })).toHaveLength(1);
});
