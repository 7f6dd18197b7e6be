import { type ColumnFacts, contentOf, type DatasetFacts, holdsTimes } from '../facts.ts';
import { isNamedAs, wordsOf } from './names.ts';
import { FEWEST_TO_GENERALISE, isFew } from './proposal.ts';

export interface Pair {
  readonly columns: readonly [ColumnFacts, ColumnFacts];
  /** The share of rows that repeat an earlier row's pair. */
  readonly repeats: number;
}

const MOST_PAIRED = 6;
const FEWEST_FOR_UNNAMED = 10;
const LONGEST_KEY = 64;
/** What a column named as an identifier may lack in distinct values, if nothing else is a key. */
const MOST_REPEATS = 0.1;

/** The pairs that are worth measuring: none if one column will do. */
export function pairCandidates(facts: DatasetFacts): Pair['columns'][] {
  if (singleKey(facts)) return [];
  const parts = facts.columns
    .filter((column) => canName(column, facts.rows) && column.distinct > 1)
    // A column that is nearly unique alone is unique beside any other.
    .filter((column) => column.distinct < facts.rows * (1 - MOST_REPEATS) || isNamedAs('identifier', column))
    .filter(
      (column) => contentOf(column) !== 'integer' || isNamedAs('identifier', column) || isNamedAs('position', column),
    )
    .slice(0, MOST_PAIRED);
  return parts
    .flatMap((second, i) => parts.slice(0, i).map((first) => [first, second] as const))
    .filter(([first, second]) => first.distinct * second.distinct >= facts.rows * 0.98);
}

/** Empty if nothing is convincingly a key. */
export function chooseKey(facts: DatasetFacts, pairs: readonly Pair[]): ColumnFacts[] {
  const { rows, columns } = facts;
  const single = singleKey(facts);
  if (single) return [single];
  const [pair] = pairs.filter((candidate) => isUniqueByDesign(candidate, rows)).sort((a, b) => a.repeats - b.repeats);
  if (pair) return [...pair.columns];
  return columns.slice(0, 1).filter((first) => isRoughIdentifier(first, rows));
}

function singleKey({ rows, columns }: DatasetFacts): ColumnFacts | undefined {
  const unique = columns.filter((column) => {
    // An estimate of distinct values may itself be a little short.
    const shortfall = (rows - column.distinct) / (column.approximate.includes('distinct') ? 2 : 1);
    return canName(column, rows) && isFew(shortfall, rows);
  });
  const [first] = columns;
  if (!first) return undefined;
  if (unique.includes(first) && leadsLikeKey(first, rows)) return first;
  const other =
    unique.find(({ name }) => wordsOf(name) === 'id') ??
    unique.find((column) => isNamedAs('identifier', column)) ??
    unique.find((column) => rows >= FEWEST_TO_GENERALISE && hasOneCodeShape(column));
  // A later column that happens to be unique does not displace a leading identifier that has some duplicates.
  return other && isRoughIdentifier(first, rows) ? first : other;
}

function isRoughIdentifier(column: ColumnFacts, rows: number): boolean {
  return canName(column, rows) && isNamedAs('identifier', column) && column.distinct >= rows * (1 - MOST_REPEATS);
}

/** Whether a first column that is unique, or nearly so, was meant to be. */
function leadsLikeKey(column: ColumnFacts, rows: number): boolean {
  if (isNamedAs('identifier', column)) return true;
  if (rows < FEWEST_FOR_UNNAMED) return false;
  if (contentOf(column) === 'integer') return isSerial(column) || /(id|key)$/i.test(column.name);
  // Words, such as people's names, can be shared rightly.
  const isWords = /^[^9]*a[^9]*$/.test(column.shapes?.[0]?.value ?? '');
  return !isWords || (column.distinct === rows && !isNamedAs('open', column));
}

/** Measures never name a row, and nor do times, unless they are the regular steps of a series. */
function canName(column: ColumnFacts, rows: number): boolean {
  if (column.masked || column.problem || rows < 2 || !isFew(column.missing, rows)) return false;
  if (holdsTimes(column)) return column.clues.spread?.uneven === 0;
  if (isNamedAs('identifier', column) && column.clues.spread?.uneven === 0) return true;
  return /^(integer|text|code|uuid)$/.test(contentOf(column)) && (column.lengths?.mean ?? 0) <= LONGEST_KEY;
}

function isSerial({ min, max, distinct }: ColumnFacts): boolean {
  return Number(max) - Number(min) < 1.5 * distinct;
}

function hasOneCodeShape({ type, shapes = [], distinct }: ColumnFacts): boolean {
  const [usual] = shapes;
  return (
    type === 'uuid' || (usual !== undefined && /^[A9_-]*9[A9_-]*$/.test(usual.value) && usual.rows >= 0.9 * distinct)
  );
}

/** Two columns with many values each are unique together by chance. A key has far fewer repeats than chance gives. */
function isUniqueByDesign({ columns: [first, second], repeats }: Pair, rows: number): boolean {
  const byChance = (rows * rows) / (2 * first.distinct * second.distinct);
  const repeated = Math.round(repeats * rows);
  return byChance >= 5 && repeated <= byChance / 20 && isFew(repeated, rows);
}
