import { isUtf8 } from 'node:buffer';
import { AssayError } from '../../expression/errors.ts';
import { notEncodedAs } from './bytes.ts';
import { firstRows, isEmptyField, type Layout } from './layout.ts';
import { LINE_FEED, RecordChunks, recordAt } from './records.ts';

export const MAX_LINE_BYTES = 2_000_000;

export interface SiftedLine {
  line: number;
  problem: string;
  text: string;
}

/**
 * Separates the well-formed records of a delimited file from the rest, and ends each with a line feed. The engine can
 * skip bad lines itself, but it then holds them all in memory, misnumbers them, and stops checking that its threads
 * agree on where a quoted line break ends a record.
 */
export class LineSifter {
  /** Whether any record spans lines. */
  hasQuotedLineBreaks = false;
  readonly #label: string;
  readonly #width: number;
  readonly #layout: Layout;
  readonly #delimiter: Buffer;
  readonly #chunks = new RecordChunks();
  #toSkip: number;
  #line = 1;
  constructor(label: string, layout: Layout) {
    const { names, delimiter, skip } = layout;
    this.#layout = layout;
    this.#label = label;
    this.#width = names.length;
    this.#delimiter = Buffer.from(delimiter);
    this.#toSkip = skip;
  }

  /** Takes the file's next bytes, or none at its end. It moves the good records together within them. */
  sift(chunk?: Buffer): { records: Buffer; malformed: SiftedLine[] } {
    const bytes = this.#chunks.join(chunk);
    const malformed: SiftedLine[] = [];
    let start = 0;
    let written = 0;

    for (;;) {
      const record = recordAt(bytes, start, this.#delimiter);
      if (!record) break;
      const { end, next, fields, lines, isAscii, strayText } = record;
      // A quote left open seems to be closed by the next opening quote.
      if (strayText === 'across lines') throw this.#fault('has a quote that is not closed');
      if (end - start > MAX_LINE_BYTES) throw this.#fault(`is longer than the limit of ${MAX_LINE_BYTES / 1e6} MB`);
      if (!isAscii && !isUtf8(bytes.subarray(start, end))) throw notEncodedAs('UTF-8', this.#label, this.#line);
      const isWhole = fields === this.#width && !strayText;
      if (this.#toSkip > 0) this.#toSkip--;
      else if (isWhole && !this.#overruns(bytes, start, end)) {
        if (lines > 1) this.hasQuotedLineBreaks = true;
        if (written !== start) bytes.copyWithin(written, start, end);
        written += end - start;
        bytes[written++] = LINE_FEED;
      } else {
        const text = bytes.toString('utf8', start, end);
        const problem = strayText
          ? 'has text after a closing quote'
          : isWhole
            ? 'has a value past the last named column'
            : `has ${fields} ${fields === 1 ? 'field' : 'fields'}, not ${this.#width}`;
        if (text.replaceAll(this.#delimiter.toString(), '').trim() !== '')
          malformed.push({ line: this.#line, problem, text });
      }
      this.#line += lines;
      start = next;
    }

    const rest = bytes.subarray(start);
    this.#chunks.keep(rest);
    if (!chunk && rest.length > 0) throw this.#fault('has a quote that is not closed');
    if (rest.length > MAX_LINE_BYTES + 1)
      throw this.#fault(`is longer than the limit of ${MAX_LINE_BYTES / 1e6} MB, or has a quote that is not closed`);
    return { records: bytes.subarray(0, written), malformed };
  }

  #overruns(bytes: Buffer, start: number, end: number): boolean {
    const { unused, delimiter } = this.#layout;
    if (unused.length === 0) return false;
    const text = bytes.toString('utf8', start, end);
    if (text.endsWith(delimiter.repeat(unused.length))) return false;
    const [cells = []] = firstRows(text, delimiter, 1);
    return cells.slice(-unused.length).some((cell) => !isEmptyField(cell, this.#layout));
  }

  #fault(problem: string): AssayError {
    return new AssayError(`${this.#label} line ${this.#line} ${problem}`);
  }
}
