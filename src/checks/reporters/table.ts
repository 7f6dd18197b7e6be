import { escapeText } from './format.ts';
import { type Measure, measureFor, truncate } from './text-width.ts';

export type Paint = (text: string) => string;

/** Plain text, or text with a colour that is applied after it has been measured and cut. */
export type Cell = string | { text: string; paint: Paint };

export interface TableColumn {
  heading: string;
  align?: 'left' | 'right';
  /** Cut long cells in the middle rather than at the end. */
  keepEnd?: boolean;
  /** Left out, last first, when the table is too wide. */
  optional?: boolean;
}

export interface Table {
  columns: TableColumn[];
  rows: Cell[][];
}

export interface TableOptions {
  /** May be `Infinity`. */
  width: number;
  paintHeading?: Paint;
}

const GAP = '  ';
const NARROWEST = 6;
/** A column is not cut below this to make room for an optional one. */
const COMFORTABLE = 24;

/**
 * Aligned lines, the headings first. Cells are escaped, and the widest are cut until the table fits; right-aligned
 * columns hold numbers and are never cut. A last line says how many columns did not fit.
 */
export async function renderTable(table: Table, options: TableOptions): Promise<string[]> {
  const paintHeading = options.paintHeading ?? String;
  const headings = table.columns.map((column): Cell => ({ text: column.heading, paint: paintHeading }));
  const rows = [headings, ...table.rows].map((row) => row.map(escapeCell));
  const measure = await measureFor(rows.flat().map((cell) => cell.text));
  const measured = table.columns.map((column, index): Slot => {
    const width = rows.reduce((widest, row) => Math.max(widest, measure(row[index]?.text ?? '')), 0);
    return { ...column, index, width };
  });
  const slots = narrow(choose(measured, options.width), options.width);
  const lines = rows.map((row) =>
    slots
      .map((slot) => renderCell(row[slot.index] ?? escapeCell(''), slot, measure))
      .join(GAP)
      .trimEnd(),
  );
  const hidden = measured.length - slots.length;
  return hidden === 0 ? lines : [...lines, paintHeading(`(${hidden} more column${hidden === 1 ? '' : 's'})`)];
}

interface Slot extends TableColumn {
  index: number;
  width: number;
}

function escapeCell(cell: Cell): Exclude<Cell, string> {
  return typeof cell === 'string'
    ? { text: escapeText(cell), paint: String }
    : { ...cell, text: escapeText(cell.text) };
}

function capped(slot: Slot, cap: number): number {
  return slot.align === 'right' ? slot.width : Math.min(slot.width, cap);
}

function widthAt(slots: Slot[], cap: number): number {
  return slots.reduce((sum, slot) => sum + capped(slot, cap) + GAP.length, -GAP.length);
}

function choose(all: Slot[], width: number): Slot[] {
  const slots = [...all];
  while (slots.length > 1 && widthAt(slots, COMFORTABLE) > width) {
    const last = slots.findLastIndex((slot) => slot.optional);
    if (last < 0) break;
    slots.splice(last, 1);
  }
  while (slots.length > 1 && widthAt(slots, NARROWEST) > width) slots.pop();
  return slots;
}

function narrow(slots: Slot[], width: number): Slot[] {
  if (widthAt(slots, Infinity) <= width) return slots;
  let cap = Math.max(width, NARROWEST);
  while (cap > NARROWEST && widthAt(slots, cap) > width) cap -= 1;
  return slots.map((slot) => ({ ...slot, width: capped(slot, cap) }));
}

function renderCell(cell: Exclude<Cell, string>, slot: Slot, measure: Measure): string {
  const text = truncate(cell.text, slot.width, measure, slot.keepEnd ?? false);
  const padding = ' '.repeat(Math.max(0, slot.width - measure(text)));
  const painted = text === '' ? '' : cell.paint(text);
  return slot.align === 'right' ? padding + painted : painted + padding;
}
