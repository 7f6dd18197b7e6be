import { TEXT } from '../../../expression/types.ts';
import { transfer } from '../../../sources/transfer.ts';
import type { Comparison } from '../../kinds/definition.ts';
import { inFocusSql } from '../focus.ts';
import { groupsOf, type Plan } from '../plan.ts';
import type { Compared, SampledRow, Scan, ScanRequest, Texts } from '../scan.ts';
import { Slots, testOf, verdictSql } from '../verdicts.ts';
import { batchesOf } from './batches.ts';
import { countRemotely } from './count.ts';
import { allOf, filterSql, judgedSql } from './filters.ts';
import { breachSql, sampleRemotely } from './samples.ts';

/** A comparison's query counts its breaches beside its sample, holding up to this many. More take a second query. */
const MOST_HELD = 100_000;

/**
 * A dataset on a server, where nothing can be stored and no row can be found again. So a row's columns travel with it
 * through a comparison, and are printed for the few rows that come back.
 */
export async function scanRemotely(request: ScanRequest): Promise<Scan> {
  const { local, table, plans, scope, focus, cells, listed, sample } = request;
  const { database, dialect } = table;
  const slots = new Slots(plans, dialect);
  const { rows, tallies } = await countRemotely(request);
  const comparisons = new Map<Plan, Compared & { first: SampledRow[] }>();
  const breachesOf = (plan: Plan): number => tallies.get(plan)?.breaches ?? 0;

  const printed = listed.map((column) => dialect.print(column));

  function rowsOf(plan: Plan, which: Parameters<Scan['rowsOf']>[1]): string {
    const selected = [
      `${inFocusSql(focus)} as focus`,
      'scanned.*',
      ...(which === 'judged' ? [`${verdictSql(testOf(plan, dialect))} as ${slots.verdict(plan)}`] : []),
      ...slots.selectList([plan]),
    ];
    const condition = {
      all: 'true',
      judged: judgedSql(request, plan.scope),
      passed: allOf(filterSql(plan.scope, dialect), filterSql(plan.holds, dialect)),
    };
    return `(select ${selected.join(', ')} from ${table.relation()} as scanned where ${condition[which]})`;
  }

  async function compare(plan: Plan, { from, isByKey, details = [] }: Comparison): Promise<Compared> {
    const selected = [
      ...['focus', ...groupsOf(plan).map(({ ref }) => ref), ...table.refs].map((column) => `r.${column}`),
      ...details.map((detail, i) => `${dialect.cast(detail, TEXT)} as d${i}`),
    ];
    const hint = focus && isByKey ? '' : dialect.bulkJoinHint;
    const found = `(select ${hint} * from (select ${selected.join(', ')} from ${from}) as found where focus)`;
    const shown = sample > 0 ? [...cells, ...details.map((_, i) => `d${i}`)] : [];
    const first = await database.query<Texts>(
      `select ${['total', ...shown].join(',\n  ')}
from (select held.*, count(*) over () as total from (select * from ${found} as breaches limit ${MOST_HELD}) as held
  limit ${Math.max(1, sample)}) as sampled`,
    );
    const held = Number(first[0]?.[0] ?? 0);
    const [[count] = []] =
      held < MOST_HELD ? [[held]] : await database.query(`select count(*) from ${found} as breaches`);
    const compared = { rows: found, count: Number(count) };
    const sampled = first.map(([, ...row]) => ({
      cells: row.slice(0, cells.length),
      details: row.slice(cells.length),
    }));
    comparisons.set(plan, { ...compared, first: sampled });
    return compared;
  }

  async function fetchSamples(some: readonly Plan[]): Promise<Map<Plan, SampledRow[]>> {
    // A rehearsal shows the query that failing checks would need.
    const expected = (plan: Plan): number =>
      database.isRehearsal && plan.holds && !plan.measure.inputs ? Infinity : breachesOf(plan);
    const failing = some.filter((plan) => expected(plan) > 0 && sample > 0);
    const own = await sampleRemotely(request, new Map(failing.map((plan) => [plan, expected(plan)])));
    const sampleOf = (plan: Plan): SampledRow[] =>
      [...(own.get(plan) ?? []).map((row) => ({ cells: row })), ...(comparisons.get(plan)?.first ?? [])]
        .slice(0, sample)
        .sort((a, b) => String(a.cells).localeCompare(String(b.cells), 'en', { numeric: true }));
    return new Map(some.map((plan) => [plan, sampleOf(plan)]));
  }

  async function breaches(flags: ReadonlyMap<Plan, string>): Promise<string[]> {
    const bring = async (
      texts: readonly string[],
      from: string,
      tests: [flag: string, test: string][],
    ): Promise<string> => {
      const marks = tests.map(([, test]) => `case when ${test} then 'y' end`);
      const named = [
        ...texts.map((_, i) => `t${i} as p${i}`),
        ...tests.map(([flag], i) => `t${texts.length + i} is not null as ${flag}`),
      ];
      return `(select ${named.join(', ')} from ${await transfer(database, [...texts, ...marks], from, local)})`;
    };
    const parts: string[] = [];
    for (const some of batchesOf([...flags.keys()].filter(breachesOf), request).filter(({ length }) => length > 0)) {
      const tests = some.map((plan): [string, string] => [flags.get(plan) as string, breachSql(plan, request)]);
      const any = tests.map(([, test]) => test).join(' or ');
      parts.push(
        await bring(
          printed,
          `from ${table.relation()} as scanned where ${allOf(judgedSql(request, scope), `(${any})`)}`,
          tests,
        ),
      );
    }
    for (const [plan, flag] of flags) {
      const compared = comparisons.get(plan);
      if (compared?.count) parts.push(await bring(printed, `from ${compared.rows} as breaches`, [[flag, 'true']]));
    }
    return parts;
  }

  return {
    database,
    slots,
    counts: { inFocus: rows, inScope: rows },
    tallies,
    carried: table.refs,
    rowsOf,
    compare,
    sample: fetchSamples,
    breaches,
  };
}
