import { AssayError } from '../../expression/errors.ts';
import { labelOf } from '../../sources/dataset.ts';
import { openTable } from '../../sources/open.ts';
import { QueryError } from '../../sources/query-error.ts';
import { Attempts } from '../../sources/reread.ts';
import type { Sources } from '../../sources/sources.ts';
import { type CheckResult, type SuiteResult, worstStatus } from '../results.ts';
import { masksOf, type Suite } from '../suite/suite.ts';
import { breachCount, breachedRows } from './breaches.ts';
import { createContext, type SuiteContext } from './context.ts';
import { type Destination, exportBreaches } from './export.ts';
import { judgeGroups } from './groups.ts';
import { type KeyedBreach, streamKeys } from './keys.ts';
import { type Measured, measureAll } from './measure.ts';
import {
  errorResult,
  exportErrorResult,
  measuredResult,
  notEmptyResult,
  safeMessage,
  wellFormedResult,
} from './outcomes.ts';
import type { Plan } from './plan.ts';
import { type Narrowing, planSuite } from './plan-suite.ts';
import { RowPrinter, sampleOf } from './samples.ts';
import type { ScanRequest } from './scan.ts';
import { nextWatermark } from './watermark.ts';

export interface SuiteRun extends Narrowing {
  readonly sources: Sources;
  /** In microseconds. */
  readonly now: bigint;
  readonly exportTo?: Destination;
  onBreaches?(breaches: KeyedBreach[]): void | Promise<void>;
  onStep(step: 'checking' | 'sampling' | 'exporting'): void;
}

type Findings = Partial<SuiteResult> & Pick<SuiteResult, 'results'>;

/** Runs one suite. Whatever keeps it from running is in the result; only cancellation throws. */
export async function runSuite(whole: Suite, run: SuiteRun): Promise<SuiteResult> {
  const started = performance.now();
  const suite = run.keys ? { ...whole, checks: whole.checks.filter(({ kind }) => kind.breach === 'row') } : whole;
  const finish = ({ results, ...found }: Findings): SuiteResult => ({
    name: suite.name,
    dataset: labelOf(suite.location),
    rows: null,
    status: found.error ? 'error' : worstStatus(results.map((result) => result.status)),
    ...{ owner: suite.owner, key: [...suite.key], columns: [], notes: [], error: null, exports: [] },
    ...found,
    seconds: Math.round(performance.now() - started) / 1000,
    results,
  });

  let context: SuiteContext | undefined;
  try {
    if ((run.keys || run.onBreaches) && suite.key.length === 0)
      throw new AssayError('the suite needs a "key" to name its records');
    const attempts = new Attempts();
    const table = attempts.watch(await openTable(run.sources, suite.location, suite.mask));
    const opened = createContext(suite, table, run.sources, attempts, run.now);
    context = opened;
    const checked = await attempts.settle(() => attempt(suite, opened, attempts, run));
    return finish(await checked.deliver());
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    const message = safeMessage(error, context?.hasMask() ?? masksOf(suite).length > 0);
    return finish({ error: message, results: suite.checks.map((check) => errorResult(check, message)) });
  }
}

/** Plans, measures and judges. It may be repeated, so what must happen once waits for `deliver`. */
async function attempt(
  suite: Suite,
  context: SuiteContext,
  attempts: Attempts,
  run: SuiteRun,
): Promise<{ deliver(): Promise<Findings> }> {
  const { table } = context;
  const { local, script } = run.sources;
  const say = (error: AssayError): string => safeMessage(error, context.hasMask());
  run.onStep('checking');
  context.startPlan();
  if (run.exportTo) table.allColumns();
  const { planned, key, scope, focus, watermark } = await planSuite(suite, context, attempts, run, local);
  context.finishPlan();
  if (script) local.rehearse(script);

  const plans = [...planned.values()].filter((plan): plan is Plan => !(plan instanceof AssayError));
  const printer = new RowPrinter(table, plans);
  const request: ScanRequest = {
    local,
    table,
    plans: watermark ? [...plans, watermark] : plans,
    scope,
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
  const judged = await resultsOf(measured, request, printer, attempts, say);
  const results = [...planned].map(([check, plan]) => {
    const result = plan instanceof AssayError ? plan : (judged.get(plan) ?? (outcomes.get(plan) as AssayError));
    if (!(result instanceof AssayError)) return result;
    return errorResult(check, `${check.origin ? `${check.origin}: ` : ''}${say(result)}`);
  });
  const { malformed } = table.dataset;
  if (counts.inScope === 0 && !suite.countsRows && !focus) results.push(notEmptyResult(suite));
  if (malformed) results.push(await wellFormedResult(local, malformed, counts.inFocus, table, suite));

  async function deliver(): Promise<Findings> {
    const { onBreaches, exportTo } = run;
    const streamed = onBreaches && (await breachedRows(request, measured));
    if (onBreaches) for await (const batch of streamKeys(request, streamed, measured, key)) await onBreaches(batch);
    let exports: string[] = [];
    if (exportTo) {
      run.onStep('exporting');
      try {
        exports = await exportBreaches(
          exportTo,
          request,
          streamed ?? (await breachedRows(request, measured)),
          measured,
        );
      } catch (error) {
        if (!(error instanceof AssayError)) throw error;
        results.push(exportErrorResult(say(error), suite));
      }
    }
    const mark = watermark && outcomes.get(watermark);
    const unmoved = mark instanceof AssayError ? [`the watermark could not be measured: ${say(mark)}`] : [];
    return {
      rows: counts.inScope,
      key: key.map(({ name }) => name),
      columns: printer.columns.map(({ name }) => name),
      notes: [...table.notes, ...run.sources.notes, ...unmoved],
      ...(mark && { watermark: nextWatermark(mark, results, run.since) }),
      exports,
      results,
    };
  }
  return { deliver };
}

/**
 * Adds samples and groups to what was measured. Counts stand even if the rows cannot be fetched, and so does the
 * verdict, unless the run was cut off.
 */
async function resultsOf(
  measured: readonly Measured[],
  request: ScanRequest,
  printer: RowPrinter,
  attempts: Attempts,
  say: (error: AssayError) => string,
): Promise<Map<Plan, CheckResult | AssayError>> {
  const results = new Map<Plan, CheckResult | AssayError>();
  for (const scan of new Set(measured.map((one) => one.scan))) {
    const own = measured.filter((one) => one.scan === scan);
    const sampled = await attempts.isolate(() => scan.sample(own.map(({ plan }) => plan)));
    for (const one of own) {
      const { plan } = one;
      const rows = sampled instanceof AssayError ? [] : (sampled.get(plan) ?? []);
      const sample =
        sampled instanceof AssayError && breachCount(one) > 0
          ? sampled
          : await attempts.isolate(() => sampleOf(one, rows, printer, request.sample));
      const result = await attempts.isolate(async () => {
        const groups = plan.groups.length > 0 ? await judgeGroups(one, request) : undefined;
        if (!(sample instanceof AssayError)) return measuredResult(one, sample, groups);
        const message = `its rows could not be fetched: ${say(sample)}`;
        const isCutOff = sample instanceof QueryError && (sample.fault === 'timeout' || sample.fault === 'connection');
        return {
          ...measuredResult(one, [], groups),
          ...(isCutOff ? { status: 'error' as const, error: message } : { message }),
        };
      });
      results.set(plan, result);
    }
  }
  return results;
}
