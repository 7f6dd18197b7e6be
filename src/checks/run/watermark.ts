import { call } from '../../expression/call.ts';
import { AssayError } from '../../expression/errors.ts';
import { typedLiteral } from '../../expression/literals.ts';
import { formatTime } from '../../expression/time.ts';
import type { Field } from '../../expression/tree.ts';
import { TIME } from '../../expression/types.ts';
import type { Column } from '../../sources/dataset.ts';
import type { Table } from '../../sources/table.ts';
import { defineKind } from '../kinds/definition.ts';
import { orSkipped } from '../kinds/shared/keys.ts';
import { exactText } from '../kinds/shared/statistics.ts';
import { type CheckResult, worstStatus } from '../results.ts';
import { text } from '../suite/options.ts';
import type { Check } from '../suite/suite.ts';
import type { Measured } from './measure.ts';

/** Text is ordered as what most of it looks like. What does not convert is then no watermark, and no breach either. */
export function watermarkOf(column: Column, table: Table): Field {
  return { ...table.guessedField(column), convertible: undefined, unconvertible: undefined };
}

/** Measured as a check would be, so that it shares the scan. It has no result of its own. */
const watermark = defineKind({
  name: 'watermark',
  breach: 'dataset',
  description: 'The greatest value of the column, as text that `--since` takes.',
  examples: [],
  options: () => ({ column: text('') }),
  expected: () => '',
  measure({ column: name }, { table, now }) {
    const column = table.column(name);
    if (table.isMasked(column)) throw new AssayError(`"${column.name}" is masked, and a watermark is reported`);
    const { dialect } = table;
    const own = watermarkOf(column, table);
    // One mistyped year would otherwise hide every row to come.
    const value = own.type === TIME ? call('if', call('<=', own, typedLiteral(TIME, now)), own) : own;
    return {
      holds: orSkipped(call('exists', value)),
      inputs: [value],
      aggregates([x = '']) {
        const greatest = `max(${dialect.ranked(x, value.type)})`;
        return [value.type === TIME ? dialect.microsOf(greatest) : exactText(greatest, value.type, dialect)];
      },
      judge: ({ values: [greatest = null] }) => ({
        passed: true,
        value: greatest !== null && value.type === TIME ? formatTime(BigInt(greatest)) : greatest,
        message: '',
      }),
    };
  },
});

export function watermarkCheck(column: string): Check {
  return { name: 'since', kind: watermark as Check['kind'], options: { column }, tags: [], severity: 'major', by: [] };
}

/** Where the next run should start. Only a run in which nothing failed moves it, so that no bad row is left behind. */
export function nextWatermark(
  outcome: Measured | AssayError,
  results: readonly CheckResult[],
  since: string | undefined,
): string | null {
  const hasPassed = /^(pass|warn)$/.test(worstStatus(results.map(({ status }) => status)));
  if (outcome instanceof AssayError || !hasPassed) return since ?? null;
  const greatest = outcome.plan.measure.judge?.({ rows: outcome.tally.tested, values: outcome.tally.values }).value;
  return (greatest as string | null) ?? since ?? null;
}
