import { closeSync, createReadStream, createWriteStream, openSync, readSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { AssayError, messageOf } from '../../expression/errors.ts';
import type { Session } from '../duckdb/session.ts';
import type { DataFile } from './locate.ts';

const HEAD_BYTES = 256 * 1024;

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

/** A temporary, uncompressed copy of a file. `change` is given each chunk, and then none at the end. */
export async function changedCopy(
  session: Session,
  file: DataFile,
  change: (chunk?: Buffer) => Buffer | string,
): Promise<DataFile> {
  const path = session.temporaryFile();
  const stream = createReadStream(file.path, { highWaterMark: 1 << 20 });
  async function* changed(): AsyncGenerator<Buffer | string> {
    for await (const chunk of file.isGzip ? stream.compose(createGunzip({ chunkSize: 1 << 20 })) : stream)
      yield change(chunk);
    yield change();
  }
  await pipeline(changed, createWriteStream(path), { signal: session.signal }).catch((error: unknown) => {
    session.signal?.throwIfAborted();
    throw unreadable(file, error);
  });
  return { label: file.label, path, isGzip: false, bytes: statSync(path).size };
}

export function notEncodedAs(encoding: string, label: string, line: number): AssayError {
  return new AssayError(
    `${label} line ${line} is not ${encoding}. Name its encoding, for example "read: {encoding: windows-1252}" or "utf-16"`,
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
