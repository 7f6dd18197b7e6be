import { formatCountOf, formatShare } from '../../reporters/format.ts';
import type { CheckResult } from '../../results.ts';
import type { Proposal, Section } from './proposal.ts';

/** The checks that a trial runs, as items of a suite. */
export function activeChecks(sections: readonly Section[]): unknown[] {
  return sections.flatMap(({ proposals }) =>
    proposals.flatMap(({ kind, options, isSuggestion }) => (isSuggestion ? [] : { [kind]: options })),
  );
}

/** Notes what a trial of `activeChecks` found. A check that could not run becomes a suggestion. */
export function withOutcomes(sections: readonly Section[], results: readonly CheckResult[]): Section[] {
  const pending = [...results];
  const annotate = (proposal: Proposal): Proposal => {
    if (proposal.isSuggestion) return proposal;
    const own = pending.splice(0, proposal.each?.length ?? 1);
    const broken = own.find(({ status }) => status === 'error');
    if (broken) return { ...proposal, isSuggestion: true, outcome: `cannot run: ${broken.error}` };
    const failures = own.flatMap(({ status, breaches, tested }, i) => {
      if (status !== 'fail') return [];
      const rows = breaches ? ` on ${formatCountOf(breaches, 'row')} (${formatShare(breaches, tested ?? 0)})` : '';
      return own.length > 1 ? `${rows} of ${proposal.each?.[i]}` : rows;
    });
    return failures.length > 0 ? { ...proposal, outcome: `FAILS today${failures.join(',')}` } : proposal;
  };
  return sections.map((section) => ({ ...section, proposals: section.proposals.map(annotate) }));
}
