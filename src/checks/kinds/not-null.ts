import { columns } from '../suite/options.ts';
import { defineKind } from './definition.ts';

export const notNull = defineKind({
  name: 'not_null',
  breach: 'row',
  description: 'The column has a value. An empty field of a text file is missing, and so is NaN.',
  examples: ['not_null: [customer_id, status]', 'not_null: {column: email, warn: 0.1%, allow: 1%}'],
  options: () => ({ column: columns() }),
  shorthand: 'column',
  isPerColumn: true,
  expected: ({ column }) => `${column} has a value`,
  measure: ({ column }, { table }) => ({ holds: table.isPresent(table.column(column[0])) }),
});
