import type Big from 'big.js';
import { asNumber, asTyped, describe, formOf, fromText, guessOf, unify } from './coerce.ts';
import { fitsPrecision, toFloat } from './decimal.ts';
import { AssayError } from './errors.ts';
import { RESCALE } from './functions/arithmetic.ts';
import { DEFINITIONS } from './functions/catalogue.ts';
import type { FunctionDefinition, Parameter } from './functions/definition.ts';
import { typedLiteral } from './literals.ts';
import type { Expression } from './tree.ts';
import { decimal, FLOAT, NULL, widest } from './types.ts';

const IMPOSSIBLE = Number.POSITIVE_INFINITY;

const isUnbounded = ({ type }: Expression): boolean => type.kind === 'decimal' && type.isUnbounded === true;

interface Candidate {
  definition: FunctionDefinition;
  parameters: readonly Parameter[];
  cost: number;
}

/** A call of the catalogue function whose parameters need the least conversion of these arguments. */
export function applyOverload(name: string, args: readonly Expression[]): Expression {
  const overloads = DEFINITIONS.filter((definition) => definition.name === name);
  const candidates = overloads.flatMap((definition) => candidate(definition, args)).sort((a, b) => a.cost - b.cost);
  for (const { definition, parameters } of candidates) {
    // Stored text may convert to a decimal or to a float, so the choice is made again once that is known.
    const typed = args.map((arg, i) => convertText(arg, parameters[i] as Parameter));
    if (typed.some((arg, i) => arg !== args[i])) return applyOverload(name, typed);

    const fitted = fit(args, parameters);
    const type = typeof definition.returns === 'function' ? definition.returns(fitted) : definition.returns;
    if (type?.kind === 'null') return typedLiteral(NULL, null);
    if (!type) continue;
    const staysUnbounded = type.kind === 'decimal' && fitted.some(isUnbounded);
    return { kind: 'call', type: staysUnbounded ? { ...type, isUnbounded: true } : type, definition, args: fitted };
  }
  const usage = overloads[0]?.docs ? `. It is written: ${overloads[0].docs[0]}` : '';
  throw new AssayError(`${name} cannot take ${args.map(describe).join(' and ') || 'no arguments'}${usage}`);
}

function candidate(definition: FunctionDefinition, args: readonly Expression[]): Candidate[] {
  const declared = definition.parameters;
  const parameters =
    typeof declared === 'function' ? declared(args.length) : declared.length === args.length && declared;
  if (!parameters) return [];
  const cost = args.reduce((sum, arg, i) => sum + costOf(arg, parameters[i] as Parameter), 0);
  return cost === IMPOSSIBLE ? [] : [{ definition, parameters, cost }];
}

function costOf(arg: Expression, parameter: Parameter): number {
  const { kind } = arg.type;
  if (parameter === kind || parameter === 'any') return 0;
  if (parameter === 'same' || parameter === 'ordered' || parameter === 'printed') {
    return kind === 'list' || kind === 'record' ? IMPOSSIBLE : 0;
  }
  if (kind === 'null') return parameter === 'list' || parameter === 'record' ? IMPOSSIBLE : 0;
  if (parameter === 'float' && kind === 'decimal') return 1;
  if (parameter === 'text') return asTyped(arg) ? 1 : IMPOSSIBLE;
  const form = formOf(parameter);
  if (form === 'number' && asNumber(arg)) return 1;
  if (kind !== 'text' || !form) return IMPOSSIBLE;
  if (arg.kind === 'literal') return fromText(arg, form) ? 2 : IMPOSSIBLE;
  if (arg.kind !== 'field' || !arg.convertible || form === 'duration') return IMPOSSIBLE;
  return guessOf(arg) === form ? 2 : 5;
}

function convertText(arg: Expression, parameter: Parameter): Expression {
  const form = formOf(parameter);
  if (parameter === 'text') return asTyped(arg) ?? arg;
  if (form === 'number' && asNumber(arg)) return asNumber(arg) as Expression;
  return (arg.type.kind === 'text' && form && fromText(arg, form)) || arg;
}

function fit(args: readonly Expression[], parameters: readonly Parameter[]): Expression[] {
  const isShared = (i: number): boolean => parameters[i] === 'same' || parameters[i] === 'ordered';
  const compared = comparable(
    args.filter((_, i) => isShared(i)),
    parameters.includes('ordered'),
  );
  const shared = aligned(compared).reverse();
  return args.map((arg, i) => {
    if (isShared(i)) return shared.pop() ?? arg;
    if (parameters[i] === 'printed') return printed(arg);
    return parameters[i] === 'float' ? asFloat(arg) : arg;
  });
}

/** The operands converted to one type, as a comparison converts them. */
export function comparable(operands: readonly Expression[], isOrdered = false): Expression[] {
  const unified = unify(operands, isOrdered);
  return unified.some(({ type }) => type.kind === 'float') ? unified.map(asFloat) : [...unified];
}

/**
 * Decimals brought to one scale, where the engine would round the finer ones to make room for the larger. A constant too
 * large for that scale makes them all floats.
 */
function aligned(operands: readonly Expression[]): Expression[] {
  if (operands.some(isUnbounded)) return [...operands];
  const { scale } = widest(operands.map(({ type }) => type));
  const isTooLarge = (operand: Expression): boolean =>
    operand.kind === 'literal' && operand.type.kind === 'decimal' && !fitsPrecision(operand.value as Big, scale);
  if (operands.some(isTooLarge)) return operands.map(asFloat);
  return operands.map((operand) => {
    if (operand.type.kind !== 'decimal' || operand.type.scale === scale) return operand;
    const type = decimal(operand.type.digits, scale);
    return operand.kind === 'literal'
      ? typedLiteral(type, operand.value)
      : { kind: 'call', type, definition: RESCALE, args: [operand] };
  });
}

/** A single value as text: as it was typed, where it was. */
export function printed(value: Expression): Expression {
  return asTyped(value) ?? (value.type.kind === 'text' ? value : applyOverload('to_text', [value]));
}

function asFloat(number: Expression): Expression {
  if (number.type.kind !== 'decimal') return number;
  return number.kind === 'literal'
    ? typedLiteral(FLOAT, toFloat(number.value as Big))
    : applyOverload('to_float', [number]);
}
