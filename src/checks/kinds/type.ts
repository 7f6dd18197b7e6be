import { choice, columns } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { hasType } from './shared/value-types.ts';

export const type = defineKind({
  name: 'type',
  breach: 'row',
  description: 'The value is of a type. It goes by value: 12.0 is an integer, and a time at midnight is a date.',
  examples: ['type: {column: quantity, is: integer}'],
  options: () => ({
    column: columns(),
    is: choice(['integer', 'decimal', 'boolean', 'date', 'timestamp'], 'The type.'),
  }),
  isPerColumn: true,
  expected: ({ column, is }) => `${column} is ${is === 'integer' ? 'an' : 'a'} ${is}`,
  measure: ({ column, is }, { field }) => ({ holds: hasType(field(column[0]), is) }),
});
