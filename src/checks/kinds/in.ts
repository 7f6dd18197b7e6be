import { defineKind } from './definition.ts';
import { withNearMisses } from './shared/near-misses.ts';
import { describeValues, isListed, valueListFault, valueListOptions } from './shared/value-lists.ts';

export const isIn = defineKind({
  name: 'in',
  breach: 'row',
  description: 'The value is one of a list. Text compares exactly; a list of numbers compares by value, so 1.0 is 1.',
  examples: ['in: {column: status, values: [placed, shipped]}'],
  options: () => valueListOptions('The values that pass. A null is ignored.'),
  isPerColumn: true,
  refuse: valueListFault,
  expected: ({ column, values }) => `${column} is one of ${describeValues(values)}`,
  measure: ({ column, values }, { field }) => withNearMisses(isListed(field(column[0]), values)),
});
