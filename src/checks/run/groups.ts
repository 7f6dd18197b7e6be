import type { Session } from '../../sources/duckdb/session.ts';
import { printSql, report } from '../../sources/reported.ts';
import type { GroupResult, Status } from '../results.ts';
import { aggregatesOf } from './count.ts';
import { judge } from './judge.ts';
import { groupNames, type Measured } from './measure.ts';
import { BREACHED, OUTSIDE, SKIPPED } from './scan.ts';

const GROUPS_SHOWN = 20;

export interface GroupSummary {
  /** Undefined where no group had anything to judge. */
  status?: Status;
  groupCount: number;
  failingGroupCount: number;
  groups: GroupResult[];
}

type GroupRow = [
  labels: (string | null)[],
  tested: bigint,
  skipped: bigint,
  breaches: bigint,
  values: (string | null)[] | null,
];

/** Judges each group of a check with `by`. Groups stream past, so there can be any number. */
export async function judgeGroups(session: Session, measured: Measured): Promise<GroupSummary> {
  const { check, measure, groups } = measured.plan;
  const probed = new Map(measured.probed?.map((verdict) => [JSON.stringify(verdict.group), verdict]));
  const summary: GroupSummary = { groupCount: 0, failingGroupCount: 0, groups: [] };

  for await (const batch of session.stream<GroupRow>(groupsQuery(measured))) {
    for (const [labels, tested, skipped, breaches, values] of batch) {
      const observed = {
        tested: Math.max(Number(tested), Number(breaches)),
        skipped: Number(skipped),
        breaches: Number(breaches),
        values: values ?? [],
      };
      const verdict = measure.probe && probed.get(JSON.stringify(labels));
      const judgement = judge(check, verdict ? () => verdict : measure.judge, observed);
      summary.groupCount++;
      if (judgement.status === 'pass') summary.status ??= 'pass';
      if (judgement.status === 'pass' || judgement.status === 'no_data') continue;
      summary.failingGroupCount++;
      if (summary.status !== 'fail') summary.status = judgement.status;
      const group = Object.fromEntries(groups.map(({ column }, i) => [column.name, report(labels[i] ?? null, column)]));
      summary.groups.push({ group, tested: observed.tested, breaches: observed.breaches, ...judgement });
    }
    const isFailure = ({ status }: GroupResult): number => Number(status === 'fail');
    summary.groups = summary.groups
      .sort((a, b) => isFailure(b) - isFailure(a) || b.breaches - a.breaches)
      .slice(0, GROUPS_SHOWN);
  }
  return summary;
}

function groupsQuery({ plan, scan, compared, strays }: Measured): string {
  const names = groupNames(plan);
  const verdict = scan.slots.verdict(plan);
  const count = (condition: string): string => `count(case when ${verdict} ${condition} then 1 end)`;
  const parts = [
    `select ${plan.groups.map(({ field }, i) => `${scan.slots.value(field)} as ${names[i]}`).join(', ')},
       ${count(`< ${SKIPPED}`)} as tested, ${count(`= ${SKIPPED}`)} as skipped, ${count(`= ${BREACHED}`)} as breaches,
       cast([${aggregatesOf(plan, scan).join(', ')}] as varchar[]) as measured
     from ${scan.rowsOf([plan])} where focus and ${verdict} <> ${OUTSIDE} group by ${names.join(', ')}`,
  ];
  if (compared)
    parts.push(`select ${names.join(', ')}, 0, 0, count(*), null from ${compared.table} group by ${names.join(', ')}`);
  if (strays) {
    // Strays that stand for absent records belong to no group.
    const refs = strays.dataset.columns.slice(0, names.length).map(({ ref }) => (strays.areTested ? 'null' : ref));
    parts.push(
      `select ${refs.join(', ')}, ${strays.areTested ? 'count(*)' : '0'}, 0, count(*), null from ${strays.dataset.rows} group by all having count(*) > 0`,
    );
  }
  const labels = plan.groups.map(({ column }, i) => printSql({ ...column, ref: names[i] as string }));
  return `select [${labels.join(', ')}], sum(tested), sum(skipped), sum(breaches), any_value(measured)
    from (${parts.join(' union all ')}) group by ${names.join(', ')} order by ${names.join(', ')}`;
}
