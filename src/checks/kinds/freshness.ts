import { call } from '../../expression/call.ts';
import { typedLiteral } from '../../expression/literals.ts';
import { comparable } from '../../expression/overloads.ts';
import { formatDuration, formatTime, SECOND } from '../../expression/time.ts';
import type { Expression } from '../../expression/tree.ts';
import { TIME } from '../../expression/types.ts';
import { columns, duration } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { orSkipped } from './shared/keys.ts';

export const freshness = defineKind({
  name: 'freshness',
  breach: 'dataset',
  description: 'The newest time in the column is recent. The value is its age in seconds.',
  examples: ['freshness: {column: ordered_at, within: 24h}'],
  options: () => ({ column: columns(), within: duration('The greatest age that passes.') }),
  isPerColumn: true,
  expected: ({ column, within }) => `the newest ${column} is within ${within.text}`,
  measure({ column: [name], within }, { field, table, now }) {
    const time = comparable([field(name), typedLiteral(TIME, now)], true)[0] as Expression;
    return {
      holds: orSkipped(call('exists', time)),
      inputs: [time],
      aggregates: ([x]) => [table.dialect.microsOf(`max(${x})`), `max(${x})`],
      judge({ values: [newest, printed] }) {
        if (!newest)
          return { passed: false, value: null, message: printed ? `the newest is ${printed}` : 'there is no value' };
        const age = now - BigInt(newest);
        const passed = age <= within.micros;
        if (table.isMasked(table.column(name))) return { passed, value: null, message: 'the value is masked' };
        const message = `the newest is ${formatTime(BigInt(newest))}, ${formatDuration(age)} ${age < 0n ? 'in the future' : 'old'}`;
        return { passed, value: Number(age) / Number(SECOND), message };
      },
    };
  },
});
