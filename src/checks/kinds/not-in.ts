import { call } from '../../expression/call.ts';
import { defineKind } from './definition.ts';
import { describeValues, isListed, valueListFault, valueListOptions } from './shared/value-lists.ts';

export const notIn = defineKind({
  name: 'not_in',
  breach: 'row',
  description: 'The value is none of a list.',
  examples: ['not_in: {column: status, values: [unknown, n/a]}'],
  options: () => valueListOptions('The values that are breaches. A null is ignored.'),
  isPerColumn: true,
  refuse: valueListFault,
  expected: ({ column, values }) => `${column} is none of ${describeValues(values)}`,
  measure: ({ column, values }, { field }) => ({ holds: call('not', isListed(field(column[0]), values)) }),
});
