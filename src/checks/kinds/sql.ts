import { defineKind } from './definition.ts';
import { prepareQuery, userSqlOptions } from './shared/user-sql.ts';

export const sql = defineKind({
  name: 'sql',
  breach: 'row',
  description:
    "A query returns the bad rows. It is in the source's own SQL, or for files in DuckDB's. The rows inside `where` are the table `dataset`; under `by` the query runs for each group. See [SQL on text files](files.md#sql-on-text-files).",
  examples: [
    'sql: select * from dataset where amount > 100 * quantity',
    'sql: {name: paid, with: {ledger: ledger.csv}, query: \'select order_id from dataset where order_id not in (select "order" from ledger)\'}',
  ],
  options: () => userSqlOptions('One SELECT statement. Each row that it returns is a breach.'),
  shorthand: 'query',
  expected: () => 'the query returns no rows',
  async measure(options, context) {
    const { needs, isMasked, run } = await prepareQuery(options, context);
    return { needs, strays: async (rows) => ({ dataset: await run(rows), areTested: false, isMasked }) };
  },
});
