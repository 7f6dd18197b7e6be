import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { AssayError } from '../expression/errors.ts';
import { parseDuration } from '../expression/time.ts';
import { Session, type SessionOptions } from './duckdb/session.ts';
import { Sources } from './sources.ts';
import { DEFAULT_TIME_LIMIT, LONGEST_TIME_LIMIT } from './time-limit.ts';
import type { Warehouse } from './warehouse/warehouse.ts';
import type { Warehouses } from './warehouse/warehouses.ts';

export interface EngineOptions {
  /** Such as `2GB`. Work past it spills to a private temporary folder. Default: the memory available. */
  memory?: string;
  /** The time limit of each query, such as `90s`. Default: a source's own, or else 30 minutes. */
  timeout?: string;
  /** Cancels the running query; the run then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** The rest of a memory limit is for Node, and for what the engine does not count. */
const ENGINE_SHARE = 0.8;

function parseTimeout(text: string): number {
  const milliseconds = Number(parseDuration(text)) / 1000;
  if (milliseconds >= 1 && milliseconds <= LONGEST_TIME_LIMIT) return Math.round(milliseconds);
  throw new AssayError(`the time limit must be a duration such as 90s or 2h, of at most 24d, not "${text}"`);
}

/** One in-process DuckDB, with a private folder for its spills and rewritten files, and the connections to servers. */
export class Engine {
  readonly #instance: Promise<DuckDBInstance>;
  readonly #settings: SessionOptions;
  #warehouses: Promise<Warehouses> | undefined;

  /** The database starts on another thread, so the caller can go on with its own start-up. */
  constructor({ memory, timeout, signal }: EngineOptions = {}) {
    if (memory !== undefined && !/^\d+(\.\d+)? ?[MGT]i?B$/i.test(memory)) {
      throw new AssayError(`the memory limit must be a size such as 2GB or 512MB, not "${memory}"`);
    }
    this.#settings = {
      signal,
      timeout: timeout === undefined ? undefined : parseTimeout(timeout),
      hasMemoryLimit: memory !== undefined,
      folder: mkdtempSync(path.join(tmpdir(), 'assay-')),
    };
    this.#instance = DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      temp_directory: path.join(this.#settings.folder, 'spill'),
      ...(memory && {
        memory_limit: memory.replace(/^[\d.]+/, (amount) => (Number(amount) * ENGINE_SHARE).toFixed(3)),
      }),
    });
    // A failure to start surfaces in a session.
    this.#instance.catch(() => {});
  }

  /** Runs `work` on sources of its own, which are released afterwards. With a `script`, it is a rehearsal. */
  async withSources<T>(work: (sources: Sources) => Promise<T>, script?: string[]): Promise<T> {
    const { timeout = DEFAULT_TIME_LIMIT } = this.#settings;
    const local = new Session(this.#instance, { ...this.#settings, timeout });
    const sources = new Sources(local, (url) => this.#connect(url), script);
    try {
      return await work(sources);
    } finally {
      await sources.close();
    }
  }

  /** Tells every server to stop its running query, which the end of this process alone would not. */
  async cancel(): Promise<void> {
    await (await this.#warehouses)?.cancel();
  }

  /** Says goodbye to the servers, which would otherwise log each connection as aborted. */
  async disconnect(): Promise<void> {
    await (await this.#warehouses)?.close();
  }

  async close(): Promise<void> {
    await this.disconnect();
    await this.#instance.then((instance) => instance.closeSync()).finally(() => this.removeFiles());
  }

  /** All the closing that a process about to exit needs. */
  removeFiles(): void {
    rmSync(this.#settings.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async #connect(url: string): Promise<Warehouse> {
    const { signal, timeout } = this.#settings;
    this.#warehouses ??= import('./warehouse/warehouses.ts').then(
      ({ Warehouses }) => new Warehouses({ signal, timeout }),
    );
    return (await this.#warehouses).open(url);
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
