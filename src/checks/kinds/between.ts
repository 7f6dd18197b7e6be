import { columns } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { describeRange, inRange, rangeFault, rangeOptions } from './shared/ranges.ts';

export const between = defineKind({
  name: 'between',
  breach: 'row',
  description: 'A number or a time lies in a range, its ends included. A date is its midnight.',
  examples: ['between: {column: quantity, min: 1, max: 100}', 'between: {column: ordered_at, min: 2020-01-01}'],
  options: () => ({ column: columns(), ...rangeOptions() }),
  isPerColumn: true,
  refuse: rangeFault,
  expected: (options) => `${options.column} is ${describeRange(options)}`,
  measure: (options, { field }) => ({ holds: inRange(field(options.column[0]), options) }),
});
