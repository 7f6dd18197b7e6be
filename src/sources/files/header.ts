import { AssayError } from '../../expression/errors.ts';
import { matchName } from '../../expression/names.ts';
import { TEXT } from '../../expression/types.ts';
import type { Column, ReadOptions } from '../dataset.ts';

/** Finding and naming the header of a table that people made, in a delimited file or on a sheet. */

type Cells = readonly string[];

export const MAX_COLUMNS = 10_000;
/** How many rows a header is looked for in. */
export const ROWS_EXAMINED = 40;

export const titleNote = (headerPlace: string): string =>
  `took ${headerPlace} as the header, and what is above it as a title (read.skip overrides this)`;

const isFilled = (cell: string): boolean => cell.trim() !== '';
const filledIn = (row: Cells): number => row.filter(isFilled).length;
export const isBlankRow = (row: Cells): boolean => !row.some(isFilled);
const looksLikeData = (cell: string | undefined): boolean => /^\s*[-+]?\d[\d.,:/ T-]*$/.test(cell ?? '');
const isYear = (cell: string): boolean => /^(19|20)\d\d$/.test(cell);

/** The commonest length of the rows that hold more than one cell, or else 1. */
function usualWidth(rows: readonly Cells[]): number {
  const counts = new Map<number, number>();
  for (const row of rows)
    if (row.length > 1 && !isBlankRow(row)) counts.set(row.length, (counts.get(row.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 1;
}

/**
 * The index of the header: the first row that is not blank, unless that is clearly part of a title. -1 if all are
 * blank. A title is much emptier than the table, and the row after it reads as names.
 */
export function findHeader(rows: readonly Cells[], { skip, header }: ReadOptions): number {
  const first = rows.findIndex((row, i) => i >= (skip ?? 0) && !isBlankRow(row));
  if (skip !== undefined || header === false) return first;

  const width = usualWidth(rows);
  const fullest = Math.max(0, ...rows.filter((row) => row.length === width).map(filledIn));
  const isSparse = (row: Cells): boolean =>
    filledIn(row) <= fullest / 2 || (row[0]?.startsWith('#') === true && row.length !== width);
  const at = rows.findIndex((row, i) => row.length === width && !isSparse(row) && !endsPreamble(rows, i, fullest));
  const names = rows[at];
  if (!names || at === first || names.some((cell) => looksLikeData(cell) && !isYear(cell))) return first;

  const above = rows.slice(first, at);
  const lastBlank = above.findLastIndex(isBlankRow);
  if (!above.every((row, i) => i < lastBlank || isSparse(row))) return first;
  const below = rows.slice(at + 1).filter((row) => !isBlankRow(row));
  const headsTable =
    below.length === 0 ? lastBlank >= 0 : below.filter((row) => row.length >= width).length * 2 >= below.length;
  if (!headsTable) return first;
  const dataFollows = rows.slice(at + 1, at + 6).some((row) => row.some(looksLikeData)) && !names.some(isYear);
  const readsAsTitle = fullest > 2 && above.some((row) => /\S\s+\S/.test(row[0] ?? ''));
  return lastBlank >= 0 || dataFollows || readsAsTitle ? at : first;
}

/** A line such as "Exported by, Ann" fills most of a narrow table, but a blank line and a full row come after it. */
function endsPreamble(rows: readonly Cells[], index: number, fullest: number): boolean {
  const blank = rows.findIndex((row, i) => i > index && isBlankRow(row));
  const next = rows.find((row, i) => blank >= 0 && i > blank && !isBlankRow(row));
  const isShort = rows
    .slice(index, blank)
    .every((row) => filledIn(row) < fullest && row.slice(2).every((cell) => !isFilled(cell)));
  return next !== undefined && isShort && filledIn(next) === fullest && !next.some(looksLikeData);
}

/** Every column gets a name of its own. Repeated names are all numbered, so that none silently stands for the others. */
function nameColumns(header: Cells): string[] {
  if (header.length > MAX_COLUMNS)
    throw new AssayError(`there are ${header.length} columns; the limit is ${MAX_COLUMNS}`);
  const names = header.map((cell, i) => (isFilled(cell) ? cell : `column${i + 1}`));
  const repeated = new Set(names.filter((name, i) => names.indexOf(name) !== i));
  const taken = new Set(names);
  return names.map((name) => {
    if (!repeated.has(name)) return name;
    let number = 1;
    while (taken.has(`${name}_${number}`)) number++;
    taken.add(`${name}_${number}`);
    return `${name}_${number}`;
  });
}

export interface Header {
  readonly names: readonly string[];
  /** The indexes of the last columns, where they have neither a name nor, as far as was seen, a value. */
  readonly unused: readonly number[];
}

export function headerOf(cells: Cells, data: readonly Cells[]): Header {
  const lastUsed = cells.findLastIndex((cell, i) => isFilled(cell) || data.some((row) => isFilled(row[i] ?? '')));
  return { names: nameColumns(cells), unused: [...cells.keys()].slice(Math.max(0, lastUsed) + 1) };
}

/** The columns of several files, matched by name, and for each header the index of each column in it, or -1. */
export function mergeHeaders(headers: readonly Header[]): { columns: Column[]; indexes: number[][] } {
  const merged: string[] = [];
  const used = new Set<string>();
  const matched = headers.map(({ names, unused }) => {
    const others = merged.filter((name) => !names.includes(name));
    const known = new Set(merged);
    const own = names.map((name) => (known.has(name) ? name : (matchName(name, others) ?? name)));
    merged.push(...own.filter((name) => !known.has(name)));
    for (const [i, name] of own.entries()) if (!unused.includes(i)) used.add(name);
    return new Map(own.map((name, i) => [name, i]));
  });
  return {
    columns: merged.map((name, i) => ({ name, ref: `c${i}`, type: TEXT, typeName: 'text', isHidden: !used.has(name) })),
    indexes: matched.map((own) => merged.map((name) => own.get(name) ?? -1)),
  };
}
