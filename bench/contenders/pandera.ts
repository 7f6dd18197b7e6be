import path from 'node:path';
import type { Contender } from '../measure.ts';
import { inWorkload } from '../paths.ts';
import { type Counts, NO_BREACHES, type Referee } from './counts.ts';

export function pandera(venv: string, file: string, referee: Referee): Contender {
  return {
    name: 'Pandera',
    command: [path.join(venv, 'bin', 'python'), inWorkload('orders_pandera.py'), file],
    exitCodes: [0],
    verify: (output) => referee(panderaCounts(output)),
  };
}

interface Failure {
  column: string | null;
  check: string;
  len: number;
}

/** Pandera lists only the checks that failed. */
function panderaCounts(output: string): Counts {
  const failures = output.split('\n').flatMap((line): Failure[] => (line ? [JSON.parse(line)] : []));
  return { ...NO_BREACHES, ...Object.fromEntries(failures.map((failure) => [nameOf(failure), failure.len])) };
}

function nameOf({ column, check }: Failure): string {
  const names: Record<string, string> = {
    not_nullable: `not_null(${column})`,
    field_uniqueness: `unique(${column})`,
    str_matches: `matches(${column})`,
    isin: `in(${column})`,
    in_range: `between(${column})`,
    greater_than_or_equal_to: `between(${column})`,
    shipped_in_order: 'expect(shipped_at >= ordered_at)',
    mean: 'aggregate(amount, mean)',
    fresh: 'freshness(ordered_at)',
  };
  return names[check.replace(/\(.*/s, '')] ?? check;
}
