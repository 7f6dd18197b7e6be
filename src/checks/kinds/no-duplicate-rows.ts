import { AssayError } from '../../expression/errors.ts';
import { columns, optional } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { duplicates } from './shared/duplicates.ts';
import { anyPresent, orSkipped } from './shared/keys.ts';

export const noDuplicateRows = defineKind({
  name: 'no_duplicate_rows',
  breach: 'row',
  description: 'No two rows are alike in every column; every row that is, is a breach.',
  examples: ['no_duplicate_rows', 'no_duplicate_rows: {ignore: order_id}'],
  options: () => ({ ignore: optional(columns('Columns to leave out, such as a generated id.')) }),
  expected: ({ ignore }) => `no two rows are alike${ignore ? `, apart from ${ignore.join(' and ')}` : ''}`,
  measure({ ignore }, { table }) {
    const ignored = new Set(ignore?.flatMap((name) => (table.isDenied(name) ? [] : table.column(name))));
    const compared = table.wholeRow(ignore).filter((column) => !ignored.has(column));
    if (compared.length === 0) throw new AssayError('there is no column to compare');
    return duplicates(table, compared, orSkipped(anyPresent(compared.map((column) => table.identity(column)))));
  },
});
