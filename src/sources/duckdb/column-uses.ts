import { quoteText } from '../../expression/sql-text.ts';
import type { Use } from '../database.ts';
import type { Session } from './session.ts';

/** A node of the engine's own parse tree. */
interface Node {
  class?: string;
  type?: string;
  alias?: string;
  function_name?: string;
  column_names?: string[];
  using_columns?: string[];
  [part: string]: unknown;
}

const TAKES_TEXT =
  /^(count|len(gth)?|strlen|lower|upper|[lr]?trim|left|right|substr(ing)?|replace|concat(_ws)?|contains|starts_with|ends_with|string_agg|split_part|(try_)?strptime|regexp_\w+|\|\||!?~~\*?)$/;

/** The use of a column that stands directly inside this expression. */
function useInside(node: Node): Use {
  if (node.class === 'CAST' || /^OPERATOR_IS(_NOT)?_NULL$/.test(node.type ?? '')) return 'text';
  if (node.class === 'FUNCTION') return TAKES_TEXT.test(node.function_name ?? '') ? 'text' : 'value';
  if (!/^COMPARE_(NOT_?)?(EQUAL|IN|DISTINCT_FROM)$/.test(node.type ?? '')) return 'value';
  const operands = JSON.stringify([node.left, node.right, node.children]);
  if (!operands.includes('"CONSTANT"')) return 'equality';
  return /"kind":"STRING"/.test(operands) && !/\d{4}-\d\d-\d\d/.test(operands) ? 'text' : 'value';
}

/** Signs that selected columns are renamed, sorted or matched by their position, so their names tell nothing. */
const BY_POSITION =
  /"(?:aliases|column_name_alias)":\["|"orders":\[[^\]]*?"expression":\{"class":"(?:CONSTANT|STAR)"|"columns":true/;
const AS_WHOLE_ROWS = /"setop_type"|"ref_type":"NATURAL"|"class":"SUBQUERY"|"DISTINCT_MODIFIER"/;

/** How a user's query uses each column, by name. */
export async function columnUses(session: Session, subquery: string): Promise<(name: string) => Use> {
  const [[tree = '{}'] = []] = await session.query<[string]>(`select json_serialize_sql(${quoteText(subquery)})`);
  const selected: Use = BY_POSITION.test(tree) ? 'value' : AS_WHOLE_ROWS.test(tree) ? 'equality' : 'text';
  const uses: [name: string, use: Use][] = [];

  function visit(value: unknown, use: Use): void {
    if (value === null || typeof value !== 'object') return;
    const node = value as Node;
    if (node.class === 'COLUMN_REF') uses.push([node.column_names?.at(-1) ?? '', node.alias ? 'value' : use]);
    // A star beside a mere subquery test, or under DISTINCT, is not worth converting every column for.
    if (node.class === 'STAR' && (selected === 'value' || /"setop_type"|"NATURAL"/.test(tree)))
      uses.push(['*', selected]);
    for (const name of node.using_columns ?? []) uses.push([name, 'equality']);
    for (const [key, part] of Object.entries(node)) {
      if (key === 'select_list') visit(part, selected);
      else if (key === 'group_expressions') visit(part, 'text');
      else visit(part, node.class ? useInside(node) : node.type ? 'value' : use);
    }
  }
  visit(JSON.parse(tree), 'value');

  return (name) => {
    const own = uses
      .filter(([used]) => used === '*' || used.toLowerCase() === name.toLowerCase())
      .map(([, use]) => use);
    return own.includes('value') ? 'value' : own.includes('equality') ? 'equality' : 'text';
  };
}
