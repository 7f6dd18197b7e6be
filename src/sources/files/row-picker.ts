import { firstRows, isEmptyField, type Layout } from './layout.ts';
import { RecordChunks, recordAt } from './records.ts';

/**
 * Picks rows by number out of a delimited file that the engine has read without fault. It only looks for line ends, so
 * it is ten times as fast as having the engine parse and count its way there.
 */
export class RowPicker {
  readonly #layout: Layout;
  readonly #delimiter: Buffer;
  /** Descending, so that the next is the last. */
  readonly #wanted: number[];
  readonly #chunks = new RecordChunks();
  #toSkip: number;
  #row = 0;

  /** `rows` count from 0, after `skip` records. */
  constructor(layout: Layout, skip: number, rows: readonly number[]) {
    this.#layout = layout;
    this.#delimiter = Buffer.from(layout.delimiter);
    this.#wanted = rows.toSorted((a, b) => b - a);
    this.#toSkip = skip;
  }

  get isDone(): boolean {
    return this.#wanted.length === 0;
  }

  /** Takes the file's next bytes, or none at its end. Returns the wanted rows among them, each with a line feed. */
  pick(chunk?: Buffer): Buffer {
    const bytes = this.#chunks.join(chunk);
    const text = bytes.toString('latin1');
    const isPlain = !text.includes('"') && (!text.includes('\r') || !/\r(?!\n|$)/.test(text));
    let picked = '';
    let start = 0;
    while (!this.isDone) {
      const next = isPlain ? text.indexOf('\n', start) + 1 : (recordAt(bytes, start, this.#delimiter)?.next ?? 0);
      if (next === 0) break;
      if (this.#toSkip > 0) this.#toSkip--;
      else if (this.#isRow(bytes, start, next) && this.#row++ === this.#wanted.at(-1)) {
        this.#wanted.pop();
        picked += text.slice(start, next).replace(/\r\n?$/, '\n');
      }
      start = next;
    }
    this.#chunks.keep(bytes.subarray(start));
    return Buffer.from(picked, 'latin1');
  }

  /** Some field is not empty, or for a single column, the line is not. */
  #isRow(bytes: Buffer, start: number, next: number): boolean {
    const { names, delimiter } = this.#layout;
    for (let at = start; at < next; at++) {
      const byte = bytes[at] as number;
      if (byte > 34 && byte !== this.#delimiter[0] && this.#delimiter.length === 1) return true;
    }
    const line = bytes.toString('utf8', start, next);
    if (names.length === 1) return /[^\r\n]/.test(line);
    const [cells = []] = firstRows(line, delimiter, 1);
    return cells.some((cell) => !isEmptyField(cell, this.#layout));
  }
}
