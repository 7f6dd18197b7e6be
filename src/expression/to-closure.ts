import type { Expression } from './tree.ts';
import type { Value } from './types.ts';

/** Values by field `ref`. An absent one is null. */
export type Row = Readonly<Record<string, Value | undefined>>;
export type Closure = (row: Row) => Value;

/** The closure back end: the same answers as the SQL, for one record at a time. No text is evaluated as JavaScript. */
export function toClosure(root: Expression): Closure {
  const elements: Value[] = [];

  function compile(expression: Expression): Closure {
    switch (expression.kind) {
      case 'literal':
        return () => expression.value;
      case 'field':
        return (row) => row[expression.ref] ?? null;
      case 'element':
        return () => elements[expression.depth] ?? null;
      case 'each': {
        const list = compile(expression.list);
        const body = compile(expression.body);
        return (row) =>
          (list(row) as Value[] | null)?.map((element) => {
            elements[expression.element.depth] = element;
            return body(row);
          }) ?? null;
      }
      case 'call':
        return expression.definition.js(expression.args.map(compile) as [Closure, Closure, Closure], expression);
    }
  }

  return compile(root);
}
