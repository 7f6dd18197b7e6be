import { call } from '../../expression/call.ts';
import { defineKind } from './definition.ts';
import { isMatched, patternOptions } from './shared/patterns.ts';

export const notMatches = defineKind({
  name: 'not_matches',
  breach: 'row',
  description: 'The value does not match a pattern.',
  examples: ["not_matches: {column: email, pattern: '(?i)^test'}"],
  options: patternOptions,
  isPerColumn: true,
  expected: ({ column, pattern }) => `${column} does not match ${pattern}`,
  measure: ({ column, pattern }, { field }) => ({ holds: call('not', isMatched(field(column[0]), pattern)) }),
});
