import { COLUMN_TYPES } from '../../../sources/dataset.ts';
import { formatCount, formatShare } from '../../reporters/format.ts';
import { type ColumnFacts, type DatasetFacts, holdsNumbers, rowsIn } from '../facts.ts';
import { type Constraints, isRequired } from './constraints.ts';
import { placeholdersAmong } from './dirt.ts';
import { isNamedAs } from './names.ts';
import { forEachOf, isFew, listValues, type Proposal } from './proposal.ts';
import { roundDown } from './rounding.ts';

/** Checks on the dataset's size and columns, and on which values are there and of what type. */

const FEWEST_FOR_A_FLOOR = 100;
const NEARLY_FULL = 0.95;
/** With more strays than this, a column holds several kinds of value rather than faults. */
const MOST_STRAYS = 0.05;

export function draftShape({ rows, columns, isText }: DatasetFacts): Proposal[] {
  const min = rows < FEWEST_FOR_A_FLOOR ? 1 : roundDown(rows / 2, rows / 2);
  const size = { kind: 'row_count', options: { min }, evidence: `${formatCount(rows)} today` };
  if (columns.length === 0) return [size];
  const types = columns.map(({ name, type }) => [name, COLUMN_TYPES.find((known) => known === type) ?? null]);
  const options = isText ? columns.map(({ name }) => name) : { columns: Object.fromEntries(types) };
  return [size, { kind: 'schema', options }];
}

export function draftRequired(columns: readonly ColumnFacts[], rows: number, declared: Constraints): Proposal[] {
  const gaps = ({ missing, blank }: ColumnFacts): number => missing + blank;
  const full = columns
    .filter((column) => isRequired(column.name, declared) || (rows > 0 && gaps(column) === 0))
    .map(({ name }) => name);
  const nearlyFull = columns
    .filter(({ name, blank }) => blank > 0 || !full.includes(name))
    .filter((column) => gaps(column) > 0 && (isFew(gaps(column), rows) || gaps(column) <= rows * (1 - NEARLY_FULL)));
  return [
    ...forEachOf('not_null', full),
    ...nearlyFull.map((column) => ({
      kind: column.blank > 0 ? 'not_blank' : 'not_null',
      options: column.name,
      evidence: isFew(gaps(column), rows) ? undefined : `${formatShare(rows - gaps(column), rows)} filled`,
      isSuggestion: !isFew(gaps(column), rows),
    })),
  ];
}

/** Whether a text column is meant to hold what most of it looks like. */
export function isConvincinglyTyped(column: ColumnFacts, rows: number): boolean {
  const present = rows - column.missing;
  const strays = column.unconvertible - rowsIn(placeholdersAmong(column.commonestUnconvertible ?? [], Infinity));
  return isFew(strays, present) || strays <= present * MOST_STRAYS;
}

export function draftTypes(columns: readonly ColumnFacts[], rows: number): Proposal[] {
  const typed = columns.flatMap((column) => {
    const is = wantedType(column, rows - column.missing);
    return is ? { column, is } : [];
  });
  const isClean = ({ column, is }: (typeof typed)[number]): boolean =>
    column.unconvertible === 0 && !(is === 'integer' && column.clues.spread?.uneven);
  const clean = typed.filter(isClean);
  return [
    ...[...new Set(clean.map(({ is }) => is))].flatMap((is) =>
      forEachOf(
        'type',
        clean.flatMap((one) => (one.is === is ? one.column.name : [])),
        { is },
      ),
    ),
    ...typed
      .filter((one) => !isClean(one))
      .map(({ column, is }) => ({
        kind: 'type',
        options: { column: column.name, is },
        evidence: column.commonestUnconvertible?.length
          ? `also holds ${listValues(column.commonestUnconvertible)}`
          : undefined,
        isSuggestion: !isConvincinglyTyped(column, rows),
      })),
  ];
}

function wantedType(column: ColumnFacts, present: number): string | undefined {
  const { looksLike, clues } = column;
  if (looksLike === undefined || looksLike === 'code' || present === 0) return undefined;
  if (!holdsNumbers(column)) return looksLike;
  const isCounted = isNamedAs('count', column) || isNamedAs('identifier', column);
  if (isCounted && clues.spread && isFew(clues.spread.uneven, present)) return 'integer';
  // Prices that are all whole today need not stay so.
  return isNamedAs('money', column) ? 'decimal' : looksLike;
}
