import { closeSync, createReadStream, createWriteStream, openSync, readSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { AssayError, messageOf } from '../../expression/errors.ts';
import type { Session } from '../duckdb/session.ts';
import type { DataFile } from './locate.ts';

const HEAD_BYTES = 256 * 1024;
const LINE_FEED = 10;

/** The start of a file's text. It may end in the middle of a line. */
export function readHead(file: DataFile): string {
  const descriptor = openSync(file.path, 'r');
  const buffer = Buffer.allocUnsafe(file.isGzip ? HEAD_BYTES / 4 : HEAD_BYTES);
  try {
    const bytes = buffer.subarray(0, readSync(descriptor, buffer));
    const plain = file.isGzip ? gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH }) : bytes;
    return plain.toString('utf8', 0, HEAD_BYTES);
  } catch (error) {
    throw new AssayError(`cannot read ${file.label}: ${messageOf(error)}`);
  } finally {
    closeSync(descriptor);
  }
}

function chunksOf(file: DataFile): AsyncIterable<Buffer> {
  const stream = createReadStream(file.path, { highWaterMark: 1 << 20 });
  return file.isGzip ? stream.compose(createGunzip()) : stream;
}

export function notEncodedAs(encoding: string, file: DataFile, line: number): AssayError {
  return new AssayError(
    `${file.label} line ${line} is not ${encoding}. Name its encoding, for example "read: {encoding: windows-1252}" or "utf-16"`,
  );
}

/** Copies a file as UTF-8 with line feeds, the only form in which the engine reads every CSV file. */
export async function rewriteAsUtf8(file: DataFile, encoding: string | undefined, target: string): Promise<DataFile> {
  const decoder = encoding === undefined ? undefined : new TextDecoder(encoding);
  // Without an encoding the bytes pass through unchanged, for the engine to judge.
  const decode = (chunk?: Buffer): string =>
    decoder?.decode(chunk, { stream: !!chunk }) ?? chunk?.toString('latin1') ?? '';
  let line = 1;
  function withLineFeeds(raw: string): string {
    const text = raw.replace(/\r\n?/g, '\n');
    if (encoding === undefined) return text;
    const undecoded = text.indexOf('\uFFFD');
    line += text.slice(0, undecoded < 0 ? undefined : undecoded).split('\n').length - 1;
    if (undecoded >= 0) throw notEncodedAs(encoding, file, line);
    return text;
  }
  async function* texts(): AsyncGenerator<string> {
    let pending = '';
    for await (const chunk of chunksOf(file)) {
      const text = pending + decode(chunk);
      pending = text.endsWith('\r') ? '\r' : '';
      yield withLineFeeds(text.slice(0, text.length - pending.length));
    }
    yield withLineFeeds(pending + decode());
  }
  await pipeline(texts, createWriteStream(target, decoder ? 'utf8' : 'latin1')).catch((error: unknown) => {
    throw error instanceof AssayError ? error : new AssayError(`cannot read ${file.label}: ${messageOf(error)}`);
  });
  return { label: file.label, path: target, isGzip: false, bytes: statSync(target).size };
}

/** The file itself, or a UTF-8 copy if it has another encoding. */
export async function inUtf8(file: DataFile, encoding: string | undefined, session: Session): Promise<DataFile> {
  return encoding === undefined || /^utf-?8$/i.test(encoding)
    ? file
    : rewriteAsUtf8(file, encoding, session.temporaryFile());
}

/** The line that holds each of these ascending byte offsets. The engine's own count takes a quoted line break for none. */
export async function linesAt(file: DataFile, offsets: readonly number[]): Promise<number[]> {
  const lines: number[] = [];
  let [line, start] = [1, 0];
  let lineEnd: number | undefined;
  for await (const chunk of chunksOf(file)) {
    lineEnd ??= chunk.includes(LINE_FEED) ? LINE_FEED : 13;
    for (let at = chunk.indexOf(lineEnd); at >= 0; at = chunk.indexOf(lineEnd, at + 1)) {
      while ((offsets[lines.length] ?? Number.POSITIVE_INFINITY) <= start + at) lines.push(line);
      line++;
    }
    if (lines.length === offsets.length) break;
    start += chunk.length;
  }
  return offsets.map((_, i) => lines[i] ?? line);
}
