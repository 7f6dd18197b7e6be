import type { CheckResult, GroupResult, RunResult, Status, SuiteResult } from '../results.ts';
import { escapeText, formatCount, formatCountOf, formatSeconds, formatShare, formatValue } from './format.ts';
import { hasShare, type StatusCount, withStatus } from './outline.ts';

/** Phrases that every report shares. Users' text in them is already escaped. */

export const STATUS_LABELS: Record<Status, string> = {
  error: 'Error',
  fail: 'Failed',
  warn: 'Warning',
  no_data: 'No data',
  pass: 'Passed',
};

export const STATUS_MARKS: Record<Status, string> = { error: '?', fail: '✗', warn: '!', no_data: '-', pass: '✓' };

const OUTCOMES: Record<Status, string> = {
  error: 'could not run',
  fail: 'failed',
  warn: 'warned',
  no_data: 'had no data',
  pass: 'passed',
};

/** "3 failed". */
export function describeCount({ status, count }: StatusCount): string {
  return `${formatCount(count)} ${OUTCOMES[status]}`;
}

/** The run in one sentence: "3 of 12 checks failed". */
export function headline(run: RunResult): string {
  const results = run.suites.flatMap((suite) => suite.results);
  const checks = formatCountOf(results.length, 'check');
  const unread = run.suites.filter((suite) => suite.error !== null).length;
  if (unread > 0) return `${formatCountOf(unread, 'dataset')} could not be read`;
  if (results.length === 0) return 'No checks ran';
  if (run.status === 'pass') return results.length === 1 ? 'The check passed' : `All ${checks} passed`;
  if (run.status === 'warn') {
    const warnings = results.length - withStatus(results, 'pass').length;
    return `Passed with ${formatCountOf(warnings, 'warning')}`;
  }
  return `${formatCount(withStatus(results, run.status).length)} of ${checks} ${OUTCOMES[run.status]}`;
}

export function totalSeconds(run: RunResult): number {
  return run.suites.reduce((sum, suite) => sum + suite.seconds, 0);
}

export function suiteFacts(suite: SuiteResult): string[] {
  const rows = suite.rows === null ? [] : [formatCountOf(suite.rows, 'row')];
  return [escapeText(suite.dataset), ...rows, formatSeconds(suite.seconds)];
}

/** "12 of 1,000 rows (1.2%)". */
export function describeBreaches(counts: { breaches: number; tested: number }): string {
  const { breaches, tested } = counts;
  if (!hasShare(counts)) return formatCountOf(breaches, 'row');
  return `${formatCount(breaches)} of ${formatCountOf(tested, 'row')} (${formatShare(breaches, tested)})`;
}

/** What a check found, as phrases. Empty for a clean pass of a row check, and for an error. */
export function findings(result: CheckResult): string[] {
  if (result.status === 'error') return [];
  const phrases: string[] = [];
  if (result.breaches > 0) phrases.push(countedBreaches(result));
  if (result.message !== null) phrases.push(escapeText(result.message));
  else if (result.value !== null) phrases.push(`the value is ${formatValue(result.value)}`);
  else if (result.status === 'no_data') phrases.push('no rows to test');
  if (result.failingGroupCount && result.groupCount) {
    phrases.push(`in ${formatCount(result.failingGroupCount)} of ${formatCountOf(result.groupCount, 'group')}`);
  }
  if (result.skipped > 0 && result.status !== 'pass') phrases.push(`${formatCount(result.skipped)} skipped`);
  return phrases;
}

function countedBreaches(result: CheckResult): string {
  if (result.check === 'well_formed') return formatCountOf(result.breaches, 'malformed line');
  return `${describeBreaches(result)}${result.status === 'pass' ? ' bad, which is allowed' : ''}`;
}

export function groupFinding(group: GroupResult): string {
  if (group.message !== null) return escapeText(group.message);
  return group.breaches > 0 ? describeBreaches(group) : formatValue(group.value);
}

/** "… and 7 more", or null when everything is shown. */
export function andMore(total: number, shown: number): string | null {
  return total > shown ? `… and ${formatCount(total - shown)} more` : null;
}
