import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { prettyReport } from '../../src/checks/reporters/pretty.ts';
import type { RunResult } from '../../src/checks/results.ts';
import { check, failing, order, ordersSuite, run, suite, unreadSuite } from './runs.ts';

function plain(result: RunResult, width = 80): Promise<string> {
  return prettyReport(result, { color: false, width });
}

test('shows the worst first, each with its evidence', async () => {
  expect(await plain(run(ordersSuite()))).toMatchInlineSnapshot(`
    "orders  orders.csv · 12,000 rows · 142 ms
      Skipped a title above the header

      ? expect(total)  error
        expected  the data is good
        │ There is no column "totl"
        │ quantity < totl
        │            ^

      ✗ in(status)  failed, critical
        expected  status is placed or shipped
        found     1 of 12,000 rows (<0.01%)

        row  id    status      note                             suggestion
         52  A-52  "Shipped "  differs only by case and spaces  shipped

      ✗ between(quantity)  failed
        expected  quantity is between 1 and 100
        found     40 of 12,000 rows (0.33%) · in 2 of 14 groups · 3 skipped

        shop   found
        Leeds  31 of 800 rows (3.9%)
        York   9 of 800 rows (1.1%)

         row  id      quantity
          19  A-19    0
        4410  A-4410  twelve
        … and 38 more

      ✗ well_formed  failed
        expected  the data is good
        found     1 malformed line

        line  text
          90  A-89,,placed

      ! not_blank(email)  warning
        expected  email is not blank
        found     84 of 12,000 rows (0.7%)

        row  id     email
          7  A-7    null
        218  A-218  ""
        429  A-429  " "
        640  A-640  "null"
        851  A-851  null
        … and 79 more

      - format(coupon)  no data
        expected  the data is good
        found     no rows to test · 12,000 skipped

      ✓ row_count: there are 12,000 rows
      ✓ primary_key(id)

      Bad rows written to breaches/orders.csv

    ? Error  1 could not run, 3 failed, 1 warned, 1 had no data, 2 passed · 142 ms
    "
  `);
});

test('colour changes nothing else', async () => {
  const coloured = await prettyReport(run(ordersSuite()), { color: true, width: 80 });
  expect(coloured).toContain('\u001b[31m');
  expect(stripVTControlCharacters(coloured)).toBe(await plain(run(ordersSuite())));
});

test("shows an unreadable suite's error once", async () => {
  expect((await plain(run(unreadSuite()))).match(/unclosed quote/g)).toHaveLength(1);
});

test.each([80, Infinity])('500 passes take a few lines at width %d', async (width) => {
  const passes = Array.from({ length: 500 }, (_, index) =>
    check(`c${index}`, { message: index % 2 ? 'it is 3' : null }),
  );
  const report = await plain(run(suite(passes)), width);
  expect(report.split('\n').length).toBeLessThan(25);
  expect(report).toContain('500 passed');
});

test.each([40, 80, 200])('300 columns of wide text fit %i columns', async (width) => {
  const values = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`c${index}`, '東京'.repeat(40)]));
  const report = await plain(run(suite([failing('no_duplicate_rows', [order(1, values)])])), width);
  expect(Math.max(...report.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
  expect(report).toMatch(/\(\d+ more columns\)/);
});

test('finds a nested column, and leaves out a masked one', async () => {
  const result = failing('expect', [order(3, { address: { city: 'Hull' } })], { columns: ['address.city', 'salary'] });
  expect(await plain(run(suite([result])))).toContain('row  id   address.city\n      3  A-3  Hull\n');
});
