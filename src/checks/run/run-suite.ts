import { AssayError } from '../../expression/errors.ts';
import { type Column, labelOf } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import { openTable } from '../../sources/open.ts';
import { Attempts } from '../../sources/reread.ts';
import type { Table } from '../../sources/table.ts';
import type { CheckContext } from '../kinds/definition.ts';
import { scopeOf } from '../kinds/shared/scope.ts';
import { type CheckResult, type SuiteResult, worstStatus } from '../results.ts';
import type { Check, Suite } from '../suite/suite.ts';
import { createContext } from './context.ts';
import { exportBreaches } from './export.ts';
import { judgeGroups } from './groups.ts';
import { focusOn, type Key, type KeyedBreach, streamKeys } from './keys.ts';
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
import { fetchSampledRows, RowPrinter, sampleOf } from './samples.ts';

export interface SuiteRun {
  readonly session: Session;
  /** In microseconds. */
  readonly now: bigint;
  readonly keys?: readonly Key[];
  readonly exportTo?: { folder: string; stem: string };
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
    const table = attempts.watch(await openTable(run.session, suite.location, suite.mask));
    const context = createContext(suite, table, run.session, attempts, run.now);
    const checked = await attempts.settle(() => {
      context.startPlan();
      return attempt(suite, context, attempts, run);
    });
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
  context: CheckContext,
  attempts: Attempts,
  run: SuiteRun,
): Promise<{ deliver(): Promise<Findings> }> {
  const { session, table } = context;
  run.onStep('checking');
  if (run.exportTo) table.allColumns();
  const key = keyColumns(suite, table);
  const where = suite.where === undefined ? undefined : context.condition(suite.where);

  const planned = new Map<Check, Plan | AssayError>();
  for (const check of suite.checks) planned.set(check, await attempts.isolate(() => planCheck(check, where, context)));
  const plans = [...planned.values()].filter((plan): plan is Plan => !(plan instanceof AssayError));
  const printer = new RowPrinter(table, plans);
  const { scan, outcomes } = await measureAll({
    session,
    table,
    plans,
    attempts,
    scope: scopeOf(where ? [where] : []),
    printedRow: printer.sql,
    sample: suite.sample,
    ...(await focusOn(run.keys, key, session)),
  });
  const { malformed } = table.dataset;

  run.onStep('sampling');
  const measured = [...outcomes.values()].filter((outcome): outcome is Measured => !(outcome instanceof AssayError));
  const fetched = await fetchSampledRows(measured, suite.sample);
  const results: CheckResult[] = [];
  for (const [check, plan] of planned) {
    const outcome = plan instanceof AssayError ? plan : (outcomes.get(plan) as Measured | AssayError);
    const result =
      outcome instanceof AssayError
        ? outcome
        : await attempts.isolate(async () => {
            const sample = await sampleOf(outcome, fetched, printer, session, suite.sample);
            return measuredResult(
              outcome,
              sample,
              check.by.length > 0 ? await judgeGroups(session, outcome) : undefined,
            );
          });
    results.push(result instanceof AssayError ? checkErrorResult(check, result, suite) : result);
  }
  const rows = scan.counts.inScope;
  if (rows === 0 && !suite.countsRows && !run.keys) results.push(notEmptyResult(suite));
  if (malformed) results.push(await wellFormedResult(session, malformed, scan.counts.inFocus, table.dataset, suite));

  return {
    async deliver() {
      const { columns } = printer;
      const findings = {
        rows,
        results,
        key: key.map(({ name }) => name),
        columns: columns.map(({ name }) => name),
        notes: table.notes,
      };
      if (run.onBreaches)
        for await (const batch of streamKeys(session, scan, measured, key)) await run.onBreaches(batch);
      if (!run.exportTo) return findings;
      run.onStep('exporting');
      return {
        ...findings,
        exports: await exportBreaches({
          session,
          ...run.exportTo,
          dataset: table.dataset,
          columns,
          scan,
          measured,
          isMasked: table.hasMask,
        }),
      };
    },
  };
}

function keyColumns(suite: Suite, table: Table): Column[] {
  const key = suite.key.map((name) => table.column(name));
  const masked = key.find((column) => table.isMasked(column));
  if (masked)
    throw new AssayError(`"${masked.name}" is the key, which names records in reports, so it cannot be masked`);
  return key;
}
