import type { Expression } from '../../../expression/tree.ts';
import type { QueryDialect } from '../../../sources/dialect.ts';
import { inFocusSql } from '../focus.ts';
import type { ScanRequest } from '../scan.ts';

/**
 * A condition for a WHERE clause. There unknown is as good as false, so what only tells those two apart is left out,
 * and the server can see which indexes, partitions and statistics apply.
 */
export function filterSql(condition: Expression | undefined, dialect: QueryDialect): string {
  if (!condition) return 'true';
  const [inner, last, extra] = condition.kind === 'call' ? condition.args : [];
  const wrapper =
    condition.kind === 'call' && !extra && last?.kind === 'literal' && `${condition.definition.name} ${last.value}`;
  return wrapper === 'coalesce false' || wrapper === 'if true' ? filterSql(inner, dialect) : dialect.sql(condition);
}

/** Whether a row is in focus and in this scope. */
export function judgedSql({ table, focus }: ScanRequest, scope: Expression | undefined): string {
  return allOf(inFocusSql(focus), filterSql(scope, table.dialect));
}

export const allOf = (...conditions: string[]): string =>
  conditions.filter((condition) => condition !== 'true').join(' and ') || 'true';
