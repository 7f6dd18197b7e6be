import { AssayError } from '../../expression/errors.ts';
import { TEXT } from '../../expression/types.ts';
import { QueryError } from '../../sources/query-error.ts';
import type { Attempts } from '../../sources/reread.ts';
import type { Comparison, Rows, Strays, Verdict } from '../kinds/definition.ts';
import { inFocusSql } from './focus.ts';
import { columnarRows } from './local/columnar.ts';
import { mirrorRows } from './local/mirror.ts';
import { scanLocally } from './local/scan.ts';
import { textRows } from './local/text.ts';
import { groupsOf, type Plan } from './plan.ts';
import { filterSql } from './remote/filters.ts';
import { scanRemotely } from './remote/scan.ts';
import type { Compared, Scan, ScanRequest, Tally, Texts } from './scan.ts';
import { testOf } from './verdicts.ts';

/** Everything that was measured for one check. */
export interface Measured {
  readonly plan: Plan;
  readonly scan: Scan;
  readonly tally: Tally;
  readonly compared?: Compared & Pick<Comparison, 'describe'>;
  readonly strays?: Strays & { count: number };
  readonly probed?: (Verdict & { group: Texts })[];
}

type Outcomes = Map<Plan, Measured | AssayError>;

/** A dataset that cannot be read even for no check throws. */
export async function measureAll(
  request: ScanRequest,
  attempts: Attempts,
): Promise<{ counts: Scan['counts']; outcomes: Outcomes }> {
  const outcomes: Outcomes = new Map();
  const record = (scan: Scan): Scan => {
    for (const [plan, tally] of scan.tallies) outcomes.set(plan, { plan, scan, tally });
    return scan;
  };
  const { database } = request.table;
  const mirrored = request.plans.filter(({ measure }) => (measure.comparesIn ?? database) !== database);
  const shared = request.plans.filter((plan) => !mirrored.includes(plan));
  const { counts } = await scanIsolating(
    shared,
    async (plans) => record(await scan({ ...request, plans })),
    attempts,
    outcomes,
  );

  for (const plan of mirrored) {
    const own = { ...request, plans: [plan] };
    const outcome = await attempts.isolate(async () => record(await scanLocally(own, await mirrorRows(own, plan))));
    if (outcome instanceof AssayError) outcomes.set(plan, outcome);
  }
  for (const [plan, outcome] of outcomes)
    if (!(outcome instanceof AssayError))
      outcomes.set(plan, await attempts.isolate(() => measureApart(outcome, request)));
  return { counts, outcomes };
}

async function scan(request: ScanRequest): Promise<Scan> {
  const { isRemote, columnar } = request.table.dataset;
  if (isRemote) return scanRemotely(request);
  return scanLocally(request, await (columnar ? columnarRows(request, columnar) : textRows(request)));
}

const needsRows = ({ holds, hasOwnScope, measure }: Plan): boolean => Boolean(holds || hasOwnScope || measure.inputs);

/**
 * Scans for all the checks at once. If that fails they are scanned for in halves, down to single checks, so that a fault
 * is one check's error. A lost connection is no check's fault, and time-outs cost the server dearly: a scan is not
 * repeated after the one, nor after more of the other than it takes to find one slow check.
 */
async function scanIsolating(
  plans: readonly Plan[],
  scanFor: (plans: readonly Plan[]) => Promise<Scan>,
  attempts: Attempts,
  outcomes: Outcomes,
): Promise<Scan> {
  const shared = await attempts.isolate(() => scanFor(plans));
  if (!(shared instanceof AssayError)) return shared;
  const suspects = plans.filter(needsRows);
  if (suspects.length === 0) throw shared;
  const bare = await scanFor(plans.filter((plan) => !needsRows(plan) && plan.groups.length === 0));

  let timeoutsLeft = Math.ceil(Math.log2(plans.length)) + 1;
  const narrowDown = async (some: readonly Plan[], error: AssayError): Promise<void> => {
    const fault = error instanceof QueryError ? error.fault : undefined;
    if (some.length === 1 || fault === 'connection' || (fault === 'timeout' && timeoutsLeft-- <= 0))
      return void some.map((plan) => outcomes.set(plan, error));
    for (const half of [some.slice(0, some.length >> 1), some.slice(some.length >> 1)]) {
      const outcome = await attempts.isolate(() => scanFor(half));
      if (outcome instanceof AssayError) await narrowDown(half, outcome);
    }
  };
  await narrowDown(
    plans.filter((plan) => !bare.tallies.has(plan)),
    shared,
  );
  return bare;
}

/** The parts of a check that need queries of their own. */
async function measureApart(measured: Measured, request: ScanRequest): Promise<Measured> {
  const { plan, scan: own, tally } = measured;
  const { measure } = plan;
  if (!measure.compare && !measure.strays && !measure.probe && !measure.summary) return measured;
  const { database } = own;
  const rows = rowsFor(measured, request);
  const comparison = await measure.compare?.(rows);
  const compared = comparison && (await own.compare(plan, comparison));

  const found = await measure.strays?.(rows);
  const dataset = found && (request.focus?.narrow?.(found.dataset, database) ?? found.dataset);
  const [[count = 0] = []] = dataset ? await database.query(`select count(*) from ${dataset.rows} as strays`) : [];

  const summary = plan.groups.length === 0 ? measure.summary?.(rows) : undefined;
  const texts = summary?.aggregates.map((aggregate) => database.dialect.cast(aggregate, TEXT));
  const [values = tally.values] = summary
    ? await database.query<Texts>(`select ${texts?.join(', ')} from ${summary.from}`)
    : [];
  return {
    ...measured,
    tally: { ...tally, values },
    compared: compared && { ...compared, describe: comparison.describe },
    strays: found && dataset && { ...found, dataset, count: Number(count) },
    probed: await measure.probe?.(rows),
  };
}

export function rowsFor({ plan, scan: own }: Measured, { table, focus }: ScanRequest): Rows {
  const groups = groupsOf(plan);
  const inputs = (plan.measure.inputs ?? []).map(({ type }, i) => ({ ref: `i${i}`, type }));
  const named = [
    ...plan.groups.map(({ field }, i) => `${own.slots.value(field)} as g${i}`),
    ...(plan.measure.inputs ?? []).map((input, i) => `${own.slots.value(input)} as i${i}`),
  ];
  const select = (which: 'all' | 'passed', carried: readonly string[] = []): string =>
    `(select ${['focus', ...carried, ...named].join(', ')} from ${own.rowsOf(plan, which)} as slots)`;
  return {
    dialect: own.database.dialect,
    groups,
    inputs,
    isFocused: focus !== undefined,
    isNumbered: own.carried.includes('pos'),
    all: select('all'),
    passed: select('passed'),
    candidates: select('passed', own.carried),
    reread(values) {
      const { dialect } = table;
      const listed = [
        ...values.map((value, i) => `${dialect.sql(value)} as i${i}`),
        ...plan.groups.map(({ field }, i) => `${dialect.sql(field)} as g${i}`),
      ];
      const conditions = [
        plan.holds ? testOf(plan, dialect).holds : filterSql(plan.scope, dialect),
        ...(focus && !focus.narrow ? [inFocusSql(focus)] : []),
      ];
      return `(select ${listed.join(', ')} from ${table.relation()} as scanned where ${conditions.join(' and ')})`;
    },
  };
}
