import { parse } from 'csv-parse/sync';
import { AssayError } from '../../expression/errors.ts';
import type { ReadOptions } from '../dataset.ts';
import { notEncodedAs } from './bytes.ts';
import { findHeader, type Header, headerOf, isBlankRow, ROWS_EXAMINED } from './header.ts';
import type { DataFile } from './locate.ts';

/** How a delimited file is laid out. Only this is guessed, from its first rows; types never are. */
export interface Layout extends Header {
  readonly delimiter: string;
  /** Rows before the first data row, the header included. */
  readonly skip: number;
  /** Rows of a title above the header that were skipped without being asked to. */
  readonly titleRows: number;
  /** Whether a space follows every delimiter. */
  readonly isSpaced: boolean;
}

const DELIMITERS = [',', ';', '\t', '|'];

export function detectLayout(file: DataFile, head: string, options: ReadOptions): Layout {
  // Excel's own way to state the delimiter.
  const stated = /^"?sep=(.)"?\r?[\n\r]/i.exec(head)?.[1];
  const text = stated ? head.replace(/^.*/, '') : head;
  const start = text.slice(0, 8192);
  const preferred = /\.(tsv|tab)(\.gz)?$/i.test(file.label) ? '\t' : ',';
  const known = options.delimiter ?? stated;
  const delimiters = known
    ? [known]
    : [preferred, ...DELIMITERS.filter((other) => other !== preferred && start.includes(other))];

  const [best] = delimiters.map((delimiter) => trial(text, delimiter, options)).sort((a, b) => b.score - a.score);
  const { delimiter, rows, at } = best as Trial;
  const first = rows[at];
  if (!first) {
    const line = text.slice(0, text.indexOf('"')).split(/\r\n?|\n/).length;
    throw new AssayError(
      text.includes('"')
        ? `${file.label} line ${line} has a quote that is not closed`
        : `${file.label} has no header row`,
    );
  }
  const undecoded = rows.slice(0, at + 1).findIndex((row) => /[\uFFFD\0]/.test(row.join('')));
  if (undecoded >= 0 && (options.header !== false || first.join('').includes('\0')))
    throw notEncodedAs('UTF-8 text', file.label, undecoded + 1);

  const hasHeader = options.header !== false;
  const data = rows.slice(hasHeader ? at + 1 : at).filter((row) => !isBlankRow(row));
  const isSpaced =
    first.length > 1 &&
    [first, ...data].every((row) => row.slice(1).every((cell) => cell === '' || cell.startsWith(' '))) &&
    !isBlankRow(first.slice(1));
  const names = first.map((cell) => (!hasHeader ? '' : isSpaced ? cell.replace(/^ "(.*)"$|^ /s, '$1') : cell));
  // Some exporters end every data line with a delimiter, but not the header.
  if (data.length > 1 && data.every((row) => row.length === first.length + 1 && row.at(-1) === '')) names.push('');
  const titleRows = options.skip === undefined && rows.slice(0, at).some((row) => !isBlankRow(row)) ? at : 0;
  return { ...headerOf(names, data), delimiter, skip: hasHeader ? at + 1 : at, titleRows, isSpaced };
}

/** The same test as the reader's SQL makes. */
export function isEmptyField(field: string, { isSpaced }: Layout): boolean {
  return isSpaced ? /^ *$/.test(field) : field === '';
}

export function firstRows(text: string, delimiter: string, count: number): string[][] {
  return parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_error: true,
    to: count,
  });
}

interface Trial {
  delimiter: string;
  rows: string[][];
  at: number;
  score: number;
}

/** A delimiter is as good as the share of rows that it splits like the header. */
function trial(text: string, delimiter: string, options: ReadOptions): Trial {
  const rows = firstRows(text, delimiter, ROWS_EXAMINED + (options.skip ?? 0));
  const at = findHeader(rows, options);
  const width = rows[at]?.length ?? 0;
  const filled = rows.slice(options.skip).filter((row) => !isBlankRow(row));
  const agreeing = filled.filter(
    (row) => row.length === width || (row.length === width + 1 && row.at(-1) === ''),
  ).length;
  return { delimiter, rows, at, score: width > 1 ? agreeing / filled.length + width / 1e6 : 0 };
}
