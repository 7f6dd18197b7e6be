import type { CheckResult, RunResult, SuiteResult } from '../results.ts';
import { type Evidence, groupEvidence, sampleEvidence, withoutContext } from './evidence.ts';
import { escapeLines, escapeText } from './format.ts';
import { withStatus } from './outline.ts';
import { findings, totalSeconds } from './wording.ts';

type Attributes = Record<string, string | number>;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** The run as JUnit XML. A warning passes, with its details as output; a check with no data is skipped. */
export function junitReport(run: RunResult): string {
  const totals = { name: 'assay', ...counts(run.suites.flatMap(casesOf)), time: totalSeconds(run).toFixed(3) };
  const suites = run.suites.flatMap((suite) => testSuite(suite, run.now));
  return ['<?xml version="1.0" encoding="UTF-8"?>', ...parent('testsuites', totals, suites), ''].join('\n');
}

/** An unreadable suite with no checks still needs a case, or a CI server would show it as passed. */
function casesOf(suite: SuiteResult): CheckResult[] {
  if (suite.results.length > 0 || suite.error === null) return suite.results;
  const identity = { name: 'readable', check: 'readable', expected: 'the dataset can be read', tags: [], columns: [] };
  const nothingMeasured = { tested: 0, skipped: 0, breaches: 0, value: null, message: null, sample: [] };
  return [{ ...identity, ...nothingMeasured, status: 'error', severity: 'major', error: suite.error }];
}

function counts(results: CheckResult[]): Attributes {
  return {
    tests: results.length,
    failures: withStatus(results, 'fail').length,
    errors: withStatus(results, 'error').length,
    skipped: withStatus(results, 'no_data').length,
  };
}

function testSuite(suite: SuiteResult, now: string): string[] {
  const cases = casesOf(suite);
  // The JUnit schema's timestamps have neither a fraction nor a zone.
  const attributes = {
    name: suite.name,
    ...counts(cases),
    time: suite.seconds.toFixed(3),
    timestamp: now.slice(0, 19),
  };
  const properties = [leaf('property', { name: 'dataset', value: suite.dataset }, [])];
  if (suite.rows !== null) properties.push(leaf('property', { name: 'rows', value: suite.rows }, []));
  return parent('testsuite', attributes, [
    ...parent('properties', {}, properties),
    ...cases.flatMap((result) =>
      parent('testcase', { name: result.name, classname: suite.name, time: 0 }, outcome(suite, result)),
    ),
    ...(suite.notes.length > 0 ? [leaf('system-out', {}, suite.notes)] : []),
  ]);
}

function outcome(suite: SuiteResult, result: CheckResult): string[] {
  const found = findings(result).join('; ');
  const details = (): string[] => [
    `Expected: ${result.expected}`,
    `Found: ${found}`,
    `Severity: ${result.severity}`,
    ...evidenceLines('Groups:', groupEvidence(result, Infinity)),
    ...evidenceLines('Bad rows:', withoutContext(sampleEvidence(suite, result, Infinity))),
  ];
  switch (result.status) {
    case 'error': {
      const lines = escapeLines(result.error ?? 'The check could not run');
      return [leaf('error', { message: lines[0] ?? '', type: result.check }, lines)];
    }
    case 'fail':
      return [
        leaf('failure', { message: `Expected: ${result.expected}. Found: ${found}`, type: result.check }, details()),
      ];
    case 'warn':
      return [leaf('system-out', {}, ['Warning', ...details()])];
    case 'no_data':
      return [leaf('skipped', { message: found }, [])];
    case 'pass':
      return found === '' ? [] : [leaf('system-out', {}, [found])];
  }
}

function evidenceLines(title: string, { columns, rows, more }: Evidence): string[] {
  if (rows.length === 0 || columns.length === 0) return [];
  const lines = rows.map((row) =>
    columns.flatMap(({ heading }, index) => (row[index] === '' ? [] : [`${heading}=${row[index]}`])).join(', '),
  );
  return ['', title, ...[...lines, ...(more === null ? [] : [more])].map((line) => `  ${line}`)];
}

function parent(name: string, attributes: Attributes, children: string[]): string[] {
  if (children.length === 0) return [leaf(name, attributes, [])];
  return [`<${name}${attributeList(attributes)}>`, ...children.map((child) => `  ${child}`), `</${name}>`];
}

function leaf(name: string, attributes: Attributes, lines: string[]): string {
  const start = `<${name}${attributeList(attributes)}`;
  return lines.length === 0 ? `${start}/>` : `${start}>${lines.map(xmlText).join('\n')}</${name}>`;
}

function attributeList(attributes: Attributes): string {
  return Object.entries(attributes)
    .map(([name, value]) => ` ${name}="${xmlText(String(value))}"`)
    .join('');
}

/** XML 1.0 forbids most control characters even as references, so they are spelt out first. */
function xmlText(text: string): string {
  return escapeText(text).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}
