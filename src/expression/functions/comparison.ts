import type Big from 'big.js';
import { compareText } from '../text-order.ts';
import { BOOLEAN, type Type, type Value } from '../types.ts';
import { atLeast, type FunctionDefinition, type Site, type SqlSite, strictAt } from './definition.ts';
import { sharedType } from './logic.ts';

type Compare = (a: Value, b: Value) => number;

export function comparator(type: Type): Compare {
  if (type.kind === 'decimal') return (a, b) => (a as Big).cmp(b as Big);
  if (type.kind === 'text') return compareText as Compare;
  return (a, b) => Number((a as number) > (b as number)) - Number((a as number) < (b as number));
}

const comparatorAt = (site: Site): Compare => comparator(sharedType(site.args));

/** The operands of a function that ranks them. */
export const rankedSql = (operands: readonly string[], { args, dialect }: SqlSite): string[] =>
  operands.map((operand) => dialect.ranked(operand, sharedType(args)));

function comparison(name: string, word: string, holds: (order: number) => boolean): FunctionDefinition {
  const parameter = /[<>]/.test(name) ? 'ordered' : 'same';
  return {
    name,
    docs: [`a ${name} b, a ${word} b`, 'Unknown if either side is missing.'],
    parameters: [parameter, parameter],
    returns: BOOLEAN,
    sql: (args, site) => (parameter === 'ordered' ? rankedSql(args, site) : args).join(` ${name} `),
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
    // Standard SQL's is null if any value is, so a missing one is replaced by one that is present.
    sql: (args, site) =>
      site.dialect.usingAll(rankedSql(args, site), (values) =>
        site.dialect.using(
          `coalesce(${values.join(', ')})`,
          (present) => `${sqlName}(${values.map((value) => `coalesce(${value}, ${present})`).join(', ')})`,
        ),
      ),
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
    // Engines plan the subject once for each bound.
    sql: (args, site) =>
      site.dialect.usingAll(rankedSql(args, site), ([a, low, high]) => `${a} between ${low} and ${high}`),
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
    sql: ([subject, ...items]) => `${subject} in (${items.join(', ')})`,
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
    sql: ([a, b], { dialect }) => dialect.differs(a, b),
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
    // A result that could only be a bare null would have no type, so it takes that of `b`.
    sql: (operands, { args, dialect }) =>
      args[0]?.type.kind === 'null'
        ? `case when false then ${operands[1]} end`
        : dialect.usingAll(operands, ([a, b]) => `case when ${a} = ${b} then null else ${a} end`),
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
