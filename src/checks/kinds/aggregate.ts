import Big from 'big.js';
import { call } from '../../expression/call.ts';
import { divideDecimals, parseDecimal } from '../../expression/decimal.ts';
import { literal, typedLiteral } from '../../expression/literals.ts';
import { comparable } from '../../expression/overloads.ts';
import { formatTime } from '../../expression/time.ts';
import type { Expression, Literal } from '../../expression/tree.ts';
import { FLOAT, TIME, type Type } from '../../expression/types.ts';
import { reportNumber } from '../../sources/reported.ts';
import type { Reported } from '../results.ts';
import { choice, columns, optional, positiveNumber } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { orSkipped } from './shared/keys.ts';
import { countRangeFault, describeRange, isInRange, rangeFault, rangeOptions } from './shared/ranges.ts';
import { asNumber, percentileSql } from './shared/statistics.ts';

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
      inputs: [input],
      aggregates: ([x = '']) => aggregatesFor(options, x, input.type),
      judge({ values: [text, count] }) {
        const measured = text
          ? read(text, count, options.function === 'distinct' ? limit.type : input.type)
          : undefined;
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
function aggregatesFor({ function: name, percentile }: Statistic, x: string, type: Type): string[] {
  // A compensated sum does not drift with the order of rows, but makes NaN of infinity.
  const sum = type.kind === 'float' ? `case when isfinite(fsum(${x})) then fsum(${x}) else sum(${x}) end` : `sum(${x})`;
  switch (name) {
    case 'min':
    case 'max':
      return [type === TIME ? `epoch_us(${name}(${x}))` : `${name}(${x})`];
    case 'sum':
      return [sum];
    case 'mean':
      return [sum, `count(${x})`];
    case 'median':
    case 'percentile':
      return [percentileSql(x, type, (percentile ?? new Big(50)).times(0.01).toFixed())];
    case 'stddev':
      return [
        type.kind === 'float'
          ? `case when bool_and(isfinite(${x})) then stddev_samp(case when isfinite(${x}) then ${x} end) end`
          : `stddev_samp(${x})`,
      ];
    case 'distinct':
      return [`count(distinct ${x})`];
  }
}

/** Enough places that rounding a mean cannot change how it compares with a bound. */
const MEAN_PLACES = 18;

function read(
  text: string,
  count: string | null | undefined,
  type: Type,
): { exact: Literal; value: Reported } | undefined {
  if (type === TIME) return { exact: typedLiteral(TIME, BigInt(text)), value: formatTime(BigInt(text)) };
  const number = parseDecimal(text);
  if (!number || type.kind === 'float') {
    const float = Number(text.replace('inf', 'Infinity')) / Number(count ?? 1);
    return Number.isNaN(float)
      ? undefined
      : { exact: typedLiteral(FLOAT, float), value: Number.isFinite(float) ? float : String(float) };
  }
  if (!count) return { exact: literal(number), value: reportNumber(number) };
  const mean = divideDecimals(number, new Big(count), MEAN_PLACES + (type.kind === 'decimal' ? type.scale : 0));
  return { exact: literal(mean), value: mean.times(count).eq(number) ? reportNumber(mean) : Number(mean) };
}
