import type { CheckResult, Severity, Status } from '../results.ts';

/** The order in which reports list statuses. */
const STATUSES: readonly Status[] = ['error', 'fail', 'warn', 'no_data', 'pass'];

const SEVERITIES: readonly Severity[] = ['critical', 'major', 'minor'];

export interface StatusCount {
  status: Status;
  count: number;
}

/** The results that did not pass: by status, then worst severity first, then in the order written. */
export function problemsOf(results: CheckResult[]): CheckResult[] {
  return results
    .filter((result) => result.status !== 'pass')
    .sort(
      (a, b) =>
        STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
    );
}

export function withStatus(results: CheckResult[], status: Status): CheckResult[] {
  return results.filter((result) => result.status === status);
}

/** The statuses that occur, worst first. */
export function tally(results: CheckResult[]): StatusCount[] {
  const counts = STATUSES.map((status) => ({ status, count: withStatus(results, status).length }));
  return counts.filter(({ count }) => count > 0);
}

/** False where breaches are not a part of what was tested, as with malformed lines. */
export function hasShare({ breaches, tested }: { breaches: number; tested: number }): boolean {
  return breaches > 0 && breaches <= tested;
}
