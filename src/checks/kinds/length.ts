import { call } from '../../expression/call.ts';
import { printed } from '../../expression/overloads.ts';
import { columns } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { withNearMisses } from './shared/near-misses.ts';
import { countRangeFault, describeRange, inRange, rangeOptions } from './shared/ranges.ts';

export const length = defineKind({
  name: 'length',
  breach: 'row',
  description: 'The length of a text in code points, or of a list in elements, lies in a range.',
  examples: ['length: {column: sku, min: 9, max: 9}'],
  options: () => ({ column: columns(), ...rangeOptions('a number') }),
  isPerColumn: true,
  refuse: countRangeFault,
  expected: (options) => `the length of ${options.column} is ${describeRange(options)}`,
  measure(options, { field }) {
    const value = field(options.column[0]);
    return withNearMisses(inRange(call('length', value.type.kind === 'list' ? value : printed(value)), options));
  },
});
