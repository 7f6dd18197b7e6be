import { call } from '../../expression/call.ts';
import { columns } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { duplicates } from './shared/duplicates.ts';

export const primaryKey = defineKind({
  name: 'primary_key',
  breach: 'row',
  description: 'Every row has a whole key, and no two rows share one.',
  examples: ['primary_key: order_id'],
  options: () => ({ column: columns('A list is one check on the combination.') }),
  shorthand: 'column',
  expected: ({ column }) => `every row has its own ${column.join(' and ')}`,
  measure({ column }, { table }) {
    const named = column.map((name) => table.column(name));
    return duplicates(table, named, call('and', ...named.map((one) => table.isPresent(one))));
  },
});
