import Big from 'big.js';
import { AssayError } from '../errors.ts';
import { integerOf } from '../literals.ts';
import type { Expression } from '../tree.ts';
import { type DecimalType, decimal, FLOAT, shapeOf } from '../types.ts';
import { type FunctionDefinition, type Printer, strict, strictAt } from './definition.ts';

interface Unary {
  name: string;
  docs: readonly [string, string];
  sql: (value: string) => string;
  shape: (shape: DecimalType) => DecimalType;
  exact: (value: Big) => Big;
  float: (value: number) => number;
}

function unary({ name, docs, sql, shape, exact, float }: Unary): FunctionDefinition[] {
  return [
    {
      name,
      docs,
      parameters: ['decimal'],
      returns: ([a]) => shape(shapeOf(a?.type)),
      // The cast keeps an integer exact: engines round integers as doubles, and cannot negate their unsigned ones.
      sql: ([a], { args, dialect }) => {
        const operand = shapeOf(args[0]?.type);
        return shape === whole && operand.scale === 0 ? a : sql(dialect.widen(a, operand));
      },
      js: strict(exact),
    },
    { name, parameters: ['float'], returns: FLOAT, sql: ([a]) => sql(a), js: strict(float) },
  ];
}

const MAX_PLACES = 18;

export function placesOf(args: readonly Expression[]): number {
  const places = args.length > 1 ? integerOf(args[1]) : 0;
  if (places === undefined || places < 0 || places > MAX_PLACES) {
    throw new AssayError(`round needs a constant number of places, from 0 to ${MAX_PLACES}`);
  }
  return places;
}

const whole = ({ digits }: DecimalType): DecimalType => decimal(digits + 1, 0);

const roundedSql: Printer = ([a], { args, dialect }) => {
  const shape = shapeOf(args[0]?.type);
  // Engines would add the places that the number lacks.
  const places = shape.isUnbounded ? placesOf(args) : Math.min(shape.scale, placesOf(args));
  return `round(${dialect.widen(a, { ...shape, ...decimal(shape.digits + 1, shape.scale) })}, ${places})`;
};

/** Of a float that is not negative, with a half going up. Engines round halves to even, or go by the digits. */
export const nearestWholeSql = (size: string): string =>
  `(floor(${size}) + case when ${size} - floor(${size}) >= 0.5 then 1 else 0 end)`;

/** The greatest float whose product with this factor is finite. */
function greatestScaled(factor: number): number {
  const near = Number.MAX_VALUE / factor;
  return Number.isFinite(near * factor) ? near : near * (1 - Number.EPSILON / 2);
}

export const numberFunctions: FunctionDefinition[] = [
  ...unary({
    name: 'negate',
    docs: ['-a', 'The number with the other sign.'],
    sql: (a) => `- ${a}`,
    shape: (shape) => shape,
    exact: (a) => a.neg(),
    float: (a) => -a,
  }),
  ...unary({
    name: 'abs',
    docs: ['abs(a)', 'The number or duration without its sign.'],
    sql: (a) => `abs(${a})`,
    shape: (shape) => shape,
    exact: (a) => a.abs(),
    float: Math.abs,
  }),
  ...unary({
    name: 'floor',
    docs: ['floor(a)', 'Rounds down to a whole number.'],
    sql: (a) => `floor(${a})`,
    shape: whole,
    exact: (a) => a.round(0, a.s < 0 ? Big.roundUp : Big.roundDown),
    float: Math.floor,
  }),
  ...unary({
    name: 'ceil',
    docs: ['ceil(a)', 'Rounds up to a whole number.'],
    sql: (a) => `ceil(${a})`,
    shape: whole,
    exact: (a) => a.round(0, a.s < 0 ? Big.roundDown : Big.roundUp),
    float: Math.ceil,
  }),
  {
    name: 'round',
    docs: ['round(a), round(a, places)', 'Rounds half away from zero.'],
    parameters: (count) => (count === 1 || count === 2 ? new Array(count).fill('decimal') : undefined),
    returns: (args) => {
      const { digits, scale } = shapeOf(args[0]?.type);
      return decimal(digits + 1, Math.min(scale, placesOf(args)));
    },
    sql: roundedSql,
    js: strictAt(({ args }) => {
      const places = placesOf(args);
      return (a: Big) => a.round(places, Big.roundHalfUp);
    }),
  },
  {
    name: 'round',
    parameters: (count) => (count === 2 ? ['float', 'decimal'] : count === 1 ? ['float'] : undefined),
    returns: (args) => {
      placesOf(args);
      return FLOAT;
    },
    sql: ([a], { args, dialect }) =>
      dialect.using(a, (value) => {
        const scale = Number(`1e${placesOf(args)}`);
        const [factor, greatest] = [scale, greatestScaled(scale)].map((number) => dialect.literal(FLOAT, number));
        const rounded = nearestWholeSql(`(abs(${value}) * ${factor})`);
        return `case when abs(${value}) > ${greatest} then ${value} else sign(${value}) * ${rounded} / ${factor} end`;
      }),
    js: strictAt(({ args }) => {
      const factor = Number(`1e${placesOf(args)}`);
      return (a: number) => {
        const rounded = (Math.sign(a) * Math.round(Math.abs(a) * factor)) / factor;
        return Number.isFinite(rounded) ? rounded : a;
      };
    }),
  },
  {
    name: 'sqrt',
    docs: ['sqrt(a)', 'The square root, as a float. Null for a negative number.'],
    parameters: ['float'],
    returns: FLOAT,
    sql: ([a], { dialect }) => dialect.using(a, (value) => `case when ${value} >= 0 then sqrt(${value}) end`),
    js: strict((a: number) => (a < 0 ? null : Math.sqrt(a))),
  },
];
