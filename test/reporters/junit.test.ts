import { expect, test } from 'vitest';
import { junitReport } from '../../src/checks/reporters/junit.ts';
import { ordersSuite, run, suite, unreadSuite } from './runs.ts';

test('maps each status to what a CI server expects', () => {
  const xml = junitReport(run(ordersSuite(), unreadSuite()));
  expect(xml).toContain('<testsuites name="assay" tests="10" failures="3" errors="3" skipped="1"');
  expect(xml.match(/<failure /g)).toHaveLength(3);
  expect(xml).toMatch(/name="not_blank\(email\)"[^>]*>\s*<system-out>Warning/);
  expect(xml).toMatch(/name="format\(coupon\)"[^>]*>\s*<skipped /);
  expect(xml).toContain('row=4410, id=A-4410, quantity=twelve');
  expect(xml).toContain('quantity &lt; totl\n           ^');
});

test('an unreadable suite with no checks is still an error', () => {
  const xml = junitReport(run(suite([], { status: 'error', rows: null, error: 'No such file' })));
  expect(xml).toContain('errors="1"');
  expect(xml).toContain('<error message="No such file"');
});
