import { amongSql, quoteText } from '../../expression/sql-text.ts';
import type { Column, Dataset, MalformedLines, ReadOptions } from '../dataset.ts';
import { QueryError, type Session } from '../duckdb/session.ts';
import { inUtf8, readHead, rewriteAsUtf8 } from './bytes.ts';
import { mergeHeaders } from './header.ts';
import { detectLayout, type Layout } from './layout.ts';
import { type DataFile, pathsSql, runsOf, textBytes } from './locate.ts';
import { MAX_LINE_BYTES, Rejects } from './rejects.ts';

export async function openDelimited(
  session: Session,
  files: readonly DataFile[],
  options: ReadOptions,
): Promise<Dataset> {
  const readable: DataFile[] = [];
  const layouts: Layout[] = [];
  let previous: { start: string; layout: Layout } | undefined;
  for (const original of files) {
    const file = await inUtf8(original, options.encoding, session);
    const head = readHead(file).replace(/^\uFEFF/, '');
    // Parts of one export begin alike, which saves examining each.
    if (!previous || previous.layout.unused.length > 0 || !head.startsWith(previous.start)) {
      const layout = detectLayout(file, head, options);
      const [start = head] = new RegExp(`^(?:[^\\r\\n]*(?:\\r\\n?|\\n)){${Math.max(1, layout.skip)}}`).exec(head) ?? [];
      previous = { start, layout };
    }
    readable.push(file);
    layouts.push(previous.layout);
  }
  return new DelimitedFiles(session, readable, layouts, options);
}

/** CSV and its kin. Every column is read as text, with nothing left to the engine's own guessing. */
class DelimitedFiles implements Dataset {
  readonly isText = true;
  readonly columns: readonly Column[];
  readonly files: readonly string[];
  readonly bytes: number;
  readonly notes: readonly string[];
  readonly mayUseDecimalComma: boolean;
  readonly #session: Session;
  readonly #layouts: readonly Layout[];
  readonly #indexes: Map<Layout, number[]>;
  readonly #nulls: readonly string[];
  #files: readonly DataFile[];
  #rejects: Rejects;
  #isRewritten = false;

  constructor(session: Session, files: readonly DataFile[], layouts: readonly Layout[], { nulls = [] }: ReadOptions) {
    const distinct = [...new Set(layouts)];
    const { columns, indexes } = mergeHeaders(distinct);
    const [{ titleRows }] = layouts as [Layout];
    this.columns = columns;
    this.files = files.map(({ label }) => label);
    this.notes =
      titleRows > 0
        ? [`took line ${titleRows + 1} as the header, and what is above it as a title (read.skip overrides this)`]
        : [];
    this.mayUseDecimalComma = layouts.some(({ delimiter }) => delimiter === ';');
    this.bytes = textBytes(files);
    this.#session = session;
    this.#files = files;
    this.#layouts = layouts;
    this.#indexes = new Map(distinct.map((layout, i) => [layout, indexes[i] as number[]]));
    this.#nulls = nulls;
    this.#rejects = new Rejects(session);
  }

  get rows(): string {
    const parts = this.#files.map((file, i) => ({ file, layout: this.#layouts[i] as Layout }));
    const runs = runsOf(parts, ({ file, layout }) => JSON.stringify([file.isGzip, layout]));
    return `(${runs
      .map(({ first, files }) =>
        this.#select(
          files.map(({ file }) => file),
          files[0].layout,
          first,
        ),
      )
      .join(' union all ')})`;
  }

  malformedLines(): Promise<MalformedLines> {
    return this.#rejects.malformedLines(this.#files);
  }

  /** The engine stops at a line end unlike the file's first. */
  async recover(error: Error): Promise<boolean> {
    if (
      this.#isRewritten ||
      !(error instanceof QueryError) ||
      !/state machine reached an invalid state/.test(error.message)
    )
      return false;
    const rewritten: DataFile[] = [];
    for (const file of this.#files) rewritten.push(await rewriteAsUtf8(file, undefined, this.#session.temporaryFile()));
    this.#files = rewritten;
    this.#rejects = new Rejects(this.#session);
    this.#isRewritten = true;
    return true;
  }

  #select(files: readonly DataFile[], layout: Layout, firstFile: number): string {
    const fields = layout.names.map((_, i) => `f${i}`);
    // The reader forgives one field too many if it is null, which would hide a shifted row. So it is told of no nulls.
    // With one column, it is null that tells a blank line from a quoted empty value.
    const nulls = fields.length > 1 ? "nullstr = chr(1) || 'none'" : 'allow_quoted_nulls = false';
    const reader = `read_csv(${pathsSql(files)}, auto_detect = false, header = false, skip = ${layout.skip},
      delim = ${quoteText(layout.delimiter)}, quote = '"', escape = '"', ${nulls}, hive_partitioning = false,
      compression = '${files[0]?.isGzip ? 'gzip' : 'none'}', buffer_size = ${2 * MAX_LINE_BYTES}, ${this.#rejects.readerOptions},
      columns = {${fields.map((field) => `${field}: 'varchar'`).join(', ')}})`;

    const missing = ['', ...this.#nulls].map(quoteText);
    const values = (this.#indexes.get(layout) ?? []).map((index, i) => {
      const text = layout.isSpaced && index > 0 ? `regexp_replace(f${index}, '^ ', '')` : `f${index}`;
      return `${index < 0 ? 'cast(null as varchar)' : `case when ${amongSql(text, missing)} then null else ${text} end`} as c${i}`;
    });
    // This reads every field, which is also what makes the reader check every byte's encoding.
    const [first, ...others] = fields.map((field) => `${layout.isSpaced ? `trim(${field})` : field} <> ''`);
    const isRow = others.length > 0 ? `case when ${first} then true else ${others.join(' or ')} end` : 'f0 is not null';
    const file = this.files.length > 1 ? `cast(file_index as integer) + ${firstFile}` : '0';
    return `select ${values.join(', ')}, ${file} as file from ${reader} where ${isRow}`;
  }
}
