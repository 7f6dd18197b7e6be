import { AssayError } from './errors.ts';
import { literalSql, withoutNaN } from './sql-text.ts';
import type { Expression } from './tree.ts';

const MAX_SQL_LENGTH = 5_000_000;

/** The SQL back end. What it returns is self-contained: it needs no brackets to be an operand. */
export function toSql(expression: Expression): string {
  switch (expression.kind) {
    case 'literal':
      return literalSql(expression.type, expression.value);
    case 'field':
      return expression.ref;
    case 'element': {
      const variable = `element_${expression.depth}`;
      return expression.type.kind === 'float' ? withoutNaN(variable) : variable;
    }
    case 'each':
      return `list_transform(${toSql(expression.list)}, lambda element_${expression.element.depth}: ${toSql(expression.body)})`;
    case 'call': {
      const sql = expression.definition.sql(expression.args.map(toSql) as [string, string, string], expression);
      if (sql.length > MAX_SQL_LENGTH) throw new AssayError('the expression is too large to run');
      return `(${sql})`;
    }
  }
}
