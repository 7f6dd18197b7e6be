import { type Expression, operandsOf, type Variable } from './tree.ts';

const MOST_NODES_REPEATED = 8;
let variables = 0;

export function isRepeatable(expression: Expression): boolean {
  const nodes = [expression];
  for (const node of nodes) {
    const operands = operandsOf(node);
    if (nodes.length + operands.length > MOST_NODES_REPEATED) return false;
    nodes.push(...operands);
  }
  return true;
}

/**
 * An expression that uses its operands several times. The large ones are computed once, so that nested uses do not grow
 * exponentially. `build` must use no large expression but those that it is given.
 */
export function sharing<Operands extends readonly Expression[]>(
  operands: Operands,
  build: (operands: Operands) => Expression,
): Expression {
  const bindings: [Variable, Expression][] = [];
  const standIns = operands.map((operand) => {
    if (isRepeatable(operand)) return operand;
    const variable: Variable = { kind: 'variable', type: operand.type, name: `shared_${variables++}` };
    bindings.push([variable, operand]);
    return variable;
  });
  const body = build(standIns as readonly Expression[] as Operands);
  return bindings.length > 0 ? { kind: 'let', type: body.type, bindings, body } : body;
}
