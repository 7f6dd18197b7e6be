import { call } from './call.ts';
import { describe, fromText } from './coerce.ts';
import { AssayError, ExpressionError, suggest } from './errors.ts';
import { elementType } from './functions/lists.ts';
import { literal, parseLiteral } from './literals.ts';
import { lusidCall, lusidTest, lusidVerdict } from './lusid.ts';
import { matchName } from './names.ts';
import { parseExpression } from './parse.ts';
import type { Flavour, LiteralSyntax, PathSyntax, QuantifierSyntax, Syntax, TestSyntax } from './syntax.ts';
import type { Element, Expression } from './tree.ts';
import { BOOLEAN } from './types.ts';

/** What the names in an expression refer to. */
export interface Scope {
  /** The field at exactly this path, if there is one. */
  field(path: readonly string[]): Expression | undefined;
  /** The error for a name that is no field. */
  unknown(name: string): Error;
  parameters?: ReadonlyMap<string, Expression>;
  now: Expression;
}

const LITERAL_HINTS: Record<string, string> = {
  time: 'a time such as 2026-03-01 or 2026-03-01T09:30:00Z',
  duration: 'a duration in seconds, minutes, hours, days or weeks. For months, use add_months',
};

/** Parses an expression and gives it its names and types. Throws an `ExpressionError` that points at the fault. */
export function bindExpression(text: string, scope: Scope, flavour: Flavour = 'assay'): Expression {
  return new Binder(text, scope, flavour).bind(parseExpression(text, flavour));
}

/** As `bindExpression`, for an expression that must be true or false. */
export function bindCondition(text: string, scope: Scope, flavour: Flavour = 'assay'): Expression {
  const result = bindExpression(text, scope, flavour);
  const verdict =
    flavour === 'lusid-formula' && result.type.kind === 'text' ? lusidVerdict(result) : asCondition(result);
  if (!verdict) throw new ExpressionError(`expected a condition, but this is ${describe(result)}`, text, 0);
  return flavour === 'assay' ? verdict : lusidVerdict(verdict);
}

function asCondition(expression: Expression): Expression | undefined {
  if (expression.type.kind === 'boolean') return expression;
  if (expression.type.kind === 'null') return call('and', expression);
  return expression.type.kind === 'text' ? fromText(expression, 'boolean') : undefined;
}

class Binder {
  readonly #text: string;
  readonly #scope: Scope;
  readonly #isLusid: boolean;
  /** The elements of the enclosing quantifiers, innermost first. */
  readonly #elements: Element[] = [];
  /** `map` and `case` repeat their subject, which is bound once. */
  readonly #bound = new Map<Syntax, Expression>();

  constructor(text: string, scope: Scope, flavour: Flavour) {
    this.#text = text;
    this.#scope = scope;
    this.#isLusid = flavour !== 'assay';
  }

  bind(node: Syntax): Expression {
    try {
      const expression = this.#bound.get(node) ?? this.#bindNew(node);
      this.#bound.set(node, expression);
      return expression;
    } catch (error) {
      if (!(error instanceof AssayError) || error instanceof ExpressionError) throw error;
      throw new ExpressionError(error.message, this.#text, node.at);
    }
  }

  #bindNew(node: Syntax): Expression {
    switch (node.kind) {
      case 'literal':
        return this.#literal(node);
      case 'path': {
        const found = this.#path(node);
        if (found) return found;
        throw this.#scope.unknown(node.segments.join('.'));
      }
      case 'test':
        return this.#test(node);
      case 'quantifier':
        return this.#quantifier(node);
      case 'call': {
        if (node.name === 'now' && node.args.length === 0) return this.#scope.now;
        if (node.name === 'today' && node.args.length === 0) return call('date', this.#scope.now);
        const args = node.args.map((arg) => this.bind(arg));
        return this.#isLusid ? lusidCall(node.name, args) : call(node.name, ...args);
      }
    }
  }

  #literal({ form, text }: LiteralSyntax): Expression {
    if (form === 'null' || form === 'text') return literal(form === 'null' ? null : text);
    const { parameters = new Map<string, Expression>() } = this.#scope;
    const value = form === 'parameter' ? parameters.get(text) : parseLiteral(text, form);
    if (value) return value;
    if (form !== 'parameter') throw new AssayError(`"${text}" is not ${LITERAL_HINTS[form] ?? `a ${form}`}`);
    throw new AssayError(`"${text}" is not declared under params.${suggest(text, [...parameters.keys()])}`);
  }

  #path({ segments: [head, ...rest] }: PathSyntax): Expression | undefined {
    if (head === null) {
      if (!this.#elements[0]) throw new AssayError('~ stands for an element only inside any (…) or all (…)');
      return rest.reduce(member, this.#elements[0]);
    }
    const path = [head, ...rest];
    const owner = this.#elements.find(({ type }) => type.kind === 'record' && matchName(head, type.members.keys()));
    if (owner) return path.reduce(member, owner);
    for (let length = path.length; length > 0; length--) {
      const field = this.#scope.field(path.slice(0, length));
      const isWhole = length === path.length;
      if (field && (isWhole || field.type.kind === 'list' || field.type.kind === 'record'))
        return path.slice(length).reduce(member, field);
    }
    return undefined;
  }

  #test({ name, args, negated }: TestSyntax): Expression {
    if (!this.#isLusid) {
      const truth = call(name, ...args.map((arg) => this.bind(arg)));
      return negated ? call('not', truth) : truth;
    }
    const operands = args.map((arg, i) => {
      const isBareWord = i > 0 && arg.kind === 'path' && arg.segments.length === 1 && !this.#path(arg);
      return isBareWord ? literal(arg.segments[0]) : this.bind(arg);
    });
    return lusidTest(name, operands, negated);
  }

  #quantifier({ name, negated, ...node }: QuantifierSyntax): Expression {
    const list = this.bind(node.list);
    if (list.type.kind !== 'list') throw new AssayError(`${name} needs a list, not ${describe(list)}`);
    const element: Element = { kind: 'element', type: elementType(list), depth: this.#elements.length };
    this.#elements.unshift(element);
    const body = asCondition(this.bind(node.body));
    this.#elements.shift();
    if (!body) throw new AssayError(`${name} needs a condition in its brackets`);
    const truths: Expression = { kind: 'each', type: { kind: 'list', element: BOOLEAN }, list, element, body };
    if (this.#isLusid) return lusidTest(name, [truths], negated);
    return negated ? call('not', call(name, truths)) : call(name, truths);
  }
}

function member(owner: Expression, key: string): Expression {
  if (owner.type.kind === 'list' && /^\d{1,9}$/.test(key)) return call('[]', owner, literal(Number(key)));
  const members = owner.type.kind === 'record' ? [...owner.type.members.keys()] : [];
  const name = matchName(key, members);
  if (name === undefined) throw new AssayError(`${describe(owner)} has no member "${key}".${suggest(key, members)}`);
  return call('[]', owner, literal(name));
}
