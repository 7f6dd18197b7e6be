import type { AssayError } from '../../expression/errors.ts';
import type { MalformedLines } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import { QueryError } from '../../sources/query-error.ts';
import type { Table } from '../../sources/table.ts';
import type { Breach, CheckResult } from '../results.ts';
import type { Check, Suite } from '../suite/suite.ts';
import { breachCount } from './breaches.ts';
import type { GroupSummary } from './groups.ts';
import { judge } from './judge.ts';
import type { Measured } from './measure.ts';

/** From what was measured, or what went wrong, to a result. */

type Heading = Pick<CheckResult, 'name' | 'check' | 'severity' | 'description' | 'owner' | 'tags' | 'expected'>;

function resultOf(
  { name, check, ...heading }: Heading,
  found: Pick<CheckResult, 'status'> & Partial<CheckResult>,
): CheckResult {
  const { status, ...rest } = found;
  return {
    name,
    check,
    status,
    ...heading,
    columns: [],
    tested: 0,
    skipped: 0,
    breaches: 0,
    value: null,
    message: null,
    sample: [],
    error: null,
    ...rest,
  };
}

function headingOf({ name, kind, options, severity, description, owner, tags, where, by }: Check): Heading {
  const qualifiers = `${by.length > 0 ? `, for each ${by.join(' and ')}` : ''}${where === undefined ? '' : `, where ${where.trim()}`}`;
  return {
    name,
    check: kind.name,
    severity,
    description,
    owner,
    tags: [...tags],
    expected: kind.expected(options) + qualifiers,
  };
}

export function measuredResult(measured: Measured, sample: Breach[], summary: GroupSummary | undefined): CheckResult {
  const { plan, tally, strays, probed } = measured;
  const breaches = breachCount(measured) + (strays?.count ?? 0);
  const tested = Math.max(breaches, tally.tested + (strays?.areTested ? strays.count : 0));
  const verdict = summary ? undefined : probed?.[0];
  const overall = judge(plan.check, verdict ? () => verdict : plan.measure.judge, { ...tally, tested, breaches });
  const withheld = strays?.isMasked && strays.count > 0 && { message: 'a mask withholds its rows' };
  const found = {
    ...overall,
    ...withheld,
    columns: [...plan.columns],
    tested,
    skipped: tally.skipped,
    breaches,
    sample,
  };
  if (!summary) return resultOf(headingOf(plan.check), found);
  // Without a group to judge, the verdict on no rows stands.
  const { status, ...groups } = summary;
  return resultOf(headingOf(plan.check), {
    ...found,
    ...groups,
    ...(status && { status, value: null, message: null }),
  });
}

export function safeMessage(error: AssayError, hasMask: boolean): string {
  return (error instanceof QueryError && hasMask ? error.withoutValues() : error).message;
}

export function errorResult(check: Check, message: string): CheckResult {
  return resultOf(headingOf(check), { status: 'error', error: message });
}

function addedHeading(name: string, expected: string, { owner }: Suite): Heading {
  return { name, check: name, severity: 'major', owner, tags: [], expected };
}

export function exportErrorResult(error: string, suite: Suite): CheckResult {
  return resultOf(addedHeading('export', 'the breaches are exported', suite), { status: 'error', error });
}

export function notEmptyResult(suite: Suite): CheckResult {
  const message = suite.where === undefined ? 'the dataset has no rows' : "no row meets the suite's where";
  return resultOf(addedHeading('not_empty', 'there is at least one row', suite), { status: 'fail', value: 0, message });
}

export async function wellFormedResult(
  session: Session,
  malformed: MalformedLines,
  rows: number,
  { dataset: { files }, hasMask }: Table,
  suite: Suite,
): Promise<CheckResult> {
  const lines = await session.query<[string, bigint, string, string]>(
    `select file, line, problem, text from ${malformed.rows} limit ${suite.sample}`,
  );
  // Which field is which is unknown, so with any mask the whole line is withheld.
  const sample = lines.map(
    ([file, line, note, text]): Breach => ({
      row: null,
      ...(files.length > 1 && { file }),
      line: Number(line),
      values: hasMask ? {} : { text },
      note,
    }),
  );
  const heading = addedHeading('well_formed', 'every line has as many fields as the header', suite);
  return resultOf(heading, { status: 'fail', tested: rows + malformed.count, breaches: malformed.count, sample });
}
