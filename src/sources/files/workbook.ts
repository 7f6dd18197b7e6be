import { readFile } from 'node:fs/promises';
import { AssayError, messageOf, suggest } from '../../expression/errors.ts';
import { matchName } from '../../expression/names.ts';
import type { Dataset, ReadOptions } from '../dataset.ts';
import type { Session } from '../duckdb/session.ts';
import { BY_POSITION } from '../duckdb/tables.ts';
import { findHeader, type Header, headerOf, isBlankRow, mergeHeaders, ROWS_EXAMINED, titleNote } from './header.ts';
import type { DataFile } from './locate.ts';

const MAX_UNPACKED_BYTES = 500_000_000;
/** What a spreadsheet shows and computes with. Further digits are noise from binary storage. */
const SHEET_DIGITS = 15;

/** A number cell that is not a whole number, as the sheet shows it. */
class Fraction {
  readonly #text: string;

  constructor(digits: string, mark: string) {
    this.#text = String(Number(Number(digits).toPrecision(SHEET_DIGITS))).replace('.', mark);
  }

  toString(): string {
    return this.#text;
  }
}

interface Sheet {
  /** The indexes of the columns that hold fractions. */
  fractional: Set<number>;
  header: Header;
  rows: string[][];
  notes: string[];
}

/** A sheet's values are read as text, so that it is judged like a CSV file. */
export async function openWorkbooks(
  session: Session,
  files: readonly DataFile[],
  options: ReadOptions,
): Promise<Dataset> {
  const sheets: Sheet[] = [];
  for (const file of files) sheets.push(await readSheet(file, options));
  const { columns, indexes } = mergeHeaders(sheets.map(({ header }) => header));
  const missing = new Set(['', ...(options.nulls ?? [])]);

  function* records(): Generator<(string | null)[]> {
    for (const [file, { rows }] of sheets.entries()) {
      for (const [row, cells] of rows.entries()) {
        const values = (indexes[file] ?? []).map((index) => cells[index] ?? '');
        yield [...values.map((value) => (missing.has(value) ? null : value)), String(file), String(row)];
      }
    }
  }
  const table = await session.storeText(columns.length + 2, records());
  const numbers = `cast(c${columns.length} as integer) as file, cast(c${columns.length + 1} as bigint) as file_row, rowid as pos`;
  const holdsFractions = (column: number): boolean =>
    sheets.some(({ fractional }, file) => fractional.has(indexes[file]?.[column] ?? -1));
  return {
    columns: columns.map((column, i) =>
      !options.decimal && holdsFractions(i) ? { ...column, decimalMark: '.' } : column,
    ),
    files: files.map(({ label }) => label),
    notes: sheets[0]?.notes ?? [],
    isText: true,
    rows: `(select ${columns.map(({ ref }) => ref).join(', ')}, ${numbers} from ${table})`,
    columnar: BY_POSITION,
  };
}

async function readSheet(file: DataFile, options: ReadOptions): Promise<Sheet> {
  const { default: readWorkbook } = await import('read-excel-file/node');
  const parseNumber = (digits: string): string | Fraction =>
    /^-?\d+$/.test(digits) ? digits : new Fraction(digits, options.decimal ?? '.');
  const sheets = await withErrorCellsAsText(file)
    .then((bytes) => readWorkbook(bytes, { trim: false, parseNumber }))
    .catch((error: unknown) => {
      if (error instanceof AssayError) throw error;
      throw new AssayError(
        `${file.label} is not a whole .xlsx workbook; it may be truncated or have a password: ${messageOf(error)}`,
      );
    });

  const names = sheets.map(({ sheet }) => sheet);
  const wanted = options.sheet ?? (sheets.find(holdsTable) ?? sheets.find(({ data }) => data.length > 0))?.sheet ?? 1;
  const name = matchName(String(wanted), names) ?? (typeof wanted === 'number' ? names[wanted - 1] : undefined);
  const cells = sheets.find(({ sheet }) => sheet === name)?.data;
  if (!cells) throw new AssayError(`${file.label} has no sheet "${wanted}".${suggest(String(wanted), names)}`);

  const rows = cells.map((row) => row.map(cellText));
  const at = findHeader(rows.slice(0, ROWS_EXAMINED + (options.skip ?? 0)), options);
  const first = rows[at];
  if (!first) throw new AssayError(`sheet "${name}" of ${file.label} is empty`);
  const data = rows.slice(options.header === false ? at : at + 1).filter((row) => row.some((cell) => cell !== ''));
  const notes = [];
  if (options.sheet === undefined && names.length > 1)
    notes.push(`read the sheet "${name}" of ${names.join(', ')} (read.sheet chooses another)`);
  if (options.skip === undefined && !rows.slice(0, at).every(isBlankRow)) {
    notes.push(titleNote(`row ${at + 1}`));
  }
  const fractional = new Set(cells.flatMap((row) => row.flatMap((cell, i) => (cell instanceof Fraction ? i : []))));
  return {
    fractional,
    header: headerOf(options.header === false ? first.map(() => '') : first, data),
    rows: data,
    notes,
  };
}

/** The reader takes a cell such as #DIV/0! for an empty one, which would pass unseen. Retyped as text, it is judged. */
async function withErrorCellsAsText(file: DataFile): Promise<Buffer> {
  const { unzipSync, zipSync } = await import('fflate');
  let unpacked = 0;
  const parts = unzipSync(await readFile(file.path), {
    filter({ name, originalSize }) {
      const isRead = /\.(xml|rels)$/i.test(name);
      unpacked += isRead ? originalSize : 0;
      if (unpacked > MAX_UNPACKED_BYTES)
        throw new AssayError(
          `${file.label} unpacks to more than the limit of ${MAX_UNPACKED_BYTES / 1e6} MB. Save it as CSV`,
        );
      return isRead;
    },
  });
  for (const [name, bytes] of Object.entries(parts)) {
    const xml = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    if (!xml.includes(' t="e"')) continue;
    parts[name] = Buffer.from(xml.toString('latin1').replace(/(<(?:\w+:)?c\s[^>]*?)\bt="e"/g, '$1t="str"'), 'latin1');
  }
  return Buffer.from(zipSync(parts, { level: 0 }).buffer);
}

/** A cover sheet has a line or two of text; a table has rows of several cells. */
function holdsTable({ data }: { data: unknown[][] }): boolean {
  const filled = data.slice(0, ROWS_EXAMINED).map((row) => row.filter((cell) => cell !== null).length);
  return filled.some((cells) => cells > 1) || filled.filter((cells) => cells > 0).length > 2;
}

function cellText(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? '');
  // A sheet stores a time as a fraction of a day, which can fall a hair short of the second that was typed.
  const nearest = Math.round(cell.getTime() / 1000) * 1000;
  const time = Math.abs(nearest - cell.getTime()) <= 1 ? new Date(nearest) : cell;
  const [date = '', clock = ''] = (time.toJSON() ?? '').replace(/(\.000)?Z$/, '').split('T');
  if (date.startsWith('1899-12-3')) return clock;
  return clock === '00:00:00' ? date : `${date} ${clock}`;
}
