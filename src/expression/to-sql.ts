import type { Dialect } from './dialect.ts';
import type { Call, Expression } from './tree.ts';

/**
 * The SQL back end. What it returns is self-contained: it needs no brackets to be an operand. It throws an `AssayError`
 * for what the engine cannot do faithfully.
 */
export function toSql(expression: Expression, dialect: Dialect): string {
  const print = (node: Expression): string => toSql(node, dialect);
  switch (expression.kind) {
    case 'literal':
      return dialect.literal(expression.type, expression.value);
    case 'field':
      return expression.ref;
    case 'variable':
      return expression.name;
    case 'let':
      return dialect.bind(
        expression.bindings.map(([{ name }, value]) => [name, print(value)]),
        print(expression.body),
      );
    case 'each':
      return dialect.each(print(expression.list), expression.element.name, print(expression.body));
    case 'call':
      return `(${callSql(expression, expression.args.map(print), dialect)})`;
  }
}

function callSql({ definition, args, type }: Call, operands: string[], dialect: Dialect): string {
  const { name, parameters, sql } = definition;
  const [first] = (typeof parameters === 'function' ? parameters(args.length) : parameters) ?? [];
  const printer = dialect.exceptions[`${name}(${first})`] ?? dialect.exceptions[name] ?? sql;
  if (typeof printer !== 'function') throw dialect.refusal(name, printer?.refused ?? 'it has no such function');
  return printer(operands as [string, string, string], { args, type, dialect });
}
