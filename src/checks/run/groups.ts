import { TEXT } from '../../expression/types.ts';
import { report } from '../../sources/reported.ts';
import { groupBy, refsOf } from '../kinds/shared/keys.ts';
import type { GroupResult, Status } from '../results.ts';
import { judge } from './judge.ts';
import { type Measured, rowsFor } from './measure.ts';
import { groupsOf } from './plan.ts';
import type { ScanRequest, Texts } from './scan.ts';
import { aggregatesOf, BREACHED, PASSED, SKIPPED } from './verdicts.ts';

const GROUPS_SHOWN = 20;

export interface GroupSummary {
  /** Undefined where no group had anything to judge. */
  status?: Status;
  groupCount: number;
  failingGroupCount: number;
  groups: GroupResult[];
}

/** Judges each group of a check with `by`. Groups stream past, so there can be any number. */
export async function judgeGroups(measured: Measured, request: ScanRequest): Promise<GroupSummary> {
  const { check, measure, groups } = measured.plan;
  const probed = new Map(measured.probed?.map((verdict) => [JSON.stringify(verdict.group), verdict]));
  const summary: GroupSummary = { groupCount: 0, failingGroupCount: 0, groups: [] };

  for await (const batch of measured.scan.database.stream<Texts>(groupsQuery(measured, request))) {
    for (const row of batch) {
      const labels = row.slice(0, groups.length);
      const [tested, skipped, breaches, ...values] = row.slice(groups.length);
      const observed = {
        tested: Math.max(Number(tested), Number(breaches)),
        skipped: Number(skipped),
        breaches: Number(breaches),
        values,
      };
      const verdict = measure.probe && probed.get(JSON.stringify(labels));
      const judgement = judge(check, verdict ? () => verdict : measure.judge, observed);
      summary.groupCount++;
      if (judgement.status === 'pass') summary.status ??= 'pass';
      if (judgement.status === 'pass' || judgement.status === 'no_data') continue;
      summary.failingGroupCount++;
      if (summary.status !== 'fail') summary.status = judgement.status;
      const group = Object.fromEntries(
        groups.map(({ column, field }, i) => [
          column.name,
          report(labels[i] ?? null, field.asTyped ? { ...column, type: field.type } : column),
        ]),
      );
      summary.groups.push({ group, tested: observed.tested, breaches: observed.breaches, ...judgement });
    }
    const isFailure = ({ status }: GroupResult): number => Number(status === 'fail');
    summary.groups = summary.groups
      .sort((a, b) => isFailure(b) - isFailure(a) || b.breaches - a.breaches)
      .slice(0, GROUPS_SHOWN);
  }
  return summary;
}

/** A row for each group: its labels, its counts, and the check's aggregates. */
function groupsQuery(measured: Measured, request: ScanRequest): string {
  const { plan, scan, compared, strays } = measured;
  const { slots, database } = scan;
  const { dialect } = database;
  const groups = groupsOf(plan);
  const verdict = slots.verdict(plan);
  const count = (condition: string): string => `count(case when ${verdict} ${condition} then 1 end)`;
  const summary = plan.measure.summary?.(rowsFor(measured, request));
  const aggregates = aggregatesOf(plan, `${verdict} = ${PASSED}`, slots.value, dialect);
  const summarised = summary?.aggregates.map((aggregate) => dialect.cast(aggregate, TEXT)) ?? [];
  const measures = [...aggregates, ...summarised].map((_, i) => `m${i}`);

  const names = [...refsOf(groups), 'tested', 'skipped', 'breaches', ...measures];
  const part = (selected: readonly string[], from: string): string =>
    `select ${names.map((name, i) => `${selected[i] ?? 'null'} as ${name}`).join(', ')} from ${from}`;
  const values = plan.groups.map(({ field }) => slots.value(field));
  const parts = [
    part(
      [...values, count(`< ${SKIPPED}`), count(`= ${SKIPPED}`), count(`= ${BREACHED}`), ...aggregates],
      `${scan.rowsOf(plan, 'judged')} as judged group by ${values.join(', ')}`,
    ),
  ];
  if (summary)
    parts.push(part([...refsOf(groups), '0', '0', '0', ...summarised], `${summary.from} ${groupBy(groups)}`));
  if (compared?.count)
    parts.push(part([...refsOf(groups), '0', '0', 'count(*)'], `${compared.rows} as compared ${groupBy(groups)}`));
  if (strays?.count) {
    const own = strays.dataset.columns.slice(0, groups.length);
    const from = `${strays.dataset.rows} as strays`;
    // Strays that stand for absent records belong to no group.
    parts.push(
      strays.areTested
        ? part([...own.map(() => 'null'), 'count(*)', '0', 'count(*)'], from)
        : part([...refsOf(own), '0', '0', 'count(*)'], `${from} ${groupBy(own)}`),
    );
  }

  const labels = plan.groups.map(({ column }, i) => dialect.print(request.table.printableIdentity(column, `g${i}`)));
  const totals = ['tested', 'skipped', 'breaches'].map((name) => dialect.cast(`sum(${name})`, TEXT));
  const order = groups.flatMap(({ ref, type }) => [`${ref} is null`, dialect.ranked(ref, type)]);
  return `select ${[...labels, ...totals, ...measures.map((name) => `max(${name})`)].join(', ')}
    from (${parts.join(' union all ')}) as parts ${groupBy(groups)} order by ${order.join(', ')}`;
}
