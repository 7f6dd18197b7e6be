import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { AssayError } from '../../expression/errors.ts';
import { Session } from './session.ts';

export interface EngineOptions {
  /** Such as `2GB`. Work past it spills to a private temporary folder. Default: the memory available. */
  memory?: string;
  /** Cancels the running query; the run then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** The rest of a memory limit is for Node, and for what the engine does not count. */
const ENGINE_SHARE = 0.8;

/** One in-process DuckDB, with a private folder for its spills and for rewritten files. */
export class Engine {
  readonly #instance: Promise<DuckDBInstance>;
  readonly #folder: string;
  readonly #signal: AbortSignal | undefined;

  /** The database starts on another thread, so the caller can go on with its own start-up. */
  constructor({ memory, signal }: EngineOptions = {}) {
    if (memory !== undefined && !/^\d+(\.\d+)? ?[MGT]i?B$/i.test(memory)) {
      throw new AssayError(`the memory limit must be a size such as 2GB or 512MB, not "${memory}"`);
    }
    this.#signal = signal;
    this.#folder = mkdtempSync(path.join(tmpdir(), 'assay-'));
    this.#instance = DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      temp_directory: path.join(this.#folder, 'spill'),
      ...(memory && {
        memory_limit: memory.replace(/^[\d.]+/, (amount) => (Number(amount) * ENGINE_SHARE).toFixed(3)),
      }),
    });
    // A failure to start surfaces in a session.
    this.#instance.catch(() => {});
  }

  /** Runs `work` in a session of its own. What it attached or stored is released afterwards. */
  async withSession<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const session = new Session(this.#instance, this.#folder, this.#signal);
    try {
      return await work(session);
    } finally {
      await session.close();
    }
  }

  async close(): Promise<void> {
    await this.#instance.then((instance) => instance.closeSync()).finally(() => this.removeFiles());
  }

  /** All the closing that a process about to exit needs. */
  removeFiles(): void {
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function withEngine<T>(options: EngineOptions, work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = new Engine(options);
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}
