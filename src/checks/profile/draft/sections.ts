import { type ColumnFacts, contentOf, type DatasetFacts, holdsTimes } from '../facts.ts';
import { type Constraints, draftReferences, draftUniqueKeys } from './constraints.ts';
import { isNamedAs } from './names.ts';
import { oneOrList, type Proposal, type Section } from './proposal.ts';
import { draftRange } from './ranges.ts';
import { draftRequired, draftShape, draftTypes, isConvincinglyTyped } from './structure.ts';
import { draftValues } from './values.ts';

/** The checks of a draft. It is pure: the same facts always give the same checks. */
export function draftSections(
  facts: DatasetFacts,
  key: readonly ColumnFacts[],
  declared: Constraints,
  now: Date,
): Section[] {
  const { rows, columns } = facts;
  const others = columns.filter((column) => !key.includes(column));
  // A key of one column is a name, not a quantity, unless it is the time of a series.
  const ranged = columns.filter(
    (column) => isConvincinglyTyped(column, rows) && (holdsTimes(column) || key.length !== 1 || key[0] !== column),
  );
  return [
    { title: 'Size and columns', proposals: draftShape(facts) },
    { title: 'Key', proposals: [draftKey(key), ...draftUniqueKeys(columns, key, declared)] },
    { title: 'Foreign keys', proposals: draftReferences(columns, declared) },
    { title: 'Required values', proposals: draftRequired(others, rows, declared) },
    { title: 'Types', proposals: draftTypes(columns, rows) },
    { title: 'Value sets and formats', proposals: columns.flatMap((column) => draftValues(column, rows)) },
    { title: 'Ranges, with headroom', proposals: ranged.flatMap((column) => draftRange(column, now)) },
    { title: 'If the data is refreshed on a schedule', proposals: suggestFreshness(ranged) },
  ].filter(({ proposals }) => proposals.length > 0);
}

export function keyOption(key: readonly ColumnFacts[]): string | readonly string[] | undefined {
  return oneOrList(key.map(({ name }) => name));
}

function draftKey(key: readonly ColumnFacts[]): Proposal {
  if (key.length > 0) return { kind: 'primary_key', options: keyOption(key) };
  return {
    kind: 'no_duplicate_rows',
    options: {},
    evidence: 'no column or pair was found to name a row',
    isSuggestion: true,
  };
}

function suggestFreshness(columns: readonly ColumnFacts[]): Proposal[] {
  const times = columns.filter(holdsTimes);
  const column =
    times.find((time) => isNamedAs('recorded', time)) ?? times.find(({ name }) => !/birth|dob/i.test(name));
  if (!column) return [];
  const options = { column: column.name, within: contentOf(column) === 'date' ? '2d' : '24h' };
  const evidence = column.max === undefined ? undefined : `the newest is ${column.max}`;
  return [{ kind: 'freshness', options, evidence, isSuggestion: true }];
}
