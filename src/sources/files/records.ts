export const LINE_FEED = 10;
const [RETURN, SPACE, QUOTE] = [13, 32, 34];

/** Where the last byte left the current field. */
const START = 0;
const ONE_SPACE = 1;
const PLAIN = 2;
const QUOTED = 3;
const CLOSED = 4;

export interface RecordExtent {
  /** Where its line end is. */
  end: number;
  /** Where the next record begins. */
  next: number;
  fields: number;
  lines: number;
  isAscii: boolean;
  /** Whether text follows a closing quote, and if so whether that quote was opened on an earlier line. */
  strayText?: 'in one line' | 'across lines';
}

/** The record of delimited text that begins at `start`, if these bytes hold all of it. Quotes follow the engine's rules. */
export function recordAt(bytes: Buffer, start: number, delimiter: Buffer): RecordExtent | undefined {
  const lead = delimiter[0];
  let state = START;
  let fields = 1;
  let lines = 1;
  let allBits = 0;
  let strayText: RecordExtent['strayText'];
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
      return { end: at, next, fields, lines, isAscii: allBits < 128, strayText };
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
      strayText ??= lines > 1 ? 'across lines' : 'in one line';
      state = PLAIN;
    }
  }
  return undefined;
}

/** A file's chunks, each joined to the part of the last one that was not a whole record. */
export class RecordChunks {
  #rest: Buffer | undefined;

  /** Takes the next bytes, or none at the end of the file, which ends its last line. */
  join(chunk?: Buffer): Buffer {
    const next = chunk ?? Buffer.of(LINE_FEED);
    if (this.#rest) return Buffer.concat([this.#rest, next]);
    return next.subarray(next.toString('utf8', 0, 3) === '\uFEFF' ? 3 : 0);
  }

  keep(rest: Buffer): void {
    this.#rest = rest;
  }
}
