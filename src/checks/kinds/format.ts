import { call } from '../../expression/call.ts';
import { FORMAT_NAMES } from '../../expression/functions/formats.ts';
import { printed } from '../../expression/overloads.ts';
import { choice, columns } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { withNearMisses } from './shared/near-misses.ts';

export const format = defineKind({
  name: 'format',
  breach: 'row',
  description:
    'The value has a well-known format, with its check digits where it has them. See [formats](functions.md#formats).',
  examples: ['format: {column: email, is: email}', 'format: {column: country, is: country}'],
  options: () => ({ column: columns(), is: choice(FORMAT_NAMES, 'The format.') }),
  isPerColumn: true,
  expected: ({ column, is }) =>
    `${column} is a valid ${is === 'country' || is === 'currency' ? `${is} code` : is === 'email' ? 'email address' : is.toUpperCase()}`,
  measure: ({ column, is }, { field }) => withNearMisses(call(`is_${is}`, printed(field(column[0])))),
});
