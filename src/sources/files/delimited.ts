import { appendFileSync } from 'node:fs';
import { quoteText } from '../../expression/sql-text.ts';
import type { Column, Dataset, MalformedLines, ReadOptions } from '../dataset.ts';
import { DUCKDB } from '../duckdb/dialect.ts';
import type { Session } from '../duckdb/session.ts';
import { QueryError } from '../query-error.ts';
import { HEAD_ROWS } from '../text/sample.ts';
import { changedCopy, inUtf8, readHead } from './bytes.ts';
import { mergeHeaders, titleNote } from './header.ts';
import { detectLayout, firstRows, type Layout } from './layout.ts';
import { LineSifter, MAX_LINE_BYTES } from './line-sifter.ts';
import { type DataFile, pathsSql, runsOf, textBytes } from './locate.ts';
import { RowPicker } from './row-picker.ts';

const READER_FAULT = /\bCSV\b|\bGZIP\b|unterminated quote|Expected Number of Columns|Invalid unicode|line size/;

/** A file, and how the engine is to read it. */
interface Part {
  readonly file: DataFile;
  readonly layout: Layout;
  readonly skip: number;
  /** The reader's options that are known only after sifting. */
  readonly settings: string;
}

/** A size that threads cannot divide evenly leaves a piece shorter than a line, at which the engine stops. */
const BUFFER_SIZES = [16_000_000, 32_000_000, 64_000_000];

/**
 * Each thread takes a quarter of a buffer at a time. Storing is a tenth faster when that fills a row group, but a small
 * file needs small buffers to be shared among threads.
 */
const bufferBytes = (fileBytes: number): number =>
  BUFFER_SIZES.findLast((size) => size <= fileBytes / 16) ?? 2 * MAX_LINE_BYTES;

const copySettings = (isParallel: boolean): string => `, new_line = '\\n', parallel = ${isParallel}`;

export async function openDelimited(
  session: Session,
  files: readonly DataFile[],
  options: ReadOptions,
): Promise<Dataset> {
  const parts: Part[] = [];
  let previous: { start: string; layout: Layout } | undefined;
  for (const original of files) {
    const file = await inUtf8(session, original, options.encoding);
    const head = readHead(file).replace(/^\uFEFF/, '');
    // Parts of one export begin alike, which saves examining each.
    if (!previous || previous.layout.unused.length > 0 || !head.startsWith(previous.start)) {
      const layout = detectLayout(file, head, options);
      const [start = head] = new RegExp(`^(?:[^\\r\\n]*(?:\\r\\n?|\\n)){${Math.max(1, layout.skip)}}`).exec(head) ?? [];
      previous = { start, layout };
    }
    parts.push({ file, layout: previous.layout, skip: previous.layout.skip, settings: '' });
  }
  return new DelimitedFiles(session, parts, options);
}

/**
 * CSV and its kin. Every column is read as text, with nothing left to the engine's own guessing. The engine reads
 * strictly; if it stops at anything, the files are sifted into clean copies and it reads those.
 */
class DelimitedFiles implements Dataset {
  readonly isText = true;
  readonly columns: readonly Column[];
  readonly files: readonly string[];
  readonly bytes: number;
  readonly notes: readonly string[];
  readonly mayUseDecimalComma: boolean;
  malformed: MalformedLines | undefined;
  readonly #session: Session;
  readonly #indexes: Map<Layout, number[]>;
  readonly #nulls: readonly string[];
  #parts: readonly Part[];
  #head: string[][] | undefined;
  #sifting: Promise<void> | undefined;

  constructor(session: Session, parts: readonly Part[], { nulls = [] }: ReadOptions) {
    const layouts = [...new Set(parts.map(({ layout }) => layout))];
    const { columns, indexes } = mergeHeaders(layouts);
    const [{ titleRows }] = layouts as [Layout];
    this.columns = columns;
    this.files = parts.map(({ file }) => file.label);
    this.bytes = textBytes(parts.map(({ file }) => file));
    this.notes = titleRows > 0 ? [titleNote(`line ${titleRows + 1}`)] : [];
    this.mayUseDecimalComma = layouts.some(({ delimiter }) => delimiter === ';');
    this.#session = session;
    this.#parts = parts;
    this.#indexes = new Map(layouts.map((layout, i) => [layout, indexes[i] as number[]]));
    this.#nulls = nulls;
  }

  get rows(): string {
    return this.#relation(this.#parts);
  }

  get skimming(): Dataset['skimming'] {
    const [{ file: first }] = this.#parts as [Part];
    return {
      isQuick: () => this.#parts.length > 1 || (!first.isGzip && !readHead(first).includes('"')),
      rowsAt: async (rowsByFile) => {
        const excerpts: Part[] = [];
        for (const [index, rows] of rowsByFile) {
          const { file, layout, skip } = this.#parts[index] as Part;
          const picker = new RowPicker(layout, skip, rows);
          const excerpt = await changedCopy(
            this.#session,
            file,
            (chunk) => picker.pick(chunk),
            () => picker.isDone,
          );
          excerpts.push({ file: excerpt, layout, skip: 0, settings: copySettings(false) });
        }
        return this.#relation(excerpts);
      },
    };
  }

  firstValues(column: Column): (string | null)[] {
    const [{ file, layout, skip }] = this.#parts as [Part];
    // The last row may have been cut short.
    this.#head ??= firstRows(readHead(file), layout.delimiter, skip + HEAD_ROWS + 1)
      .slice(skip, -1)
      .filter(({ length }) => length === layout.names.length);
    const index = this.#indexes.get(layout)?.[this.columns.indexOf(column)] ?? -1;
    return this.#head.map(({ [index]: cell = '' }) =>
      this.#nulls.includes(layout.isSpaced ? cell.trimStart() : cell) ? null : cell,
    );
  }

  async recover(error: Error): Promise<boolean> {
    if (!(error instanceof QueryError) || !READER_FAULT.test(error.message)) return false;
    const isNew = !this.#sifting;
    // A file that cannot be sifted gives the same clear error each time.
    this.#sifting ??= this.#sift();
    await this.#sifting;
    const isSerial = this.#parts.every(({ settings }) => settings === copySettings(false));
    if (isNew || isSerial) return isNew;
    // The copies are well formed, so what is left to go wrong is how threads divide them.
    this.#parts = this.#parts.map((part) => ({ ...part, settings: copySettings(false) }));
    return true;
  }

  async #sift(): Promise<void> {
    const log = this.#session.temporaryFile();
    const sifted: Part[] = [];
    let count = 0;
    for (const { file, layout } of this.#parts) {
      const sifter = new LineSifter(file.label, layout);
      const copy = await changedCopy(this.#session, file, (chunk) => {
        const { records, malformed } = sifter.sift(chunk);
        count += malformed.length;
        if (malformed.length > 0)
          appendFileSync(log, malformed.map((line) => `${JSON.stringify({ file: file.label, ...line })}\n`).join(''));
        return records;
      });
      sifted.push({
        file: copy,
        layout,
        skip: 0,
        settings: copySettings(!sifter.hasQuotedLineBreaks),
      });
    }
    this.#parts = sifted;
    const columns = "{file: 'varchar', line: 'bigint', problem: 'varchar', text: 'varchar'}";
    this.malformed =
      count > 0
        ? { count, rows: `read_json(${pathsSql([{ path: log }])}, format = 'newline_delimited', columns = ${columns})` }
        : undefined;
  }

  #relation(parts: readonly Part[]): string {
    const runs = runsOf(parts, ({ file, ...reading }) => JSON.stringify([file.isGzip, reading]));
    return `(${runs.map(({ first, files }) => this.#select(files, first)).join(' union all ')})`;
  }

  #select(parts: readonly [Part, ...Part[]], firstFile: number): string {
    const [
      {
        file: { isGzip },
        layout,
        skip,
        settings,
      },
    ] = parts;
    const fields = layout.names.map((_, i) => `f${i}`);
    // The reader forgives one field too many if it is null, which would hide a shifted row. So it is told of no nulls.
    // With one column, it is null that tells a blank line from a quoted empty value.
    const nulls = fields.length > 1 ? "nullstr = chr(1) || 'none'" : 'allow_quoted_nulls = false';
    const reader = `read_csv(${pathsSql(parts.map(({ file }) => file))}, auto_detect = false, header = false, skip = ${skip},
      delim = ${quoteText(layout.delimiter)}, quote = '"', escape = '"', ${nulls}, hive_partitioning = false,
      compression = '${isGzip ? 'gzip' : 'none'}', buffer_size = ${bufferBytes(Math.max(...parts.map(({ file }) => textBytes([file]))))}, max_line_size = ${MAX_LINE_BYTES + 2}${settings},
      columns = {${fields.map((field) => `${field}: 'varchar'`).join(', ')}})`;

    const missing = ['', ...this.#nulls].map(quoteText);
    const values = (this.#indexes.get(layout) ?? []).map((index, i) => {
      const text = layout.isSpaced && index > 0 ? `regexp_replace(f${index}, '^ ', '')` : `f${index}`;
      return `${index < 0 ? 'cast(null as varchar)' : `case when ${DUCKDB.among(text, missing)} then null else ${text} end`} as c${i}`;
    });
    // This reads every field, which is also what makes the reader check every byte's encoding.
    const filled = fields.map((field) => `${layout.isSpaced ? `trim(${field}, ' ')` : field} <> ''`);
    const [first, ...others] = filled;
    const overruns = layout.unused
      .map((index) => `when ${filled[index]} then error('a CSV line runs past its header') `)
      .join('');
    const isRow =
      others.length > 0 ? `case ${overruns}when ${first} then true else ${others.join(' or ')} end` : 'f0 is not null';
    const file = this.files.length > 1 ? `cast(file_index as integer) + ${firstFile}` : '0';
    return `select ${values.join(', ')}, ${file} as file from ${reader} where ${isRow}`;
  }
}
