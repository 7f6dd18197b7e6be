import { closeSync, createReadStream, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { AssayError, messageOf } from '../../expression/errors.ts';
import type { Session } from '../duckdb/session.ts';
import type { DataFile } from './locate.ts';

const HEAD_BYTES = 256 * 1024;
const CHUNK_BYTES = 96 * 1024;
/** How much is read before timers and signals get their turn. */
const CHUNKS_PER_TURN = 32;

function unreadable(file: DataFile, error: unknown): AssayError {
  const isCut = (error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR';
  return error instanceof AssayError
    ? error
    : new AssayError(`cannot read ${file.label}: ${isCut ? 'it is truncated' : messageOf(error)}`);
}

/** The start of a file's text. It may end in the middle of a line. */
export function readHead(file: DataFile): string {
  const descriptor = openSync(file.path, 'r');
  const buffer = Buffer.allocUnsafe(Math.min(file.bytes, file.isGzip ? HEAD_BYTES / 4 : HEAD_BYTES));
  try {
    const bytes = buffer.subarray(0, readSync(descriptor, buffer));
    const plain = file.isGzip ? gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH }) : bytes;
    return plain.toString('utf8', 0, HEAD_BYTES);
  } catch (error) {
    throw unreadable(file, error);
  } finally {
    closeSync(descriptor);
  }
}

/** Small chunks stay in the processor's cache, and reading them without a round trip to a thread is twice as fast. */
async function* chunksOf(file: DataFile): AsyncGenerator<Buffer> {
  if (file.isGzip) return yield* createReadStream(file.path).compose(createGunzip({ chunkSize: CHUNK_BYTES }));
  const descriptor = openSync(file.path, 'r');
  try {
    for (let count = 1; ; count++) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
      if (count % CHUNKS_PER_TURN === 0) await setImmediate();
    }
  } finally {
    closeSync(descriptor);
  }
}

/** A temporary, uncompressed copy of a file. `change` is given each chunk, and then none at the end, unless `isDone` first. */
export async function changedCopy(
  session: Session,
  file: DataFile,
  change: (chunk?: Buffer) => Buffer | string,
  isDone = (): boolean => false,
): Promise<DataFile> {
  const path = session.temporaryFile();
  const descriptor = openSync(path, 'w');
  try {
    for await (const chunk of chunksOf(file)) {
      session.signal?.throwIfAborted();
      writeFileSync(descriptor, change(chunk));
      if (isDone()) break;
    }
    if (!isDone()) writeFileSync(descriptor, change());
  } catch (error) {
    session.signal?.throwIfAborted();
    throw unreadable(file, error);
  } finally {
    closeSync(descriptor);
  }
  return { label: file.label, path, isGzip: false, bytes: statSync(path).size };
}

export function notEncodedAs(encoding: string, label: string, line: number): AssayError {
  return new AssayError(
    `${label} line ${line} is not ${encoding}. Name its encoding, such as windows-1252 or utf-16, in read.encoding (--encoding to init and profile)`,
  );
}

/** A copy in UTF-8, without a byte order mark. */
function decodedCopy(session: Session, file: DataFile, encoding: string): Promise<DataFile> {
  const decoder = new TextDecoder(encoding);
  let line = 1;
  return changedCopy(session, file, (chunk) => {
    const text = decoder.decode(chunk, { stream: chunk !== undefined });
    const undecoded = text.indexOf('\uFFFD');
    line += text.slice(0, undecoded < 0 ? undefined : undecoded).split('\n').length - 1;
    if (undecoded >= 0) throw notEncodedAs(encoding, file.label, line);
    return text;
  });
}

/** The file itself, or a copy if it has another encoding. */
export async function inUtf8(session: Session, file: DataFile, encoding = 'utf-8'): Promise<DataFile> {
  return /^utf-?8$/i.test(encoding) ? file : decodedCopy(session, file, encoding);
}
