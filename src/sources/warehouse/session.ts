import { setMaxListeners } from 'node:events';
import { AssayError } from '../../expression/errors.ts';
import type { WarehouseDialect } from './dialect.ts';
import type { Catalog, Connection, TransactionOptions } from './driver.ts';
import type { Link } from './link.ts';
import { findTable, listTables } from './lookup.ts';
import type { Pool } from './pool.ts';
import { Statement } from './statement.ts';
import type { Address } from './url.ts';
import { Semaphore } from './waiting.ts';
import type { StoredColumn, StoredTable, TableName, TextRow, Warehouse } from './warehouse.ts';

/** The server's own limit comes a little after ours. It is there for when this process has been killed. */
const SERVER_MARGIN = 1000;

/** A seat in a pool, and the transaction that is held from it. */
export class Session implements Warehouse {
  readonly #pool: Pool;
  readonly #limit: number;
  readonly #catalog: Catalog;
  readonly #notes = new Set<string>();
  readonly #turn = new Semaphore(1);
  readonly #stop = new AbortController();
  #link: Link | undefined;
  #hasSeat = false;
  #isStreaming = false;
  #closing: Promise<void> | undefined;
  readonly #onClose: () => void;

  constructor(pool: Pool, address: Address, limit: number, onClose: () => void) {
    this.#pool = pool;
    this.#limit = limit;
    this.#catalog = pool.driver.catalog(this, address);
    this.#onClose = onClose;
    setMaxListeners(0, this.#stop.signal);
  }

  /** Waits for a seat, and takes the snapshot. */
  async open(): Promise<void> {
    await this.#turn.acquire(this.#stop.signal);
    try {
      await this.#pool.seats.acquire(this.#stop.signal);
      this.#hasSeat = true;
      await this.#liveLink();
    } finally {
      this.#turn.release();
    }
  }

  get dialect(): WarehouseDialect {
    if (!this.#link) throw new Error('the warehouse has not been opened');
    return this.#link.connection.dialect;
  }

  get notes(): string[] {
    return [...this.#notes];
  }

  query(sql: string): Promise<TextRow[]> {
    return this.#run((connection) => connection.query(sql));
  }

  describe(subquery: string): Promise<StoredColumn[]> {
    return this.#run((connection) => connection.describe(`select * from ${subquery} as described limit 0`));
  }

  async *stream(sql: string): AsyncGenerator<TextRow[]> {
    const statement = await this.#start();
    let batches: AsyncIterator<TextRow[], void> | undefined;
    let isComplete = false;
    try {
      while (!isComplete) {
        const { done = false, value } = await statement.step((connection) => {
          batches ??= connection.stream(sql);
          return batches.next();
        });
        isComplete = done;
        this.#isStreaming = true;
        if (value?.length) yield value;
      }
    } finally {
      this.#isStreaming = false;
      await statement.end(isComplete);
    }
  }

  findTable(name: string): Promise<StoredTable> {
    return findTable(this.#catalog, name);
  }

  listTables(schema?: string): Promise<TableName[] | undefined> {
    return listTables(this.#catalog, schema);
  }

  /** Stops the running statement on the server. It and all later ones reject with `reason`. */
  async cancel(reason: unknown): Promise<void> {
    this.#stop.abort(reason);
    await this.#turn.acquire(new AbortController().signal);
    this.#turn.release();
  }

  close(): Promise<void> {
    this.#closing ??= this.cancel(new AssayError('the source was closed')).then(async () => {
      if (this.#link) await this.#pool.giveBack(this.#link);
      if (this.#hasSeat) this.#pool.seats.release();
      this.#onClose();
    });
    return this.#closing;
  }

  async #run<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const statement = await this.#start();
    let hasSucceeded = false;
    try {
      const result = await statement.step(work);
      hasSucceeded = true;
      return result;
    } finally {
      await statement.end(hasSucceeded);
    }
  }

  async #start(): Promise<Statement> {
    const { signal } = this.#stop;
    signal.throwIfAborted();
    if (this.#isStreaming) throw new Error('a query cannot start while a stream is being read');
    await this.#turn.acquire(signal);
    try {
      const statement = new Statement(await this.#liveLink(), this.#pool.faults, this.#limit, signal);
      void statement.ended.then(() => this.#turn.release());
      return statement;
    } catch (error) {
      this.#turn.release();
      throw error;
    }
  }

  async #liveLink(): Promise<Link> {
    const previous = this.#link;
    if (previous?.isAlive) return previous;
    previous?.destroy();
    const options: TransactionOptions = { limit: this.#limit + SERVER_MARGIN, note: (text) => this.#notes.add(text) };
    this.#link = await this.#pool.take(options, this.#stop.signal);
    if (previous) {
      options.note(`Assay had to reconnect to ${this.#pool.faults.server}, so later queries ran on a new snapshot`);
    }
    return this.#link;
  }
}
