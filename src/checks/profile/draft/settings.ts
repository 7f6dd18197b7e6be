import type { ReadOptions } from '../../../sources/dataset.ts';
import { type ColumnFacts, type DatasetFacts, holdsNumbers, holdsTimes } from '../facts.ts';
import { hasTwoLetterCodes } from './dirt.ts';

/** How programs spell a missing value. What people type for one, such as N/A, is a fault and is not here. */
const NULL_MARKERS = ['NA', 'NULL', 'null', '\\N', 'NaN'];

/** The read settings that the data shows it needs, other than those given. */
export function inferSettings({ columns, isText, rows }: DatasetFacts, given: ReadOptions): ReadOptions {
  if (!isText) return {};
  const nulls = NULL_MARKERS.filter((marker) => isNullMarker(marker, columns, rows));
  const usesPoint = columns.some(
    (column) => holdsNumbers(column) && !column.clues.hasDecimalComma && column.looksLike === 'decimal',
  );
  const usesComma = columns.some(({ clues }) => clues.hasDecimalComma);
  return {
    ...(given.nulls === undefined && nulls.length > 0 && { nulls }),
    ...(given.decimal === undefined && usesComma && !usesPoint && { decimal: ',' }),
  };
}

/** A program that writes the marker writes no empty fields beside it. */
function isNullMarker(marker: string, columns: readonly ColumnFacts[], rows: number): boolean {
  const rowsOf = ({ clues, commonestUnconvertible = [] }: ColumnFacts): number =>
    [...commonestUnconvertible, ...clues.values].find(({ value }) => value === marker)?.rows ?? 0;
  const marked = columns.filter((column) => rowsOf(column) > 0);
  if (marked.some(({ missing, clues }) => missing > 0 || (marker === 'NA' && hasTwoLetterCodes(clues.values))))
    return false;
  return (
    marked.length > 1 ||
    marked.some((column) => holdsNumbers(column) || holdsTimes(column) || rowsOf(column) > rows / 2)
  );
}

/** Dates that are not in ISO 8601 are declared, so that a later file is not read another way. */
export function dateDeclarations({ columns }: DatasetFacts): [string, { type: string; format: string }][] {
  return columns.flatMap(({ name, looksLike = 'date', clues: { timeFormat } }) =>
    timeFormat ? [[name, { type: looksLike, format: timeFormat }]] : [],
  );
}
