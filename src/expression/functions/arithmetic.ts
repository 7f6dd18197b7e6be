import type Big from 'big.js';
import { divideDecimals, withinPrecision } from '../decimal.ts';
import { decimalSql, using, withoutNaN } from '../sql-text.ts';
import type { Expression } from '../tree.ts';
import { type DecimalType, decimal, FLOAT, MAX_PRECISION, shapeOf, widest } from '../types.ts';
import { type FunctionDefinition, type Site, strict, strictAt } from './definition.ts';

export const QUOTIENT_SCALE = 12;

/** Past this many places a decimal has too few digits left before its point, so the float overload takes over. */
const MAX_EXACT_SCALE = 24;

export const notNaN = (value: number): number | null => (Number.isNaN(value) ? null : value);

const shapesOf = (args: readonly Expression[]): [DecimalType, DecimalType] => [
  shapeOf(args[0]?.type),
  shapeOf(args[1]?.type),
];

/** An operand with the precision of the result, as the engine would otherwise overflow at the operand's own width. */
function widened(sql: string, site: Site, index: number): string {
  const result = shapeOf(site.type);
  const { scale } = shapeOf(site.args[index]?.type);
  return `cast(${sql} as ${decimalSql(decimal(result.digits + result.scale - scale, scale))})`;
}

interface Operator {
  name: string;
  description: string;
  shape: (a: DecimalType, b: DecimalType) => DecimalType | undefined;
  exact: (a: Big, b: Big, result: DecimalType) => Big;
  float: (a: number, b: number) => number;
  /** Makes a zero on the right give null. */
  divides?: true;
  sql?: FunctionDefinition['sql'];
}

function operator({ name, description, shape, exact, float, divides, sql }: Operator): FunctionDefinition[] {
  const right = (b: string): string => (divides ? using(b, (divisor) => `nullif(${divisor}, 0)`) : b);
  return [
    {
      name,
      docs: [`a ${name} b`, description],
      parameters: ['decimal', 'decimal'],
      returns: (args) => shape(...shapesOf(args)),
      sql: sql ?? (([a, b], site) => `${widened(a, site, 0)} ${name} ${right(widened(b, site, 1))}`),
      js: strictAt((site) => {
        const result = shapeOf(site.type);
        return (a: Big, b: Big) => (divides && b.eq(0) ? null : withinPrecision(exact(a, b, result), result));
      }),
    },
    {
      name,
      parameters: ['float', 'float'],
      returns: FLOAT,
      sql: ([a, b]) => withoutNaN(`(cast(${a} as double) ${name} ${right(b)})`),
      js: strict((a: number, b: number) => (divides && b === 0 ? null : notNaN(float(a, b)))),
    },
  ];
}

function withCarry(a: DecimalType, b: DecimalType): DecimalType {
  const { digits, scale } = widest([a, b]);
  return decimal(digits + 1, scale);
}

/** The engine divides decimals as doubles, so this divides their digits as integers and rounds half away from zero. */
function exactQuotient([a, b]: readonly [string, string, ...string[]], site: Site): string {
  const [left, right] = shapesOf(site.args);
  const { scale } = shapeOf(site.type);
  const digitsOf = (sql: string, shape: DecimalType): string =>
    shape.scale === 0
      ? `cast(${sql} as hugeint)`
      : `cast(replace(cast(cast(${sql} as ${decimalSql(shape)}) as varchar), '.', '') as hugeint)`;
  const dividend = `(${digitsOf(a, left)} * 1${'0'.repeat(scale + right.scale - left.scale)})`;
  const quotient = using(dividend, (n) =>
    using(digitsOf(b, right), (d) => `((${n} + sign(${n}) * (abs(${d}) >> 1)) // nullif(${d}, 0))`),
  );
  return `cast(${quotient} as decimal(${MAX_PRECISION}, 0)) * 0.${'1'.padStart(scale, '0')}`;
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
    exact: (a, b, { scale }) => divideDecimals(a, b, scale),
    float: (a, b) => a / b,
    divides: true,
    sql: exactQuotient,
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
    sql: ([a, b]) => withoutNaN(`pow(${a}, ${b})`),
    // C gives 1 for these two cases, where JavaScript gives NaN.
    js: strict((a: number, b: number) => (Math.abs(a) === 1 && !Number.isFinite(b) ? 1 : notNaN(a ** b))),
  },
];
