import type Big from 'big.js';
import { divideDecimals, withinPrecision } from '../decimal.ts';
import type { Dialect } from '../dialect.ts';
import type { Expression } from '../tree.ts';
import { type DecimalType, decimal, FLOAT, shapeOf, widest } from '../types.ts';
import { type FunctionDefinition, type Printer, type Row, type Site, strict, strictAt } from './definition.ts';

export const QUOTIENT_SCALE = 12;

/** Past this many places a decimal has too few digits left before its point, so the float overload takes over. */
const MAX_EXACT_SCALE = 24;

/** Makes a zero give null. */
export const divisorSql = (number: string, dialect: Dialect): string =>
  dialect.using(number, (divisor) => `nullif(${divisor}, 0)`);

export const notNaN = (value: number): number | null => (Number.isNaN(value) ? null : value);

export const shapesOf = (args: readonly Expression[]): [DecimalType, DecimalType] => [
  shapeOf(args[0]?.type),
  shapeOf(args[1]?.type),
];

/** The same number with the places of its call's type. It has no name in the language. */
export const RESCALE: FunctionDefinition = {
  name: 'rescale',
  parameters: ['decimal'],
  returns: ([a]) => a?.type,
  sql: ([a], { type, dialect }) => dialect.widen(a, shapeOf(type)),
  js: strictAt(
    ({ type }) =>
      (a: Big) =>
        withinPrecision(a, shapeOf(type).scale),
  ),
};

type Scales = (a: DecimalType, b: DecimalType, result: DecimalType) => [number, number];

interface Operator {
  name: string;
  description: string;
  shape: (a: DecimalType, b: DecimalType) => DecimalType | undefined;
  /** The places with which each operand is worked on, and with which it must still fit. Default: the result's. */
  scales?: Scales;
  exact: (a: Big, b: Big, result: DecimalType) => Big;
  float: (a: number, b: number) => number;
  /** Makes a zero on the right give null. */
  divides?: true;
  sql?: Printer;
}

function operator({ name, description, shape, scales, exact, float, divides, sql }: Operator): FunctionDefinition[] {
  const right = (b: string, dialect: Dialect): string => (divides ? divisorSql(b, dialect) : b);
  const scalesAt = ({ args, type }: Site): [number, number] =>
    scales?.(...shapesOf(args), shapeOf(type)) ?? [shapeOf(type).scale, shapeOf(type).scale];
  /** The operands take the precision of the result, as the engine would otherwise overflow at their own width. */
  const widenedSql: Printer = (args, site) => {
    const { digits, scale, isUnbounded } = shapeOf(site.type);
    const [a, b = ''] = scalesAt(site).map((places, i) =>
      site.dialect.widen(args[i] as string, { ...decimal(digits + scale - places, places), isUnbounded }),
    );
    return `${a} ${name} ${right(b, site.dialect)}`;
  };
  return [
    {
      name,
      docs: [`a ${name} b`, description],
      parameters: ['decimal', 'decimal'],
      returns: (args) => shape(...shapesOf(args)),
      sql: sql ?? widenedSql,
      js: (args, site) => {
        const result = shapeOf(site.type);
        const operands = scalesAt(site).map((places, i) => (row: Row) => {
          const value = args[i]?.(row) as Big | null;
          return value && withinPrecision(value, places);
        });
        return (row) => {
          const [a, b] = operands.map((operand) => operand(row));
          return !a || !b || (divides && b.eq(0)) ? null : withinPrecision(exact(a, b, result), result.scale);
        };
      },
    },
    {
      name,
      parameters: ['float', 'float'],
      returns: FLOAT,
      sql: ([a, b], { dialect }) => dialect.withoutNaN(`(${dialect.cast(a, FLOAT)} ${name} ${right(b, dialect)})`),
      js: strict((a: number, b: number) => (divides && b === 0 ? null : notNaN(float(a, b)))),
    },
  ];
}

function withCarry(a: DecimalType, b: DecimalType): DecimalType {
  const { digits, scale } = widest([a, b]);
  return decimal(digits + 1, scale);
}

export const arithmeticFunctions: FunctionDefinition[] = [
  ...operator({
    name: '+',
    description: 'Adds numbers, or a duration to a time or a duration.',
    shape: withCarry,
    exact: (a, b) => a.plus(b),
    float: (a, b) => a + b,
  }),
  ...operator({
    name: '-',
    description: 'Subtracts numbers, durations, or a duration from a time. A time less a time is a duration.',
    shape: withCarry,
    exact: (a, b) => a.minus(b),
    float: (a, b) => a - b,
  }),
  ...operator({
    name: '*',
    description: 'Multiplies numbers, or a duration by a number.',
    shape: (a, b) =>
      a.scale + b.scale > MAX_EXACT_SCALE ? undefined : decimal(a.digits + b.digits, a.scale + b.scale),
    scales: (a, b) => [a.scale, b.scale],
    exact: (a, b) => a.times(b),
    float: (a, b) => a * b,
  }),
  ...operator({
    name: '/',
    description: `Divides, to ${QUOTIENT_SCALE} places or the dividend's own if more. Null when dividing by zero. Also divides a duration.`,
    shape: (a, b) => {
      const scale = Math.max(QUOTIENT_SCALE, a.scale);
      return scale + b.scale > MAX_EXACT_SCALE ? undefined : decimal(a.digits + b.scale + 1, scale);
    },
    scales: (_, b, result) => [result.scale + b.scale, b.scale],
    exact: (a, b, { scale }) => divideDecimals(a, b, scale),
    float: (a, b) => a / b,
    divides: true,
    sql: ([a, b], { args, type, dialect }) => {
      const { scale } = shapeOf(type);
      const [{ digits }, divisor] = shapesOf(args);
      return `round(${dialect.widen(a, decimal(digits, scale))} / ${divisorSql(dialect.widen(b, divisor), dialect)}, ${scale})`;
    },
  }),
  ...operator({
    name: '%',
    description: 'The remainder, with the sign of `a`. Null when dividing by zero.',
    shape: (a, b) => widest([a, b]),
    exact: (a, b) => a.mod(b),
    float: (a, b) => a % b,
    divides: true,
  }),
  {
    name: '^',
    docs: ['a ^ b, power(a, b)', 'Exact for a constant whole exponent from 1 to 4; otherwise a float.'],
    parameters: ['float', 'float'],
    returns: FLOAT,
    // Adding 0 turns a negative zero into zero. This is the only function that could tell them apart.
    sql: ([a, b], { dialect }) => dialect.withoutNaN(`power(${dialect.cast(a, FLOAT)} + 0, ${b})`),
    // C gives 1 for these two cases, where JavaScript gives NaN.
    js: strict((a: number, b: number) => (Math.abs(a) === 1 && !Number.isFinite(b) ? 1 : notNaN((a + 0) ** b))),
  },
];
