import type Big from 'big.js';
import { guessOf } from './coerce.ts';
import { AssayError, suggest } from './errors.ts';
import { ALIASES, DEFINITIONS } from './functions/catalogue.ts';
import { likeToPattern } from './functions/patterns.ts';
import { integerOf, literal, textOf } from './literals.ts';
import { applyOverload } from './overloads.ts';
import type { Expression } from './tree.ts';

type Args = readonly [Expression, Expression, ...Expression[]];

/** Builds a typed call, converting its arguments as needed. Throws an `AssayError` if they do not fit. */
export function call(written: string, ...args: Expression[]): Expression {
  const name = ALIASES.get(written) ?? written;
  const derived = args.length > 0 ? DERIVED.get(name)?.(args as unknown as Args) : undefined;
  if (derived) return derived;
  if (DERIVED.has(name) || DEFINITIONS.some((definition) => definition.name === name)) return applyOverload(name, args);
  const names = new Set([...DEFINITIONS.map((definition) => definition.name), ...DERIVED.keys(), 'now', 'today']);
  throw new AssayError(
    `there is no function "${written}".${suggest(
      written,
      [...names].filter((known) => /^\w/.test(known)),
    )}`,
  );
}

/**
 * Two stored texts that both look like numbers or times are equal by value, so that 1.5 equals 1.50. Equality does not
 * need the conversion, so values that do not convert are compared as typed and are no breach for that.
 */
export function convertedPair(a: Expression, b: Expression): [Expression, Expression] | undefined {
  if (a.kind !== 'field' || b.kind !== 'field' || !a.convertible || !b.convertible) return undefined;
  const family = guessOf(a);
  if (family === 'text' || family === 'code' || family !== guessOf(b)) return undefined;
  return [
    { ...a.convertible.convert(family), unconvertible: undefined },
    { ...b.convertible.convert(family), unconvertible: undefined },
  ];
}

function equalByValue(name: '=' | '!='): (args: Args) => Expression | undefined {
  return ([a, b]) => {
    const pair = convertedPair(a, b);
    return pair && call('coalesce', applyOverload(name, pair), applyOverload(name, [a, b]));
  };
}

const isDuration = ({ type }: Expression): boolean => type.kind === 'duration';
const inMicros = (operand: Expression): Expression => (isDuration(operand) ? call('microseconds', operand) : operand);
const orZero = (number: Expression): Expression => call('coalesce', number, literal(0));
const total = (terms: Expression[]): Expression => terms.reduce((sum, term) => call('+', sum, term));
const MAX_EXACT_EXPONENT = 4;

/** Calls that are written in terms of others, so that neither back end has to know them. Undefined leaves a call as it is. */
const DERIVED = new Map<string, (args: Args) => Expression | undefined>([
  ['=', equalByValue('=')],
  ['!=', equalByValue('!=')],
  [
    'differs',
    ([a, b]) =>
      b && convertedPair(a, b) ? call('coalesce', call('!=', a, b), applyOverload('differs', [a, b])) : undefined,
  ],
  [
    'negate',
    ([a]) => (a.kind === 'literal' && a.type.kind === 'decimal' ? literal((a.value as Big).neg()) : undefined),
  ],
  [
    '*',
    ([a, b]) =>
      isDuration(a) === isDuration(b) ? undefined : call('from_microseconds', call('*', inMicros(a), inMicros(b))),
  ],
  [
    '/',
    ([a, b]) => {
      if (!isDuration(a)) return undefined;
      const quotient = call('/', inMicros(a), inMicros(b));
      return isDuration(b) ? quotient : call('from_microseconds', quotient);
    },
  ],
  [
    '^',
    ([base, exponent, extra]) => {
      const times = integerOf(exponent) ?? 0;
      if (extra || times < 1 || times > MAX_EXACT_EXPONENT) return undefined;
      return new Array<Expression>(times)
        .fill(base)
        .reduce((product, factor) => call('*', product, factor), literal(1));
    },
  ],
  [
    'like',
    ([text, like]) => {
      const pattern = textOf(like);
      if (pattern === undefined) throw new AssayError('like needs a constant pattern');
      return call('matches', text, literal(likeToPattern(pattern)));
    },
  ],
  [
    'sum',
    (args) =>
      args[0].type.kind === 'list'
        ? undefined
        : call('if', call('or', ...args.map((arg) => call('exists', arg))), total(args.map(orZero))),
  ],
  [
    'average',
    (args) => {
      const count =
        args[0].type.kind === 'list'
          ? call('count', ...args)
          : total(args.map((arg) => call('if', call('exists', arg), literal(1), literal(0))));
      return call('/', call('sum', ...args), count);
    },
  ],
]);
