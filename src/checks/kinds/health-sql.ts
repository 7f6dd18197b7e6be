import { AssayError } from '../../expression/errors.ts';
import { report } from '../../sources/reported.ts';
import { defineKind } from './definition.ts';
import { prepareQuery, userSqlOptions } from './shared/user-sql.ts';

export const healthSql = defineKind({
  name: 'health_sql',
  breach: 'dataset',
  description:
    'A query returns one row, and passes when its `health` column is true. The row is the value. Its tables are as for `sql`.',
  examples: [
    'health_sql: select count(distinct country) as countries, count(distinct country) >= 2 as health from dataset',
  ],
  options: () =>
    userSqlOptions('One SELECT statement that returns one row, with a true or false column named `health`.'),
  shorthand: 'query',
  expected: () => 'the query reports health',
  async measure(options, context) {
    const { needs, isMasked, run } = await prepareQuery(options, context);
    return {
      needs,
      async probe(rows) {
        const result = await run(rows, { health: { type: 'boolean' } });
        const { database, dialect } = context.table;
        const listed = result.columns.filter(({ isHidden }) => !isHidden);
        const [groups, columns] = [listed.slice(0, rows.groups.length), listed.slice(rows.groups.length)];
        const health = columns.find(({ name }) => name.toLowerCase() === 'health');
        if (health?.type.kind !== 'boolean')
          throw new AssayError('the query must return a true or false column named "health"');

        const found = new Map<string, (string | null)[]>();
        const query = `select ${listed.map((column) => dialect.print(column)).join(', ')} from ${result.rows} as result`;
        for await (const batch of database.stream<(string | null)[]>(groups.length > 0 ? query : `${query} limit 2`)) {
          for (const cells of batch) {
            const group = JSON.stringify(cells.slice(0, groups.length));
            if (found.has(group)) throw new AssayError('the query must return one row, not several');
            found.set(group, cells);
          }
        }
        if (groups.length === 0 && found.size === 0 && !database.isRehearsal)
          throw new AssayError('the query must return one row, not none');

        return [...found.values()].map((cells) => {
          const entries = columns.map(
            (column, i) => [column.name, report(cells[groups.length + i] ?? null, column)] as const,
          );
          const shown = entries.filter(([name]) => !isMasked || name === health.name);
          return {
            group: cells.slice(0, groups.length),
            passed: entries[columns.indexOf(health)]?.[1] === true,
            value: Object.fromEntries(shown),
            message: shown
              .map(([name, value]) => `${name} is ${typeof value === 'object' ? JSON.stringify(value) : value}`)
              .join(', '),
          };
        });
      },
    };
  },
});
