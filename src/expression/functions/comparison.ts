import type Big from 'big.js';
import { amongSql, decimalSql, literalSql, quoteText, usingAll } from '../sql-text.ts';
import { compareText } from '../text-order.ts';
import type { Expression, Literal } from '../tree.ts';
import { BOOLEAN, decimal, type Type, type Value } from '../types.ts';
import { atLeast, type FunctionDefinition, native, type Site, strictAt } from './definition.ts';
import { sharedType } from './logic.ts';

type Compare = (a: Value, b: Value) => number;

export function comparator(type: Type): Compare {
  if (type.kind === 'decimal') return (a, b) => (a as Big).cmp(b as Big);
  if (type.kind === 'text') return compareText as Compare;
  return (a, b) => Number((a as number) > (b as number)) - Number((a as number) < (b as number));
}

const comparatorAt = (site: Site): Compare => comparator(sharedType(site.args));

function comparison(name: string, word: string, holds: (order: number) => boolean): FunctionDefinition {
  const parameter = /[<>]/.test(name) ? 'ordered' : 'same';
  return {
    name,
    docs: [`a ${name} b, a ${word} b`, 'Unknown if either side is missing.'],
    parameters: [parameter, parameter],
    returns: BOOLEAN,
    sql: ([a, b]) => `${a} ${name} ${b}`,
    js: strictAt((site) => {
      const compare = comparatorAt(site);
      return (a: Value, b: Value) => holds(compare(a, b));
    }),
  };
}

/** The least or the greatest of the values that are present. */
export function extreme(values: readonly Value[], compare: Compare, sign: 1 | -1): Value {
  return values.reduce(
    (best, value) => (value !== null && (best === null || compare(value, best) * sign > 0) ? value : best),
    null,
  );
}

function extremeOf(name: 'min' | 'max', sqlName: string, sign: 1 | -1): FunctionDefinition {
  return {
    name,
    docs: [`${name}(a, b, …), ${sqlName}(a, b, …), ${name}(list)`, `The ${sqlName} of the values that are present.`],
    parameters: atLeast(2, 'ordered'),
    returns: sharedType,
    sql: native(sqlName),
    js: (args, site) => {
      const compare = comparatorAt(site);
      return (row) =>
        extreme(
          args.map((arg) => arg(row)),
          compare,
          sign,
        );
    },
  };
}

/** Past this many, numbers are looked up by their digits, which is as quick for any number of them. */
const MOST_NUMBERS_COMPARED = 48;

function amongConstantsSql(subject: string, constants: readonly Literal[], type: Type): string {
  if (type.kind !== 'decimal' || constants.length <= MOST_NUMBERS_COMPARED) {
    return amongSql(
      subject,
      constants.map(({ value }) => literalSql(type, value)),
    );
  }
  const digits = constants.map(({ value }) => quoteText((value as Big).toFixed(type.scale)));
  return amongSql(`cast(cast(${subject} as ${decimalSql(decimal(type.digits + 1, type.scale))}) as varchar)`, digits);
}

const isConstant = (item: Expression | undefined): item is Literal => item?.kind === 'literal' && item.value !== null;

/** Items that are not plain constants are compared one by one, as the engine would fold them into a join. */
function inSql([subject = '', ...items]: readonly string[], { args }: Site): string {
  const constants = args.slice(1).filter(isConstant);
  const computed = items.filter((_, i) => !isConstant(args[i + 1]));
  return usingAll([subject, ...computed] as const, ([a, ...others]) => {
    const tests = others.map((other) => `${a} = ${other}`);
    if (constants.length > 0) tests.unshift(amongConstantsSql(a, constants, sharedType(args)));
    return tests.join(' or ');
  });
}

export const comparisonFunctions: FunctionDefinition[] = [
  comparison('=', 'eq', (order) => order === 0),
  comparison('!=', 'neq', (order) => order !== 0),
  comparison('<', 'lt', (order) => order < 0),
  comparison('<=', 'lte', (order) => order <= 0),
  comparison('>', 'gt', (order) => order > 0),
  comparison('>=', 'gte', (order) => order >= 0),
  {
    name: 'between',
    docs: ['a between low and high', 'Both bounds are included.'],
    parameters: ['ordered', 'ordered', 'ordered'],
    returns: BOOLEAN,
    // The engine plans the subject once for each bound.
    sql: (args) => usingAll(args, ([a, low, high]) => `${a} between ${low} and ${high}`),
    js: ([subject, lowest, highest], site) => {
      const compare = comparatorAt(site);
      return (row) => {
        const [a, low, high] = [subject(row), lowest(row), highest(row)];
        if (a === null) return null;
        if ((low !== null && compare(a, low) < 0) || (high !== null && compare(a, high) > 0)) return false;
        return low === null || high === null ? null : true;
      };
    },
  },
  {
    name: 'in',
    docs: [
      'a in (b, c, …), a not in (b, c, …)',
      'Unknown if `a` is missing, or if nothing matches and the list holds a null.',
    ],
    parameters: atLeast(2, 'same'),
    returns: BOOLEAN,
    sql: inSql,
    js: ([subject, ...list], site) => {
      const compare = comparatorAt(site);
      return (row) => {
        const a = subject(row);
        if (a === null) return null;
        let result: false | null = false;
        for (const item of list) {
          const value = item(row);
          if (value === null) result = null;
          else if (compare(a, value) === 0) return true;
        }
        return result;
      };
    },
  },
  {
    name: 'differs',
    docs: ['a is distinct from b', 'As `!=`, but a missing value equals only another missing value. Never unknown.'],
    parameters: ['same', 'same'],
    returns: BOOLEAN,
    sql: ([a, b]) => `${a} is distinct from ${b}`,
    js: ([left, right], site) => {
      const compare = comparatorAt(site);
      return (row) => {
        const [a, b] = [left(row), right(row)];
        return a === null || b === null ? a !== b : compare(a, b) !== 0;
      };
    },
  },
  {
    name: 'nullif',
    docs: ['nullif(a, b)', 'Null if `a` equals `b`, else `a`.'],
    parameters: ['same', 'same'],
    returns: sharedType,
    sql: (args) => usingAll(args, ([a, b]) => `case when ${a} = ${b} then null else ${a} end`),
    js: ([left, right], site) => {
      const compare = comparatorAt(site);
      return (row) => {
        const [a, b] = [left(row), right(row)];
        return a !== null && b !== null && compare(a, b) === 0 ? null : a;
      };
    },
  },
  extremeOf('min', 'least', -1),
  extremeOf('max', 'greatest', 1),
];
