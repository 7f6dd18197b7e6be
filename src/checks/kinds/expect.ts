import { expression } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { withNearMisses } from './shared/near-misses.ts';

const oneLine = (text: string): string => text.trim().replace(/\s*\n\s*/g, ' ');

export const expect = defineKind({
  name: 'expect',
  breach: 'row',
  description:
    'An [expression](expressions.md) is true. A row for which it is unknown, because a value is missing, is skipped.',
  examples: [
    'expect: shipped_at >= ordered_at',
    "expect: {formula: shipped_at is not null, where: status = 'shipped'}",
  ],
  options: () => ({ formula: expression('What is true of a good row.') }),
  shorthand: 'formula',
  subject: ({ formula }) => oneLine(formula),
  expected: ({ formula }) => oneLine(formula),
  measure: ({ formula }, { condition }) => withNearMisses(condition(formula)),
});
