import { defineKind } from './definition.ts';
import { withNearMisses } from './shared/near-misses.ts';
import { isMatched, patternOptions } from './shared/patterns.ts';

export const matches = defineKind({
  name: 'matches',
  breach: 'row',
  description: 'The value matches a pattern. In YAML, single quotes keep its backslashes.',
  examples: ["matches: {column: sku, pattern: '^SKU-\\d{5}$'}"],
  options: patternOptions,
  isPerColumn: true,
  expected: ({ column, pattern }) => `${column} matches ${pattern}`,
  measure: ({ column, pattern }, { field }) => withNearMisses(isMatched(field(column[0]), pattern)),
});
