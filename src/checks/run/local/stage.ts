import { DUCKDB } from '../../../sources/duckdb/dialect.ts';
import type { Plan } from '../plan.ts';
import type { ScanRequest } from '../scan.ts';
import { PASSED, type Slots, testOf, verdictSql } from '../verdicts.ts';
import { packedCells } from './numbered-rows.ts';

/** Two bits each, in a signed 64-bit word. */
const VERDICTS_PER_WORD = 31;

/** Where the checks' verdicts are in a stored row. A word is zero when all its checks pass. */
export class VerdictWords {
  readonly words: readonly { name: string; plans: readonly Plan[] }[];

  constructor(plans: readonly Plan[]) {
    const tested = plans.filter((plan) => plan.scope || plan.holds);
    this.words = Array.from({ length: Math.ceil(tested.length / VERDICTS_PER_WORD) }, (_, i) => ({
      name: `word${i}`,
      plans: tested.slice(i * VERDICTS_PER_WORD, (i + 1) * VERDICTS_PER_WORD),
    }));
  }

  verdict(plan: Plan): string {
    const word = this.words.find(({ plans }) => plans.includes(plan));
    return word ? `(${word.name} >> ${2 * word.plans.indexOf(plan)}) & 3` : String(PASSED);
  }

  /** Whether any of these checks found a breach: its low bit is set and its high bit is not. */
  anyBreached(among: readonly Plan[]): string {
    const tests = this.words.flatMap(({ name, plans }) => {
      const lowBits = plans.reduce(
        (bits, plan, at) => (among.includes(plan) ? bits | (1n << BigInt(2 * at)) : bits),
        0n,
      );
      return lowBits === 0n ? [] : `${name} & ~(${name} >> 1) & ${lowBits} <> 0`;
    });
    return tests.join(' or ') || 'false';
  }

  /** `rows` with the words added. */
  addTo(rows: string, slots: Slots): string {
    if (this.words.length === 0) return rows;
    const tests: string[] = [];
    const packed = this.words.map(({ name, plans }) => {
      const named = plans.map((plan) => {
        const { scope, holds } = testOf(plan, DUCKDB);
        const id = slots.verdict(plan);
        tests.push(`${holds} as holds_${id}`, ...(scope ? [`${scope} as scope_${id}`] : []));
        return { holds: `holds_${id}`, scope: scope && `scope_${id}` };
      });
      const type = plans.length < 16 ? 'integer' : 'bigint';
      const bits = named.map((test, at) => verdictSql(test, 4n ** BigInt(at)));
      return `case when ${named.map(({ holds }) => holds).join(' and ')} then 0 else cast(${bits.join(' | ')} as ${type}) end as ${name}`;
    });
    return `(select *, ${packed.join(', ')} from (select *, ${tests.join(', ')} from ${rows}))`;
  }
}

/**
 * Reads a text file once, in parallel, into a table of each row's verdicts and the values that later steps need. Rows
 * that meet the condition `keep` are stored whole. The table's `rowid` numbers the rows, which the reader could only do
 * on one thread. That holds only while the query has no join, as a join gives up the order of rows.
 */
export function stageRows(
  request: ScanRequest,
  slots: Slots,
  verdicts: VerdictWords,
  keep: string | undefined,
): Promise<{ table: string; count: number }> {
  const { local, table, plans, scope, focus } = request;
  const stored = [
    ...slots.selectList(plans),
    ...verdicts.words.map(({ name }) => name),
    ...(table.dataset.files.length > 1 ? ['file'] : []),
    ...(focus ? [`${focus.key} as record_key`] : []),
    ...(scope ? [`${DUCKDB.sql(scope)} as in_scope`] : []),
    ...(keep ? [`case when ${keep} then ${packedCells(request)} end as kept`] : []),
  ];
  return local.storeCounted(`select ${stored.join(', ') || 'true'} from ${verdicts.addTo(table.relation(), slots)}`);
}
