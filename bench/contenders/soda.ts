import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import type { Contender } from '../measure.ts';
import { inWork, inWorkload } from '../paths.ts';
import type { Counts, Referee } from './counts.ts';

export function soda(venv: string, file: string, referee: Referee): Contender {
  return verifying(venv, { type: 'duckdb', connection: { database: file } }, 'main', referee);
}

export function sodaOnPostgres(venv: string, url: string, referee: Referee): Contender {
  const { hostname: host, port, username: user, password, pathname } = new URL(url);
  const connection = { host, port: Number(port), user, password, database: pathname.slice(1) };
  return verifying(venv, { type: 'postgres', connection }, `${connection.database}/public`, referee);
}

function verifying(venv: string, source: object, schema: string, referee: Referee): Contender {
  const [sourceFile, contract] = [inWork('soda-source.yml'), inWork('soda-contract.yml')];
  writeFileSync(sourceFile, stringify({ name: 'ds', ...source }));
  writeFileSync(contract, readFileSync(inWorkload('orders.soda.yml'), 'utf8').replace('ds/main/', `ds/${schema}/`));
  return {
    name: 'Soda Core',
    command: [path.join(venv, 'bin', 'soda'), 'contract', 'verify', '-ds', sourceFile, '-c', contract],
    exitCodes: [1],
    verify: (output) => referee(sodaCounts(output)),
  };
}

/** Reads the table of results, in which a blank column is that of the result above. */
function sodaCounts(output: string): Counts {
  const counts: Record<string, number> = {};
  let column = '';
  for (const block of output.split(/^\+[-=+]+$/m)) {
    const [, named, check = '', , outcome = ''] = block.split('|').map((cell) => cell.trim());
    if (!/PASSED|FAILED/.test(outcome)) continue;
    column = named || column;
    const [name, metric] = meaningOf(check, column);
    const count = metric ? Number(new RegExp(`\\b${metric}: (\\d+)`).exec(block)?.[1]) : Number(/FAILED/.test(outcome));
    // Soda counts the rows after the first of a key, and the others count all. Every shared key here has two rows.
    counts[name] = metric === 'duplicate_count' ? 2 * count : count;
  }
  return counts;
}

const VALIDITY_KINDS: Record<string, string> = {
  email: 'matches',
  sku: 'matches',
  status: 'in',
  country: 'in',
  quantity: 'between',
  amount: 'between',
};

function meaningOf(check: string, column: string): [name: string, metric?: string] {
  const meanings: Record<string, [string, string?]> = {
    'No missing values': [`not_null(${column})`, 'missing_count'],
    'No duplicate values': [`unique(${column})`, 'duplicate_count'],
    'No invalid values': [`${VALIDITY_KINDS[column]}(${column})`, 'invalid_count'],
    'No rows violating the condition': ['expect(shipped_at >= ordered_at)', 'failed_rows_count'],
    'Row count meets expected threshold': ['row_count'],
    'Metric function meets threshold': [`aggregate(${column}, mean)`],
    'Data is fresh': ['freshness(ordered_at)'],
  };
  return meanings[check] ?? [check];
}
