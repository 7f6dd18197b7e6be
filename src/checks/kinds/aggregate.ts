import Big from 'big.js';
import { call } from '../../expression/call.ts';
import { divideDecimals, parseDecimal } from '../../expression/decimal.ts';
import { literal, typedLiteral } from '../../expression/literals.ts';
import { comparable } from '../../expression/overloads.ts';
import { formatTime } from '../../expression/time.ts';
import type { Expression, Literal } from '../../expression/tree.ts';
import { FLOAT, TIME, type Type } from '../../expression/types.ts';
import type { QueryDialect } from '../../sources/dialect.ts';
import { reportNumber } from '../../sources/reported.ts';
import type { Reported } from '../results.ts';
import { choice, columns, optional, positiveNumber } from '../suite/options.ts';
import { defineKind, type Measure, type Operand } from './definition.ts';
import { orSkipped, refsOf } from './shared/keys.ts';
import { countRangeFault, describeRange, isInRange, rangeFault, rangeOptions } from './shared/ranges.ts';
import { asNumber, exactText, percentiles, stddevSql } from './shared/statistics.ts';

const FUNCTIONS = ['min', 'max', 'sum', 'mean', 'median', 'stddev', 'percentile', 'distinct'] as const;
type Statistic = { function: (typeof FUNCTIONS)[number]; percentile?: Big };

const nameOf = ({ function: name, percentile }: Statistic): string =>
  ({ percentile: `percentile ${percentile}`, distinct: 'number of distinct values', stddev: 'standard deviation' })[
    name as string
  ] ?? name;

export const aggregate = defineKind({
  name: 'aggregate',
  breach: 'dataset',
  description:
    'A statistic of the values that are present lies in a range. Sums and means of integers and decimals are exact, percentiles interpolate linearly, and `stddev` is that of a sample. `min` and `max` also take times.',
  examples: [
    'aggregate: {column: amount, function: mean, min: 10, max: 600}',
    'aggregate: {column: amount, function: percentile, percentile: 95, max: 900}',
  ],
  options: () => ({
    column: columns(),
    function: choice(FUNCTIONS, 'The statistic.'),
    percentile: optional(positiveNumber('From 0 to 100, for the function `percentile`.')),
    ...rangeOptions(),
  }),
  isPerColumn: true,
  refuse(options) {
    const { function: name, percentile } = options;
    if ((name === 'percentile') !== (percentile !== undefined))
      return 'percentile goes with "function: percentile", and only with it';
    if (percentile?.gt(100)) return 'percentile must be from 0 to 100';
    return name === 'min' || name === 'max' ? rangeFault(options) : countRangeFault(options);
  },
  subject: ({ column, function: name, percentile }) => `${column}, ${percentile ? `p${percentile}` : name}`,
  expected: (options) => `the ${nameOf(options)} of ${options.column} is ${describeRange(options)}`,
  measure(options, { field, table }) {
    const column = table.column(options.column[0]);
    const limit = (options.min ?? options.max)?.literal as Literal;
    const stored = field(column.name);
    const input =
      options.function === 'distinct'
        ? call('if', table.isPresent(column), table.identity(column))
        : limit.type === TIME
          ? (comparable([stored, limit], true)[0] as Expression)
          : asNumber(stored);
    return {
      holds: orSkipped(call('exists', input)),
      inputs: [options.function === 'distinct' ? table.dialect.keyFor(input) : input],
      ...measuring(options, input.type, table.dialect),
      judge({ values: [text, count] }) {
        const measured = read(options, text, count, input.type);
        if (!measured) return { passed: false, value: null, message: `there is no ${nameOf(options)}` };
        const passed = isInRange(measured.exact, options);
        if (table.isMasked(column) && options.function !== 'distinct')
          return { passed, value: null, message: 'the value is masked' };
        return { passed, value: measured.value, message: `the ${nameOf(options)} is ${measured.value}` };
      },
    };
  },
});

/** The value, and for a mean the count to divide it by. */
function measuring(
  { function: name, percentile }: Statistic,
  type: Type,
  dialect: QueryDialect,
): Pick<Measure, 'aggregates' | 'summary'> {
  const exact = (value: string): string => exactText(value, type, dialect);
  const inFocus = (passed: string): string => `${passed} as summarised where focus`;
  switch (name) {
    case 'min':
    case 'max':
      return { aggregates: ([x]) => [type === TIME ? dialect.microsOf(`${name}(${x})`) : exact(`${name}(${x})`)] };
    case 'sum':
      return { aggregates: ([x = '']) => [exact(dialect.sum(x, type))] };
    case 'mean':
      return { aggregates: ([x = '']) => [exact(dialect.sum(x, type)), `count(${x})`] };
    case 'stddev':
      return { aggregates: ([ref = '']) => [stddevSql({ ref, type }, dialect)] };
    case 'median':
    case 'percentile':
      return {
        summary({ passed, inputs: [number], groups }) {
          const { from, at } = percentiles(inFocus(passed), number as Operand, groups, dialect);
          return { from, aggregates: [exact(at((percentile ?? new Big(50)).times(0.01).toFixed()))] };
        },
      };
    // In the shared scan, count(distinct) would keep some engines to one core.
    case 'distinct':
      return {
        summary({ passed, inputs, groups }) {
          const listed = refsOf([...groups, ...inputs]).join(', ');
          const different = `(${dialect.selectManyGroups} ${listed} from ${inFocus(passed)} group by ${listed})`;
          return { from: `${different} as different`, aggregates: ['count(*)'] };
        },
      };
  }
}

/** Engines compute a standard deviation in different orders, and agree on this many digits. */
const STDDEV_DIGITS = 12;

/** Enough places that rounding a mean cannot change how it compares with a bound. */
const MEAN_PLACES = 18;

function read(
  { function: name }: Statistic,
  text: string | null | undefined,
  count: string | null | undefined,
  type: Type,
): { exact: Literal; value: Reported } | undefined {
  if (name === 'distinct') return { exact: literal(Number(text ?? 0)), value: Number(text ?? 0) };
  if (!text) return undefined;
  if (type === TIME) return { exact: typedLiteral(TIME, BigInt(text)), value: formatTime(BigInt(text)) };
  const number = parseDecimal(text);
  if (!number || type.kind === 'float' || name === 'stddev') {
    const unrounded = Number(text.replace(/inf$/, 'Infinity')) / Number(count ?? 1);
    const float = name === 'stddev' ? Number(unrounded.toPrecision(STDDEV_DIGITS)) : unrounded;
    return Number.isNaN(float)
      ? undefined
      : { exact: typedLiteral(FLOAT, float), value: Number.isFinite(float) ? float : String(float) };
  }
  if (!count) return { exact: literal(number), value: reportNumber(number) };
  const mean = divideDecimals(number, new Big(count), MEAN_PLACES + (type.kind === 'decimal' ? type.scale : 0));
  return { exact: literal(mean), value: mean.times(count).eq(number) ? reportNumber(mean) : Number(mean) };
}
