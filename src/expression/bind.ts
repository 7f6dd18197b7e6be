import { call } from './call.ts';
import { describe, fromText } from './coerce.ts';
import { AssayError, ExpressionError, suggest } from './errors.ts';
import { elementType } from './functions/lists.ts';
import { literal, parseLiteral } from './literals.ts';
import { lusidCall, lusidTest, lusidVerdict } from './lusid.ts';
import { matchName } from './names.ts';
import { parseExpression } from './parse.ts';
import { isRepeatable, sharing } from './sharing.ts';
import {
  childrenOf,
  type Flavour,
  type LiteralSyntax,
  type LookupSyntax,
  type PathSyntax,
  type QuantifierSyntax,
  type Syntax,
} from './syntax.ts';
import type { Expression, Variable } from './tree.ts';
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

/** Each level multiplies the work by the length of a list. */
const MAX_NESTED_QUANTIFIERS = 4;

/** With one argument, these read like SQL's aggregates. */
const OVER_ROWS = /^(sum|avg|average|min|max|count)$/;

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
  readonly #elements: Variable[] = [];

  constructor(text: string, scope: Scope, flavour: Flavour) {
    this.#text = text;
    this.#scope = scope;
    this.#isLusid = flavour !== 'assay';
  }

  bind(node: Syntax): Expression {
    return this.#at(node, () => this.#bind(node));
  }

  /** Points an error that has no place yet at this node. */
  #at(node: Syntax, work: () => Expression): Expression {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof AssayError) || error instanceof ExpressionError) throw error;
      throw new ExpressionError(error.message, this.#text, node.at);
    }
  }

  #bind(node: Syntax): Expression {
    switch (node.kind) {
      case 'literal':
        return this.#literal(node);
      case 'path': {
        const found = this.#path(node);
        if (found) return found;
        throw this.#scope.unknown(node.segments.join('.'));
      }
      case 'test': {
        const operands = node.args.map((arg, i) => (i > 0 ? this.#comparand(arg) : this.bind(arg)));
        const isNull = (arg: Syntax): boolean => arg.kind === 'literal' && arg.form === 'null';
        if (/^!?=$/.test(node.name) && node.args[0]?.kind === 'path' && node.args.some(isNull) && !this.#isLusid) {
          throw new AssayError('a comparison with null is never true or false. Write "is null" or "is not null"');
        }
        return this.#test(node.name, operands, node.negated);
      }
      case 'lookup':
        return this.#lookup(node);
      case 'quantifier':
        return this.#quantifier(node);
      case 'call': {
        if (node.name === 'now' && node.args.length === 0) return this.#scope.now;
        if (node.name === 'today' && node.args.length === 0) return call('date', this.#scope.now);
        const args = node.args.map((arg) => this.bind(arg));
        if (OVER_ROWS.test(node.name) && args.length === 1 && args[0]?.type.kind !== 'list' && !this.#isLusid) {
          throw new AssayError(
            `an expression sees one row, so ${node.name} takes several values or a list. For a whole column, use the aggregate check`,
          );
        }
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

  /** What a subject is compared with. To LUSID, a bare word that names nothing is text. */
  #comparand(node: Syntax): Expression {
    return this.#at(node, () => {
      const isBareWord = this.#isLusid && node.kind === 'path' && node.segments.length === 1 && !this.#path(node);
      return isBareWord ? literal(node.segments[0]) : this.#bind(node);
    });
  }

  #test(name: string, operands: readonly Expression[], negated: boolean): Expression {
    if (this.#isLusid) return lusidTest(name, operands, negated);
    const truth = call(name, ...operands);
    return negated ? call('not', truth) : truth;
  }

  #lookup(node: LookupSyntax): Expression {
    const keys = new Set(node.arms.map(([key]) => key));
    const parts = childrenOf(node);
    const operands = parts.map((part) => (keys.has(part) ? this.#comparand(part) : this.bind(part)));
    const build = ([subject, ...rest]: readonly Expression[]): Expression => {
      const branches = rest.map((operand, i) => {
        const part = parts[i + 1] as Syntax;
        return keys.has(part)
          ? this.#at(part, () => this.#test('=', [subject as Expression, operand], false))
          : operand;
      });
      return call('if', ...branches);
    };
    // Sharing computes every result, chosen or not, so it is kept for subjects that need it.
    return isRepeatable(operands[0] as Expression) ? build(operands) : sharing(operands, build);
  }

  #quantifier({ name, negated, ...node }: QuantifierSyntax): Expression {
    const list = this.bind(node.list);
    if (list.type.kind !== 'list') throw new AssayError(`${name} needs a list, not ${describe(list)}`);
    const depth = this.#elements.length;
    if (depth === MAX_NESTED_QUANTIFIERS) throw new AssayError(`any and all nest at most ${depth} deep`);
    const element: Variable = { kind: 'variable', type: elementType(list), name: `element_${depth}` };
    this.#elements.unshift(element);
    const body = asCondition(this.bind(node.body));
    this.#elements.shift();
    if (!body) throw new AssayError(`${name} needs a condition in its brackets`);
    const truths: Expression = { kind: 'each', type: { kind: 'list', element: BOOLEAN }, list, element, body };
    return this.#test(name, [truths], negated);
  }
}

function member(owner: Expression, key: string): Expression {
  if (owner.type.kind === 'list' && /^\d{1,9}$/.test(key)) return call('[]', owner, literal(Number(key)));
  const members = owner.type.kind === 'record' ? [...owner.type.members.keys()] : [];
  const name = matchName(key, members);
  if (name === undefined) throw new AssayError(`${describe(owner)} has no member "${key}".${suggest(key, members)}`);
  return call('[]', owner, literal(name));
}
