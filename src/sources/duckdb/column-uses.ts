import { quoteText } from '../../expression/sql-text.ts';
import type { Session } from './session.ts';

/** A node of the engine's own parse tree. */
interface Node {
  class?: string;
  type?: string;
  alias?: string;
  function_name?: string;
  column_names?: string[];
  [part: string]: unknown;
}

const TAKES_TEXT =
  /^(count|len(gth)?|strlen|lower|upper|[lr]?trim|left|right|substr(ing)?|replace|concat(_ws)?|contains|starts_with|ends_with|string_agg|split_part|(try_)?strptime|regexp_\w+|\|\||!?~~\*?)$/;

/** Whether a column directly inside this node is as good as text. */
function takesText(node: Node): boolean {
  if (node.class === 'CAST' || node.type === 'OPERATOR_IS_NULL' || node.type === 'OPERATOR_IS_NOT_NULL') return true;
  if (node.class === 'FUNCTION') return TAKES_TEXT.test(node.function_name ?? '');
  const isEquality = /^COMPARE_(NOT_?)?(EQUAL|IN)$/.test(node.type ?? '');
  const operands = JSON.stringify([node.left, node.right, node.children]);
  return isEquality && /"(id|kind)":"(VARCHAR|STRING)"/.test(operands) && !/\d{4}-\d\d-\d\d/.test(operands);
}

/**
 * Which columns a user's query computes with, by name. The others are only selected, grouped by, tested for null or
 * used as text, so they can stay as they were typed.
 */
export async function columnsNeedingTypes(session: Session, subquery: string): Promise<(name: string) => boolean> {
  const [[tree] = []] = await session.query<[string]>(
    `select json_serialize_sql(${quoteText(`select * from ${subquery}`)})`,
  );
  const names = new Set<string>();
  const visit = (value: unknown, isText: boolean): void => {
    if (value === null || typeof value !== 'object') return;
    const node = value as Node;
    if (node.class === 'COLUMN_REF') {
      if (!isText || node.alias) names.add(node.column_names?.at(-1)?.toLowerCase() ?? '');
      return;
    }
    for (const [key, part] of Object.entries(node)) {
      const isListed = key === 'select_list' || key === 'group_expressions';
      // The single column of a subquery is compared with something outside it.
      const isOperand = node.class === 'SUBQUERY' || key === 'orders';
      if (isOperand) visitAll(part);
      else visit(part, node.class ? takesText(node) : isListed || (isText && !node.type));
    }
  };
  const visitAll = (value: unknown): void => {
    const list = (value as { node?: Node } | null)?.node?.select_list;
    visit(list, false);
    visit(value, false);
  };
  visit(JSON.parse(tree ?? '{}'), false);
  return (name) => names.has(name.toLowerCase());
}
