import { literal } from '../../expression/literals.ts';
import { formatCountOf } from '../reporters/format.ts';
import { defineKind } from './definition.ts';
import { countRangeFault, describeRange, isInRange, rangeOptions } from './shared/ranges.ts';

export const rowCount = defineKind({
  name: 'row_count',
  breach: 'dataset',
  description: 'The number of rows lies in a range. A suite without this check fails on an empty dataset.',
  examples: ['row_count: {min: 1}', 'row_count: {min: 1, max: 1000000, by: country}'],
  options: () => rangeOptions('a number'),
  refuse: countRangeFault,
  expected: (range) => `the number of rows is ${describeRange(range)}`,
  measure: (range) => ({
    judge: ({ rows }) => ({
      passed: isInRange(literal(rows), range),
      value: rows,
      message: formatCountOf(rows, 'row'),
    }),
  }),
});
