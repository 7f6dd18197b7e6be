import type { Columns, QueryResult } from 'trino-client';
import { suggest } from '../../expression/errors.ts';
import type { Connection, Target, TransactionOptions } from '../warehouse/driver.ts';
import type { StoredColumn, TextRow } from '../warehouse/warehouse.ts';
import { textRows, typeName } from './cells.ts';
import { TRINO } from './dialect.ts';
import { Endpoint, type Reply } from './endpoint.ts';
import { TrinoError } from './errors.ts';

const NO_TRANSACTION = 'NONE';

interface Running {
  nextUri?: string;
  isCancelled: boolean;
}

/**
 * Trino has no connections, only a transaction's id. A failed query ends that transaction, so the next query starts
 * another: it is there to forbid writing, and promises no snapshot.
 */
export class TrinoConnection implements Connection {
  readonly dialect = TRINO;
  readonly isLost = false;
  readonly #endpoint: Endpoint;
  #transaction = NO_TRANSACTION;
  #properties = '';
  #running: Running | undefined;

  private constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
  }

  static async open(target: Target, signal: AbortSignal): Promise<TrinoConnection> {
    const connection = new TrinoConnection(new Endpoint(target, signal));
    const catalogs = (await collect(connection.#pages('show catalogs'))).flat().map(String);
    const [catalog] = target.path;
    if (catalog && !catalogs.includes(catalog.toLowerCase())) {
      const problem = `catalog "${catalog}" does not exist, or the user has no privilege to see it.`;
      throw new Error(problem + suggest(catalog, catalogs));
    }
    return connection;
  }

  get isBusy(): boolean {
    return this.#running !== undefined;
  }

  async begin({ limit }: TransactionOptions): Promise<void> {
    this.#properties = `query_max_run_time=${limit}ms`;
    await this.#startTransaction();
  }

  query(sql: string): Promise<TextRow[]> {
    return collect(this.#readOnly(sql));
  }

  async *stream(sql: string): AsyncGenerator<TextRow[], void> {
    for await (const page of this.#readOnly(sql)) yield textRows(page);
  }

  async describe(sql: string): Promise<StoredColumn[]> {
    let columns: Columns = [];
    for await (const page of this.#readOnly(sql)) columns = page.columns ?? columns;
    return columns.map(({ name, type }) => ({ name, type: typeName(type) }));
  }

  async cancel(): Promise<void> {
    const running = this.#running;
    if (!running) return;
    running.isCancelled = true;
    // If there is no address yet, the query is cancelled as soon as there is.
    if (!running.nextUri) return;
    await this.#endpoint.cancel(running.nextUri);
    if (this.#running === running) this.#running = undefined;
  }

  recover(): Promise<void> {
    return this.rollback();
  }

  async rollback(): Promise<void> {
    if (this.#transaction === NO_TRANSACTION) return;
    await collect(this.#pages('rollback')).catch((error) => {
      if (!(error instanceof TrinoError)) throw error;
    });
    this.#transaction = NO_TRANSACTION;
  }

  async end(): Promise<void> {
    // Its sockets are closed with the link, and nothing else is held.
  }

  async #startTransaction(): Promise<void> {
    await collect(this.#pages('start transaction read only'));
  }

  async *#readOnly(sql: string, mayRetry = true): AsyncGenerator<QueryResult> {
    try {
      if (this.#transaction === NO_TRANSACTION) await this.#startTransaction();
      yield* this.#pages(sql, this.#properties);
    } catch (error) {
      // Both of these come before any row. The server forgets an idle transaction after five minutes.
      if (!(error instanceof TrinoError && mayRetry)) throw error;
      if (error.message.includes('Cannot set system session property')) this.#properties = '';
      else if (error.errorName !== 'UNKNOWN_TRANSACTION') throw error;
      await this.rollback();
      yield* this.#readOnly(sql, false);
    }
  }

  async *#pages(sql: string, properties = ''): AsyncGenerator<QueryResult> {
    const running: Running = { isCancelled: false };
    this.#running = running;
    const session = { 'X-Trino-Transaction-Id': this.#transaction, 'X-Trino-Session': properties };
    let reply: Reply = await this.#endpoint.submit(sql, session).catch((error) => {
      this.#running = undefined;
      throw error;
    });
    for (;;) {
      const { page, headers } = reply;
      this.#transaction = headers['x-trino-started-transaction-id'] ?? this.#transaction;
      running.nextUri = page.nextUri;
      if (this.#running === running && (page.error || !page.nextUri)) this.#running = undefined;
      if (running.isCancelled) {
        if (this.#running === running) await this.cancel();
        throw new Error('the query was cancelled');
      }
      if (page.error) throw new TrinoError(page.error);
      yield page;
      if (!page.nextUri) return;
      reply = await this.#endpoint.advance(page.nextUri);
    }
  }
}

async function collect(pages: AsyncIterable<QueryResult>): Promise<TextRow[]> {
  const batches: TextRow[][] = [];
  for await (const page of pages) batches.push(textRows(page));
  return batches.flat();
}
