import { AssayError } from '../../expression/errors.ts';
import { type Column, labelOf } from '../../sources/dataset.ts';
import { openTable } from '../../sources/open.ts';
import { Attempts } from '../../sources/reread.ts';
import type { Sources } from '../../sources/sources.ts';
import type { Table } from '../../sources/table.ts';
import { scopeOf } from '../kinds/shared/scope.ts';
import { type CheckResult, type SuiteResult, worstStatus } from '../results.ts';
import type { Check, Suite } from '../suite/suite.ts';
import { breachCount, breachedRows } from './breaches.ts';
import { createContext } from './context.ts';
import { type Destination, exportBreaches } from './export.ts';
import { focusOnKeys, focusSince } from './focus.ts';
import { judgeGroups } from './groups.ts';
import { type Key, type KeyedBreach, streamKeys } from './keys.ts';
import { type Measured, measureAll } from './measure.ts';
import {
  checkErrorResult,
  errorResult,
  measuredResult,
  notEmptyResult,
  safeMessage,
  wellFormedResult,
} from './outcomes.ts';
import { type Plan, planCheck } from './plan.ts';
import { RowPrinter, sampleOf } from './samples.ts';
import type { SampledRow, ScanRequest } from './scan.ts';
import { nextWatermark, watermarkCheck } from './watermark.ts';

export interface SuiteRun {
  readonly sources: Sources;
  /** In microseconds. */
  readonly now: bigint;
  readonly keys?: readonly Key[];
  /** The watermark after which rows are new. */
  readonly since?: string;
  readonly exportTo?: Destination;
  onBreaches?(breaches: KeyedBreach[]): void | Promise<void>;
  onStep(step: 'checking' | 'sampling' | 'exporting'): void;
}

/** Runs one suite. Whatever keeps it from running is in the result; only cancellation throws. */
export async function runSuite(whole: Suite, run: SuiteRun): Promise<SuiteResult> {
  const started = performance.now();
  const suite = run.keys ? { ...whole, checks: whole.checks.filter(({ kind }) => kind.breach === 'row') } : whole;
  const finish = (found: Partial<SuiteResult> & Pick<SuiteResult, 'results'>): SuiteResult => {
    const { results, ...rest } = found;
    const status = found.error ? 'error' : worstStatus(results.map((result) => result.status));
    const blank = { owner: suite.owner, key: [...suite.key], columns: [], notes: [], error: null, exports: [] };
    const seconds = Math.round(performance.now() - started) / 1000;
    return {
      name: suite.name,
      dataset: labelOf(suite.location),
      rows: null,
      status,
      ...blank,
      ...rest,
      seconds,
      results,
    };
  };

  try {
    if ((run.keys || run.onBreaches) && suite.key.length === 0)
      throw new AssayError('the suite needs a "key" to name its records');
    const attempts = new Attempts();
    const table = attempts.watch(await openTable(run.sources, suite.location, suite.mask));
    const context = createContext(suite, table, run.sources, attempts, run.now);
    const checked = await attempts.settle(() => attempt(suite, context, attempts, run));
    return finish(await checked.deliver());
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    const message = safeMessage(error, suite);
    return finish({ error: message, results: suite.checks.map((check) => errorResult(check, message)) });
  }
}

type Findings = Partial<SuiteResult> & Pick<SuiteResult, 'results'>;

/** Plans, measures and judges. It may be repeated, so what must happen once waits for `deliver`. */
async function attempt(
  suite: Suite,
  context: ReturnType<typeof createContext>,
  attempts: Attempts,
  run: SuiteRun,
): Promise<{ deliver(): Promise<Findings> }> {
  const { table } = context;
  const { local, script } = run.sources;
  run.onStep('checking');
  context.startPlan();
  if (run.exportTo) table.allColumns();
  const key = keyColumns(suite, table);
  const where = suite.where === undefined ? undefined : context.condition(suite.where);
  const planned = new Map<Check, Plan | AssayError>();
  for (const check of suite.checks) planned.set(check, await attempts.isolate(() => planCheck(check, where, context)));
  const watermark =
    suite.since === undefined || run.keys ? undefined : await planCheck(watermarkCheck(suite.since), where, context);
  const since = watermark && run.since;
  const focus = run.keys
    ? await focusOnKeys(run.keys, key, table, local)
    : since === undefined
      ? undefined
      : focusSince(since, table.column(suite.since as string), table);
  context.finishPlan();
  if (script) local.rehearse(script);

  const plans = [...planned.values()].filter((plan): plan is Plan => !(plan instanceof AssayError));
  const printer = new RowPrinter(table, plans);
  const request: ScanRequest = {
    local,
    table,
    plans: watermark ? [...plans, watermark] : plans,
    scope: scopeOf(where ? [where] : []),
    focus,
    sample: suite.sample,
    cells: printer.cells,
    listed: run.exportTo ? printer.columns : run.onBreaches ? key : [],
  };
  const { counts, outcomes } = await measureAll(request, attempts);

  run.onStep('sampling');
  const measured = plans
    .map((plan) => outcomes.get(plan))
    .filter((outcome): outcome is Measured => !(outcome instanceof AssayError));
  const judged = await resultsOf(measured, request, printer, attempts);
  const results = [...planned].map(([check, plan]) => {
    const result = plan instanceof AssayError ? plan : (judged.get(plan) ?? (outcomes.get(plan) as AssayError));
    return result instanceof AssayError ? checkErrorResult(check, result, suite) : result;
  });
  const { malformed } = table.dataset;
  if (counts.inScope === 0 && !suite.countsRows && !focus) results.push(notEmptyResult(suite));
  if (malformed) results.push(await wellFormedResult(local, malformed, counts.inFocus, table.dataset, suite));

  return {
    async deliver() {
      const findings: Findings = {
        rows: counts.inScope,
        results,
        key: key.map(({ name }) => name),
        columns: printer.columns.map(({ name }) => name),
        ...(watermark && { watermark: nextWatermark(outcomes.get(watermark), results, since) }),
      };
      const breached = run.onBreaches || run.exportTo ? await breachedRows(request, measured) : undefined;
      if (run.onBreaches)
        for await (const batch of streamKeys(request, breached, measured, key)) await run.onBreaches(batch);
      if (run.exportTo) {
        run.onStep('exporting');
        findings.exports = await exportBreaches(run.exportTo, request, breached, measured);
      }
      return { ...findings, notes: [...table.notes, ...run.sources.notes] };
    },
  };
}

/** Adds samples and groups to what was measured. The checks of one scan are sampled together. */
async function resultsOf(
  measured: readonly Measured[],
  request: ScanRequest,
  printer: RowPrinter,
  attempts: Attempts,
): Promise<Map<Plan, CheckResult | AssayError>> {
  const results = new Map<Plan, CheckResult | AssayError>();
  for (const scan of new Set(measured.map((one) => one.scan))) {
    const own = measured.filter((one) => one.scan === scan);
    const sampled = await attempts.isolate(() => scan.sample(own.map(({ plan }) => plan)));
    for (const one of own) {
      const { plan } = one;
      const rows: SampledRow[] = sampled instanceof AssayError ? [] : (sampled.get(plan) ?? []);
      const result =
        sampled instanceof AssayError && breachCount(one) > 0
          ? sampled
          : await attempts.isolate(async () =>
              measuredResult(
                one,
                await sampleOf(one, rows, printer, request.sample),
                plan.groups.length > 0 ? await judgeGroups(one, request) : undefined,
              ),
            );
      results.set(plan, result);
    }
  }
  return results;
}

function keyColumns(suite: Suite, table: Table): Column[] {
  const key = suite.key.map((name) => table.column(name));
  const masked = key.find((column) => table.isMasked(column));
  if (masked)
    throw new AssayError(`"${masked.name}" is the key, which names records in reports, so it cannot be masked`);
  return key;
}
