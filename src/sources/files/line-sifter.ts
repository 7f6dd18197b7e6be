import { isUtf8 } from 'node:buffer';
import { AssayError } from '../../expression/errors.ts';
import { notEncodedAs } from './bytes.ts';
import type { Layout } from './layout.ts';

export const MAX_LINE_BYTES = 2_000_000;

const [LINE_FEED, RETURN, SPACE, QUOTE] = [10, 13, 32, 34];

/** Where the last byte left the current field. These follow the engine's own rules for quotes. */
const START = 0;
const ONE_SPACE = 1;
const PLAIN = 2;
const QUOTED = 3;
const CLOSED = 4;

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
  readonly #delimiter: Buffer;
  #toSkip: number;
  #line = 1;
  /** The bytes of a record that the last chunk left unfinished. */
  #rest: Buffer = Buffer.alloc(0);

  constructor(label: string, { names, delimiter, skip }: Layout) {
    this.#label = label;
    this.#width = names.length;
    this.#delimiter = Buffer.from(delimiter);
    this.#toSkip = skip;
  }

  /** Takes the file's next bytes, or none at its end. */
  sift(chunk?: Buffer): { records: Buffer; malformed: SiftedLine[] } {
    const isFirst = this.#line === 1 && this.#rest.length === 0;
    const bytes = Buffer.concat([this.#rest, chunk ?? Buffer.of(LINE_FEED)]);
    const records = Buffer.allocUnsafe(bytes.length);
    const malformed: SiftedLine[] = [];
    let start = isFirst && bytes.toString('utf8', 0, 3) === '\uFEFF' ? 3 : 0;
    let written = 0;

    for (let record = this.#next(bytes, start); record; record = this.#next(bytes, start)) {
      const { end, next, fields, lines, isAscii, hasStrayText } = record;
      if (end - start > MAX_LINE_BYTES) throw this.#fault(`is longer than the limit of ${MAX_LINE_BYTES / 1e6} MB`);
      if (!isAscii && !isUtf8(bytes.subarray(start, end))) throw notEncodedAs('UTF-8', this.#label, this.#line);
      if (this.#toSkip > 0) this.#toSkip--;
      else if (fields === this.#width && !hasStrayText) {
        if (lines > 1) this.hasQuotedLineBreaks = true;
        for (let at = start; at < end; at++) records[written++] = bytes[at] as number;
        records[written++] = LINE_FEED;
      } else {
        const text = bytes.toString('utf8', start, end);
        const problem = hasStrayText
          ? 'has text after a closing quote'
          : `has ${fields} ${fields === 1 ? 'field' : 'fields'}, not ${this.#width}`;
        if (text.replaceAll(this.#delimiter.toString(), '').trim() !== '')
          malformed.push({ line: this.#line, problem, text });
      }
      this.#line += lines;
      start = next;
    }

    this.#rest = bytes.subarray(start);
    if (!chunk && this.#rest.length > 0) throw this.#fault('has a quote that is not closed');
    if (this.#rest.length > MAX_LINE_BYTES + 1)
      throw this.#fault(`is longer than the limit of ${MAX_LINE_BYTES / 1e6} MB, or has a quote that is not closed`);
    return { records: records.subarray(0, written), malformed };
  }

  /** The record that begins at `start`, if these bytes hold all of it. */
  #next(bytes: Buffer, start: number): RecordExtent | undefined {
    const delimiter = this.#delimiter;
    const lead = delimiter[0];
    let [state, fields, lines, allBits, hasStrayText] = [START, 1, 1, 0, false];
    for (let at = start; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      allBits |= byte;
      if (state === PLAIN && byte > RETURN && byte !== lead) continue;
      const isLineEnd = byte === LINE_FEED || byte === RETURN;
      if (state === QUOTED) {
        if (byte === QUOTE) state = CLOSED;
        else if (isLineEnd && !(byte === LINE_FEED && bytes[at - 1] === RETURN)) lines++;
      } else if (isLineEnd) {
        if (byte === RETURN && at + 1 === bytes.length) return undefined;
        const next = byte === RETURN && bytes[at + 1] === LINE_FEED ? at + 2 : at + 1;
        return { end: at, next, fields, lines, isAscii: allBits < 128, hasStrayText };
      } else if (
        byte === lead &&
        (delimiter.length === 1 || delimiter.equals(bytes.subarray(at, at + delimiter.length)))
      ) {
        at += delimiter.length - 1;
        fields++;
        state = START;
      } else if (byte === QUOTE && state !== PLAIN) state = QUOTED;
      else if (state !== CLOSED) state = state === START && byte === SPACE ? ONE_SPACE : PLAIN;
      else if (byte !== SPACE) {
        // Across lines, this is a quote left open that the next opening quote seemed to close.
        if (lines > 1) throw this.#fault('has a quote that is not closed');
        hasStrayText = true;
        state = PLAIN;
      }
    }
    return undefined;
  }

  #fault(problem: string): AssayError {
    return new AssayError(`${this.#label} line ${this.#line} ${problem}`);
  }
}

interface RecordExtent {
  end: number;
  /** Where the next record begins. */
  next: number;
  fields: number;
  lines: number;
  isAscii: boolean;
  hasStrayText: boolean;
}
