import type { FunctionDefinition } from './functions/definition.ts';
import type { Family, Type, Value } from './types.ts';

/** A typed expression. Operators are calls, so a back end needs only these five nodes and the catalogue. */
export type Expression = Literal | Field | Call | Each | Element;

export interface Literal {
  readonly kind: 'literal';
  readonly type: Type;
  readonly value: Value;
}

export interface Field {
  readonly kind: 'field';
  readonly type: Type;
  readonly name: string;
  /** Where the value is: SQL to the SQL back end, a property of the row to the closure back end. */
  readonly ref: string;
  /** On stored text that may stand for a number, a time or a truth value. */
  readonly convertible?: Convertible;
  /** On converted text: the text as it was typed. */
  readonly asTyped?: Field;
  /** On converted text: true where the text is present and does not convert. */
  readonly unconvertible?: Expression;
}

export interface Convertible {
  /** What most values look like. A `code` is digits with leading zeros: ordered as a number, equal only as text. */
  guess(): Family | 'code' | 'text';
  convert(family: Family): Field;
}

export interface Call {
  readonly kind: 'call';
  readonly type: Type;
  readonly definition: FunctionDefinition;
  readonly args: readonly Expression[];
}

/** The list of `body`, evaluated for each element of `list`. */
export interface Each {
  readonly kind: 'each';
  readonly type: Type;
  readonly list: Expression;
  readonly element: Element;
  readonly body: Expression;
}

export interface Element {
  readonly kind: 'element';
  readonly type: Type;
  /** How many `each` nodes enclose the one that it belongs to. */
  readonly depth: number;
}

/** The distinct fields that these expressions read, in order of appearance. */
export function fieldsOf(expressions: readonly Expression[]): Field[] {
  const found = new Map<string, Field>();
  const seen = new Set<Expression>();
  const visit = (node: Expression): void => {
    if (seen.has(node)) return;
    seen.add(node);
    if (node.kind === 'field' && !found.get(node.ref)?.unconvertible) found.set(node.ref, node);
    if (node.kind === 'call') node.args.forEach(visit);
    if (node.kind === 'each') [node.list, node.body].forEach(visit);
  };
  expressions.forEach(visit);
  return [...found.values()];
}
