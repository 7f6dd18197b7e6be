import { expect, test } from 'vitest';
import { htmlReport } from '../../src/checks/reporters/html/report.ts';
import { check, ordersSuite, run, suite, unreadSuite } from './runs.ts';

test.each([
  [run(), 'No checks ran'],
  [run(suite([check('a'), check('b')])), 'All 2 checks passed'],
  [run(suite([check('a'), check('b', { status: 'no_data' })])), 'Passed with 1 warning'],
  [run(suite([check('a'), check('b', { status: 'fail' })])), '1 of 2 checks failed'],
  [run(unreadSuite()), '1 dataset could not be read'],
])('leads with the verdict (%#)', (result, verdict) => {
  const page = htmlReport(result);
  expect(page).toContain(`<h1>${verdict}</h1>`);
  expect(page).not.toMatch(/NaN|undefined/);
});

test('marks the checked column and shows the rest of the row', () => {
  expect(htmlReport(run(ordersSuite()))).toContain('<td class="checked">twelve</td><td>buyer4410@example.com</td>');
});

test("shows an unreadable suite's error once", () => {
  expect(htmlReport(run(unreadSuite())).match(/unclosed quote/g)).toHaveLength(1);
});
