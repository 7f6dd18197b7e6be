import { call } from './call.ts';
import { literal } from './literals.ts';
import { comparable } from './overloads.ts';
import { toClosure } from './to-closure.ts';
import type { Expression } from './tree.ts';

/** LUSID's meanings, written in terms of Assay's functions. */

const orFalse = (truth: Expression): Expression => call('coalesce', truth, literal(false));

/** Text compares ignoring case, and a missing value matches nothing but `not exists`: not even `neq` or `not in`. */
export function lusidTest(name: string, operands: readonly Expression[], negated: boolean): Expression {
  const isPattern = name === 'matches';
  const typed = /^(?:[<>!]?=|[<>]|in|between)$/.test(name) ? comparable(operands, /[<>]|between/.test(name)) : operands;
  const folded = typed.map((operand) => (operand.type.kind === 'text' && !isPattern ? lowered(operand) : operand));
  const truth = call(name, ...folded);
  return orFalse(negated ? call('not', truth) : truth);
}

function lowered(text: Expression): Expression {
  const folded = call('lower', text);
  // A constant stays a constant, which `like` needs.
  return text.kind === 'literal' ? literal(toClosure(folded)({}) as string) : folded;
}

/** In arithmetic a missing number counts as 0, and so does a division by 0. */
export function lusidCall(name: string, args: readonly Expression[]): Expression {
  const plain = call(name, ...args);
  const isNumber = ({ type }: Expression): boolean => type.kind === 'decimal' || type.kind === 'float';
  const isOnTimes = args.some(({ type }) => type.kind === 'duration' || type.kind === 'time');
  if (!/^(?:[-+*/^]|negate)$/.test(name) || !isNumber(plain) || isOnTimes) return plain;
  const orZero = (number: Expression): Expression =>
    number.kind === 'literal' && isNumber(number) ? number : call('coalesce', number, literal(0));
  return orZero(call(name, ...args.map(orZero)));
}

/** A formula may give its verdict as the text 'true' or 'false', and no verdict is a breach. */
export function lusidVerdict(result: Expression): Expression {
  return orFalse(result.type.kind === 'text' ? call('to_boolean', result) : result);
}
