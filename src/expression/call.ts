import type Big from 'big.js';
import { guessOf } from './coerce.ts';
import { AssayError, suggest } from './errors.ts';
import { ALIASES, DEFINITIONS } from './functions/catalogue.ts';
import { likeToPattern } from './functions/patterns.ts';
import { integerOf, literal, textOf } from './literals.ts';
import { applyOverload } from './overloads.ts';
import { sharing } from './sharing.ts';
import type { Expression } from './tree.ts';
import { type Family, familyOf } from './types.ts';

type Args = readonly [Expression, ...Expression[]];

/** Builds a typed call, converting its arguments as needed. Throws an `AssayError` if they do not fit. */
export function call(written: string, ...args: Expression[]): Expression {
  const name = ALIASES.get(written) ?? written;
  if (!DERIVED.has(name) && !DEFINITIONS.some((definition) => definition.name === name)) throw unknownFunction(written);
  const derived = args.length > 0 ? DERIVED.get(name)?.(args as readonly Expression[] as Args) : undefined;
  return derived ?? applyOverload(name, args);
}

function unknownFunction(name: string): AssayError {
  const names = new Set([...DEFINITIONS.map((definition) => definition.name), ...DERIVED.keys(), 'now', 'today']);
  const words = [...names].filter((known) => /^\w/.test(known));
  return new AssayError(`there is no function "${name}".${suggest(name, words)}`);
}

/**
 * Two untyped texts that both look like numbers or times are equal by value, so that 1.5 equals 1.50. Equality does not
 * need the conversion, so values that do not convert are compared as typed and are no breach for that.
 */
export function convertedPair(a: Expression, b: Expression): [Expression, Expression] | undefined {
  if (a.kind !== 'field' || b.kind !== 'field' || !a.convertible?.isUntyped || !b.convertible?.isUntyped)
    return undefined;
  const family = guessOf(a);
  if (family === 'text' || family === 'code' || family !== guessOf(b)) return undefined;
  return [
    { ...a.convertible.convert(family), unconvertible: undefined },
    { ...b.convertible.convert(family), unconvertible: undefined },
  ];
}

/** Undefined leaves the call to the catalogue. */
type Derivation = (args: Args) => Expression | undefined;

function binary(derive: (a: Expression, b: Expression) => Expression | undefined): Derivation {
  return ([a, b, extra]) => (b && !extra ? derive(a, b) : undefined);
}

function byValue(name: '=' | '!=' | 'differs'): Derivation {
  return binary((a, b) => {
    const pair = convertedPair(a, b);
    return pair && call('coalesce', applyOverload(name === '=' ? '=' : '!=', pair), applyOverload(name, [a, b]));
  });
}

/** A column is converted in its own spelling, as it would be unasked, except that what does not convert is null. */
function asRead(family: Family): Derivation {
  return ([a, extra]) => {
    if (extra || a.kind !== 'field') return undefined;
    const converted = a.asTyped && familyOf(a.type.kind) === family ? a : a.convertible?.convert(family);
    return converted && { ...converted, unconvertible: undefined };
  };
}

const negative: Derivation = ([a, extra]) =>
  !extra && a.kind === 'literal' && a.type.kind === 'decimal' ? literal((a.value as Big).neg()) : undefined;

const isDuration = ({ type }: Expression): boolean => type.kind === 'duration';
const inMicros = (operand: Expression): Expression => (isDuration(operand) ? call('microseconds', operand) : operand);

function product(a: Expression, b: Expression): Expression | undefined {
  return isDuration(a) === isDuration(b) ? undefined : call('from_microseconds', call('*', inMicros(a), inMicros(b)));
}

function quotient(a: Expression, b: Expression): Expression | undefined {
  if (!isDuration(a)) return undefined;
  const ratio = call('/', inMicros(a), inMicros(b));
  return isDuration(b) ? ratio : call('from_microseconds', ratio);
}

const MAX_EXACT_EXPONENT = 4;

function exactPower(base: Expression, exponent: Expression): Expression | undefined {
  const times = integerOf(exponent) ?? 0;
  if (times < 1 || times > MAX_EXACT_EXPONENT || isDuration(base)) return undefined;
  return sharing([base] as const, ([factor]) =>
    new Array<Expression>(times).fill(factor).reduce((a, b) => call('*', a, b), literal(1)),
  );
}

function like(text: Expression, pattern: Expression): Expression {
  const constant = textOf(pattern);
  if (constant === undefined) throw new AssayError('like needs a constant pattern');
  return call('matches', text, literal(likeToPattern(constant)));
}

/** Adds by halves, so that many terms make a shallow tree. */
function total(terms: readonly Expression[]): Expression {
  if (terms.length === 1) return terms[0] as Expression;
  const half = Math.ceil(terms.length / 2);
  return call('+', total(terms.slice(0, half)), total(terms.slice(half)));
}

function sum(args: Args): Expression | undefined {
  if (args[0].type.kind === 'list') return undefined;
  return sharing(args, (terms) => {
    const isAnyPresent = call('or', ...terms.map((term) => call('exists', term)));
    return call('if', isAnyPresent, total(terms.map((term) => call('coalesce', term, literal(0)))));
  });
}

function average(args: Args): Expression {
  return sharing(args, (terms) => {
    const count =
      terms[0].type.kind === 'list'
        ? call('count', ...terms)
        : total(terms.map((term) => call('if', call('exists', term), literal(1), literal(0))));
    return call('/', call('sum', ...terms), count);
  });
}

/** Calls that are written in terms of others, so that neither back end has to know them. */
const DERIVED = new Map<string, Derivation>([
  ['=', byValue('=')],
  ['!=', byValue('!=')],
  ['differs', byValue('differs')],
  ['negate', negative],
  ['*', binary(product)],
  ['/', binary(quotient)],
  ['^', binary(exactPower)],
  ['to_number', asRead('number')],
  ['to_time', asRead('time')],
  ['like', binary(like)],
  ['sum', sum],
  ['average', average],
]);
