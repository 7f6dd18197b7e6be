import { AssayError } from '../../../expression/errors.ts';
import type { Comparison } from '../../kinds/definition.ts';
import { groupsOf, type Plan } from '../plan.ts';
import type { Compared, SampledRow, Scan, ScanRequest, Texts } from '../scan.ts';
import { OUTSIDE, PASSED } from '../verdicts.ts';
import { breachingRows, countVerdicts } from './count.ts';
import type { NumberedRows } from './numbered-rows.ts';

interface Found {
  readonly pos: bigint;
  readonly details?: Texts;
}

const FLAGS_PER_WORD = 63;

/** Counts the verdicts on rows in the local engine. A sample is a check's first breaches. */
export async function scanLocally(request: ScanRequest, rows: NumberedRows): Promise<Scan> {
  const { local, plans, sample } = request;
  const tallies = await countVerdicts(local, rows, plans, sample);
  const comparisons = new Map<Plan, Compared & { first: Found[] }>();

  async function compare(plan: Plan, { from, details = [] }: Comparison): Promise<Compared> {
    const listed = ['pos', 'focus', ...groupsOf(plan).map(({ ref }) => ref)].map((column) => `r.${column}`);
    const texts = details.map((detail) => `cast(${detail} as varchar)`);
    const { table, count } = await local.storeCounted(
      `select * from (select ${listed.join(', ')}, cast([${texts.join(', ')}] as varchar[]) as details from ${from}) where focus`,
    );
    const first = count
      ? await local.query<[bigint, Texts]>(`select pos, details from ${table} order by pos limit ${sample}`)
      : [];
    comparisons.set(plan, { rows: table, count, first: first.map(([pos, found]) => ({ pos, details: found })) });
    return { rows: table, count };
  }

  function firstBreaches(plan: Plan): Found[] {
    const own = tallies.get(plan)?.positions.map((pos) => ({ pos })) ?? [];
    return [...own, ...(comparisons.get(plan)?.first ?? [])].sort((a, b) => Number(a.pos - b.pos)).slice(0, sample);
  }

  async function fetchSamples(some: readonly Plan[]): Promise<Map<Plan, SampledRow[]>> {
    const positions = new Set(some.flatMap(firstBreaches).map(({ pos }) => pos));
    const fetched = positions.size > 0 ? await rows.fetch([...positions]) : new Map<bigint, SampledRow>();
    const withCells = ({ pos, details }: Found): SampledRow => {
      const row = fetched.get(pos);
      if (!row) throw new AssayError('the data changed while it was being checked');
      return { ...row, details };
    };
    return new Map(some.map((plan) => [plan, firstBreaches(plan).map(withCells)]));
  }

  async function breaches(flags: ReadonlyMap<Plan, string>): Promise<string[]> {
    const parts = [...flags.keys()].flatMap((plan, i) =>
      [tallies.get(plan)?.breaches ? breachingRows(plan, rows) : [], comparisons.get(plan)?.rows ?? []]
        .flat()
        .map((found) => `select pos, ${i} as failed from ${found}`),
    );
    // A bitmap for each word of checks keeps the grouping small enough to spill.
    const words = Array.from({ length: Math.ceil(flags.size / FLAGS_PER_WORD) }, (_, word) => {
      const bit = `cast(1 as bigint) << (failed % ${FLAGS_PER_WORD})`;
      return `bit_or(case when failed // ${FLAGS_PER_WORD} = ${word} then ${bit} else 0 end) as failed${word}`;
    });
    const named = [...flags.values()].map(
      (flag, i) => `(failed${Math.floor(i / FLAGS_PER_WORD)} >> ${i % FLAGS_PER_WORD}) & 1 = 1 as ${flag}`,
    );
    const failures = `(select pos, ${words.join(', ')} from (${parts.join(' union all ')}) group by pos)`;
    return [`(select printed.*, ${named.join(', ')} from ${rows.printed} as printed join ${failures} using (pos))`];
  }

  return {
    database: local,
    slots: rows.slots,
    counts: rows.counts,
    tallies,
    carried: ['pos'],
    rowsOf(plan, which) {
      const verdict = rows.slots.verdict(plan);
      const condition = { all: 'true', judged: `focus and ${verdict} <> ${OUTSIDE}`, passed: `${verdict} = ${PASSED}` };
      return `(select * from ${rows.rowsOf([plan])} where ${condition[which]})`;
    },
    compare,
    sample: fetchSamples,
    breaches,
  };
}
