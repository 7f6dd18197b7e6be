import { AssayError } from '../../../expression/errors.ts';
import type { Database } from '../../../sources/database.ts';
import type { Operand } from '../definition.ts';
import { combinedSql, refsOf, sameColumns } from './keys.ts';

/** Where the query has to be written out for each group, and read the table for each. */
const MOST_GROUPS = 100;

/** A subquery of what a user's query returns for each group of `rows`, after the columns of the group. */
export async function forEachGroup(
  database: Database,
  rows: string,
  groups: readonly Operand[],
  resultFor: (rows: string) => string,
): Promise<string> {
  if (groups.length === 0) return resultFor(rows);
  const { dialect } = database;
  const groupsOf = (some: string): string =>
    `(select distinct ${refsOf(groups).join(', ')} from ${some} as members) as assay_groups`;
  const where = (condition: string): string => `(select * from ${rows} as assay_rows where ${condition})`;
  if (dialect.correlatesAnyQuery) {
    const result = resultFor(where(sameColumns('assay_rows', 'assay_groups', groups, dialect)));
    return `(select * from ${groupsOf(rows)}, lateral ${result})`;
  }

  const signature = combinedSql(groups, dialect);
  const found = (
    await database.query<[string]>(`select ${signature} from ${groupsOf(rows)} limit ${MOST_GROUPS + 1}`)
  ).flat();
  if (found.length > MOST_GROUPS)
    throw new AssayError(
      `on ${dialect.title}, a query with "by" takes at most ${MOST_GROUPS} groups. Group in the query itself`,
    );
  // With no group at all, one that matches nothing still gives the result its columns.
  const parts = (found.length > 0 ? found : ['']).map((own) => {
    const members = where(`${signature} = ${dialect.quoteText(own)}`);
    return `select * from ${groupsOf(members)} cross join ${resultFor(members)} as results`;
  });
  return `(${parts.join(' union all ')})`;
}
