import type { Closure } from './functions/definition.ts';
import type { Expression } from './tree.ts';
import type { Value } from './types.ts';

/** The closure back end: the same answers as the SQL, for one record at a time. No text is evaluated as JavaScript. */
export function toClosure(root: Expression): Closure {
  const variables = new Map<string, Value>();

  function compile(expression: Expression): Closure {
    switch (expression.kind) {
      case 'literal':
        return () => expression.value;
      case 'field':
        return (row) => row[expression.ref] ?? null;
      case 'variable':
        return () => variables.get(expression.name) ?? null;
      case 'let': {
        const bindings = expression.bindings.map(([{ name }, value]) => [name, compile(value)] as const);
        const body = compile(expression.body);
        return (row) => {
          for (const [name, value] of bindings) variables.set(name, value(row));
          return body(row);
        };
      }
      case 'each': {
        const list = compile(expression.list);
        const body = compile(expression.body);
        return (row) =>
          (list(row) as Value[] | null)?.map((element) => {
            variables.set(expression.element.name, element);
            return body(row);
          }) ?? null;
      }
      case 'call':
        return expression.definition.js(expression.args.map(compile) as [Closure, Closure, Closure], expression);
    }
  }

  return compile(root);
}
