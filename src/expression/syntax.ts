/** An expression as written, before names and types are known. `at` is an offset into its text. */
export type Syntax = LiteralSyntax | PathSyntax | CallSyntax | TestSyntax | QuantifierSyntax | LookupSyntax;

export interface LiteralSyntax {
  readonly kind: 'literal';
  readonly form: 'null' | 'boolean' | 'number' | 'text' | 'time' | 'duration' | 'parameter';
  readonly text: string;
  readonly at: number;
}

export interface PathSyntax {
  readonly kind: 'path';
  /** A null head is `~`, the element of the enclosing `any` or `all`. */
  readonly segments: readonly [string | null, ...string[]];
  readonly at: number;
}

interface CallSyntax {
  readonly kind: 'call';
  readonly name: string;
  readonly args: readonly Syntax[];
  readonly at: number;
}

/** A subject, a comparison and its operands. It is apart from a call because the flavours give it different meanings. */
interface TestSyntax {
  readonly kind: 'test';
  readonly name: string;
  readonly negated: boolean;
  readonly args: readonly Syntax[];
  readonly at: number;
}

export interface QuantifierSyntax {
  readonly kind: 'quantifier';
  readonly name: 'any' | 'all';
  readonly negated: boolean;
  readonly list: Syntax;
  readonly body: Syntax;
  readonly at: number;
}

/** `map(subject: key=result, …)`, or `case subject when key then result … end`. */
export interface LookupSyntax {
  readonly kind: 'lookup';
  readonly subject: Syntax;
  readonly arms: readonly (readonly [key: Syntax, result: Syntax])[];
  readonly fallback: Syntax | null;
  readonly at: number;
}

export function childrenOf(node: Syntax): readonly Syntax[] {
  switch (node.kind) {
    case 'literal':
    case 'path':
      return [];
    case 'call':
    case 'test':
      return node.args;
    case 'quantifier':
      return [node.list, node.body];
    case 'lookup':
      return [node.subject, ...node.arms.flat(), ...(node.fallback ? [node.fallback] : [])];
  }
}

/** Whose meaning a text has. LUSID's flavours are lowered into the same tree, so no back end knows of them. */
export type Flavour = 'assay' | 'lusid-filter' | 'lusid-formula';
