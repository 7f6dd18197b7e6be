import { AssayError } from '../../expression/errors.ts';
import { toSql } from '../../expression/to-sql.ts';
import type { Attempts } from '../../sources/reread.ts';
import type { Comparison, Rows, Strays, Verdict } from '../kinds/definition.ts';
import type { Reported } from '../results.ts';
import { scanColumns } from './columnar-scan.ts';
import { countVerdicts, type Tally } from './count.ts';
import type { Plan } from './plan.ts';
import { PASSED, type Scan, type ScanRequest, testOf } from './scan.ts';
import { scanText } from './text-scan.ts';

/** Everything that was measured for one check. */
export interface Measured {
  readonly plan: Plan;
  readonly scan: Scan;
  readonly tally: Tally;
  /** The breaches that comparing rows found: a table of `pos` and the groups, their number, and the first. */
  readonly compared?: { table: string; count: number; first: { pos: bigint; note?: string; suggestion?: Reported }[] };
  readonly strays?: Strays & { count: number };
  readonly probed?: (Verdict & { group: (string | null)[] })[];
}

export interface Measuring extends ScanRequest {
  readonly attempts: Attempts;
  /** Narrows breaches that are not rows of the dataset to those in focus. */
  focusStrays(strays: Strays): Strays;
}

/**
 * Measures the checks in one shared scan. If that fails they are measured in halves, down to single checks, so that a
 * fault is one check's error. A dataset that cannot be read even for no check throws.
 */
export async function measureAll(
  request: Measuring,
): Promise<{ scan: Scan; outcomes: Map<Plan, Measured | AssayError> }> {
  const outcomes = new Map<Plan, Measured | AssayError>();
  const scanFor = async (plans: readonly Plan[]): Promise<Scan> => {
    const { columnar } = request.table.dataset;
    const scan = await (columnar ? scanColumns({ ...request, plans }, columnar) : scanText({ ...request, plans }));
    for (const [plan, tally] of await countVerdicts(request.session, scan, plans, request.sample))
      outcomes.set(plan, { plan, scan, tally });
    return scan;
  };
  const narrowDown = async (plans: readonly Plan[], error: AssayError): Promise<void> => {
    if (plans.length <= 1) return void plans.map((plan) => outcomes.set(plan, error));
    for (const half of [plans.slice(0, plans.length >> 1), plans.slice(plans.length >> 1)]) {
      const outcome = await request.attempts.isolate(() => scanFor(half));
      if (outcome instanceof AssayError) await narrowDown(half, outcome);
    }
  };

  const shared = await request.attempts.isolate(() => scanFor(request.plans));
  const scan = shared instanceof AssayError ? await scanFor([]) : shared;
  if (shared instanceof AssayError) await narrowDown(request.plans, shared);

  for (const [plan, outcome] of outcomes) {
    if (!(outcome instanceof AssayError))
      outcomes.set(plan, await request.attempts.isolate(() => measureApart(outcome, request)));
  }
  return { scan, outcomes };
}

export const groupNames = (plan: Plan): string[] => plan.groups.map((_, i) => `g${i}`);

/** The parts of a check that need queries of their own. */
async function measureApart(measured: Measured, request: Measuring): Promise<Measured> {
  const { measure } = measured.plan;
  if (!measure.compare && !measure.strays && !measure.probe) return measured;
  const rows = rowsFor(measured, request);
  const comparison = await measure.compare?.(rows);
  const compared = comparison && (await storeComparison(comparison, rows, request));
  const found = await measure.strays?.(rows);
  const strays = found && request.focusStrays(found);
  const [[count] = []] = strays ? await request.session.query(`select count(*) from ${strays.dataset.rows}`) : [];
  return {
    ...measured,
    compared,
    strays: strays && { ...strays, count: Number(count) },
    probed: await measure.probe?.(rows),
  };
}

function rowsFor({ plan, scan }: Measured, { table }: Measuring): Rows {
  const groups = groupNames(plan);
  const inputs = (plan.measure.inputs ?? []).map((_, i) => `i${i}`);
  const named = [
    ...plan.groups.map(({ field }, i) => `${scan.slots.value(field)} as ${groups[i]}`),
    ...(plan.measure.inputs ?? []).map((input, i) => `${scan.slots.value(input)} as ${inputs[i]}`),
  ];
  const select = (condition: string): string =>
    `(select ${['pos', 'focus', ...named].join(', ')} from ${scan.rowsOf([plan])} where ${condition})`;
  return {
    groups,
    inputs,
    all: select('true'),
    passed: select(`${scan.slots.verdict(plan)} = ${PASSED}`),
    reread(values) {
      const listed = [
        ...values.map((value, i) => `${toSql(value)} as i${i}`),
        ...plan.groups.map(({ field }, i) => `${toSql(field)} as ${groups[i]}`),
      ];
      return `(select ${listed.join(', ')} from ${table.relation()} where ${testOf(plan).holds})`;
    },
  };
}

async function storeComparison(
  { from, note, suggestion }: Comparison,
  { groups }: Rows,
  { session, sample }: Measuring,
): Promise<Measured['compared']> {
  const listed = [
    'r.pos',
    'r.focus',
    ...groups.map((group) => `r.${group}`),
    `cast(${note ?? 'null'} as varchar) as note`,
    `cast(${suggestion?.sql ?? 'null'} as varchar) as suggestion`,
  ];
  const { table, count } = await session.storeCounted(
    `select * from (select ${listed.join(', ')} from ${from}) where focus`,
  );
  const first = count
    ? await session.query<[bigint, string | null, string | null]>(
        `select pos, note, suggestion from ${table} order by pos limit ${sample}`,
      )
    : [];
  return {
    table,
    count,
    first: first.map(([pos, noted, suggested]) => ({
      pos,
      note: noted ?? undefined,
      suggestion: suggested === null ? undefined : suggestion?.report(suggested),
    })),
  };
}
