import type { FunctionDefinition } from './functions/definition.ts';
import type { Family, Type, Value } from './types.ts';

/** A typed expression. Operators are calls, so a back end needs only these six nodes and the catalogue. */
export type Expression = Literal | Field | Call | Each | Let | Variable;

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
  /** On a truth value that is stored as an integer: that integer, for wherever a number is wanted. */
  readonly asNumber?: Field;
  /** On converted text: true where the text is present and does not convert. */
  readonly unconvertible?: Expression;
}

interface Convertible {
  /** It comes from a format that has no types, so being text says nothing of what it is. */
  readonly isUntyped: boolean;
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
interface Each {
  readonly kind: 'each';
  readonly type: Type;
  readonly list: Expression;
  readonly element: Variable;
  readonly body: Expression;
}

/** `body`, with each variable standing for a value that is computed once. */
interface Let {
  readonly kind: 'let';
  readonly type: Type;
  readonly bindings: readonly (readonly [Variable, Expression])[];
  readonly body: Expression;
}

export interface Variable {
  readonly kind: 'variable';
  readonly type: Type;
  /** Differs from the name of every other variable in scope. */
  readonly name: string;
}

/** A value that SQL has already computed, as an operand of an expression. */
export const computed = (type: Type, ref: string): Field => ({ kind: 'field', name: '', type, ref });

export function operandsOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case 'literal':
    case 'field':
    case 'variable':
      return [];
    case 'call':
      return node.args;
    case 'each':
      return [node.list, node.body];
    case 'let':
      return [...node.bindings.map(([, value]) => value), node.body];
  }
}

/** The distinct fields that these expressions read, in order of appearance. */
export function fieldsOf(expressions: readonly Expression[]): Field[] {
  const found = new Map<string, Field>();
  const seen = new Set<Expression>();
  const visit = (node: Expression): void => {
    if (seen.has(node)) return;
    seen.add(node);
    if (node.kind === 'field' && !found.get(node.ref)?.unconvertible) found.set(node.ref, node);
    operandsOf(node).forEach(visit);
  };
  expressions.forEach(visit);
  return [...found.values()];
}
