import { call } from '../../expression/call.ts';
import { columns } from '../suite/options.ts';
import { defineKind } from './definition.ts';

export const notBlank = defineKind({
  name: 'not_blank',
  breach: 'row',
  description: 'The column has a value that is neither empty nor only white space.',
  examples: ['not_blank: email'],
  options: () => ({ column: columns() }),
  shorthand: 'column',
  isPerColumn: true,
  expected: ({ column }) => `${column} is not blank`,
  measure({ column }, { table, field }) {
    const isPresent = table.isPresent(table.column(column[0]));
    const value = field(column[0]);
    const text = value.asTyped ?? value;
    if (text.type.kind !== 'text') return { holds: isPresent };
    return { holds: call('and', isPresent, call('not', call('is_blank', text))) };
  },
});
