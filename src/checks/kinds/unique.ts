import { call } from '../../expression/call.ts';
import { columns } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { duplicates } from './shared/duplicates.ts';
import { orSkipped } from './shared/keys.ts';

export const unique = defineKind({
  name: 'unique',
  breach: 'row',
  description:
    'No two rows share a key; every row that does is a breach. A wholly missing key is skipped, and partly missing keys compare as equal. Under `by`, keys need only be unique within their group.',
  examples: ['unique: email', 'unique: [customer_id, ordered_at]'],
  options: () => ({ column: columns('A list is one check on the combination.') }),
  shorthand: 'column',
  expected: ({ column }) => `no two rows share ${column.join(' and ')}`,
  measure({ column }, { table }) {
    const named = column.map((name) => table.column(name));
    return duplicates(table, named, orSkipped(call('or', ...named.map((one) => table.isPresent(one)))));
  },
});
