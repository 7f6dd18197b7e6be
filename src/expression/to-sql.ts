import { letSql, literalSql } from './sql-text.ts';
import type { Expression } from './tree.ts';

/** The SQL back end. What it returns is self-contained: it needs no brackets to be an operand. */
export function toSql(expression: Expression): string {
  switch (expression.kind) {
    case 'literal':
      return literalSql(expression.type, expression.value);
    case 'field':
      return expression.ref;
    case 'variable':
      return expression.name;
    case 'let':
      return letSql(
        expression.bindings.map(([{ name }, value]) => [name, toSql(value)]),
        toSql(expression.body),
      );
    case 'each':
      return `list_transform(${toSql(expression.list)}, lambda ${expression.element.name}: ${toSql(expression.body)})`;
    case 'call':
      return `(${expression.definition.sql(expression.args.map(toSql) as [string, string, string], expression)})`;
  }
}
