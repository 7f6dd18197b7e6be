import path from 'node:path';
import type { DuckDBConnection, DuckDBInstance, DuckDBMaterializedResult, DuckDBType } from '@duckdb/node-api';
import { AssayError, messageOf } from '../../expression/errors.ts';
import { quoteText } from '../../expression/sql-text.ts';
import { type Cell, type Database, type Use, withoutTerminator } from '../database.ts';
import type { Dataset } from '../dataset.ts';
import { QueryError } from '../query-error.ts';
import { inWords } from '../time-limit.ts';
import { columnUses } from './column-uses.ts';
import { DUCKDB } from './dialect.ts';
import { nativeReading } from './native-reading.ts';
import { openQuery } from './tables.ts';

/** The engine quotes values in its errors, except in those about the query or the machine. */
const ABOUT_THE_QUERY = /^(Binder|Parser|Catalog|IO|Out of Memory)$/;

function queryError(cause: unknown): QueryError {
  const text = messageOf(cause).replace(/^Failed to extract statements: /, '');
  const [, category = '', problem = text] = /^(\w[\w ]*?) Error: (.*)$/s.exec(text) ?? [];
  // What follows the first paragraph quotes generated SQL, or advises on settings that users do not have.
  const [summary = ''] = problem.split(/\n\s*\n|\n\s*Candidate functions|\s*Possible (?:fixes|solutions)/i);
  return new QueryError(
    category === 'Out of Memory' ? `ran out of memory: ${summary}. Raise --memory` : summary.replace(/\s*\n\s*/g, ' '),
    ABOUT_THE_QUERY.test(category) ? 'query' : 'data',
    { cause },
  );
}

export interface SessionOptions {
  /** A private folder for temporary files. */
  readonly folder: string;
  readonly signal?: AbortSignal;
  /** For each query, in milliseconds. */
  readonly timeout?: number;
  /** Whether the user has set a limit on memory. */
  readonly hasMemoryLimit?: boolean;
}

/** What each thread needs to join and group by way of the disk. */
const MEGABYTES_PER_THREAD = 192;

const SETTINGS = `set TimeZone = 'UTC'; set Calendar = 'gregorian'; set parquet_metadata_cache = true;
  set enable_progress_bar = true; set enable_progress_bar_print = false`;

let namesGiven = 0;

/** One connection. Its queries run one at a time, and its temporary tables end with it. */
export class Session implements Database {
  readonly dialect = DUCKDB;
  readonly nativeReading = nativeReading((sql) => this.run(sql));
  readonly signal: AbortSignal | undefined;
  readonly #connecting: Promise<DuckDBConnection>;
  readonly #options: SessionOptions;
  readonly #attached = new Map<string, string>();
  #connection: DuckDBConnection | undefined;
  #script: string[] | undefined;
  #isMemoryBounded = false;

  /** Only a query waits for the connection, so files can be examined while the engine starts. */
  constructor(instance: Promise<DuckDBInstance>, options: SessionOptions) {
    this.signal = options.signal;
    this.#options = options;
    this.#connecting = instance.then(async (started) => {
      this.#connection = await started.connect();
      await this.#connection.run(SETTINGS);
      return this.#connection;
    });
    // A failure to start surfaces in the first query.
    this.#connecting.catch(() => {});
    this.signal?.addEventListener('abort', this.#interrupt);
  }

  get isRehearsal(): boolean {
    return this.#script !== undefined;
  }

  /** From now on queries are written to `script` and not run, and what they would have stored is empty. */
  rehearse(script: string[]): void {
    this.#script = script;
  }

  /** Runs a statement, even in a rehearsal. */
  run(sql: string): Promise<DuckDBMaterializedResult> {
    return this.#guarded((connection) => connection.run(sql));
  }

  async query<Row extends Cell[] = Cell[]>(sql: string): Promise<Row[]> {
    this.#script?.push(sql);
    return this.#script ? [] : ((await (await this.run(sql)).getRowsJS()) as Row[]);
  }

  async *stream<Row extends Cell[] = Cell[]>(sql: string): AsyncGenerator<Row[]> {
    if (this.#script) return void this.#script.push(sql);
    const result = await this.#guarded((connection) => connection.stream(sql));
    const batches = result.yieldRowsJs();
    try {
      for (;;) {
        const { done, value } = await this.#guarded(() => batches.next());
        if (done) return;
        yield value as Row[];
      }
    } finally {
      result.closeSync();
    }
  }

  async describe(relation: string): Promise<{ name: string; type: DuckDBType }[]> {
    const result = await this.run(`select * from ${relation} limit 0`);
    return result.columnNames().map((name, i) => ({ name, type: result.columnType(i) }));
  }

  /** Stores a query's rows in order, so that `rowid` numbers them. */
  async store(query: string): Promise<string> {
    return (await this.storeCounted(query)).table;
  }

  async storeCounted(query: string): Promise<{ table: string; count: number }> {
    const table = this.newName('stored');
    const [[count = 0] = []] = await this.query(`create temp table ${table} as ${query}`);
    if (this.#script) await this.run(`create temp table ${table} as from (${query}) limit 0`);
    return { table, count: Number(count) };
  }

  /** Stores rows of text in columns `c0`, `c1` and so on. */
  async storeText(width: number, rows: Iterable<readonly (string | null | undefined)[]>): Promise<string> {
    const table = this.newName('loaded');
    await this.run(
      `create temp table ${table} (${Array.from({ length: width }, (_, i) => `c${i} varchar`).join(', ')})`,
    );
    const appender = await this.#guarded((connection) => connection.createAppender(table, 'main', 'temp'));
    for (const row of rows) {
      for (let i = 0; i < width; i++) {
        const cell = row[i];
        if (typeof cell === 'string') appender.appendVarchar(cell);
        else appender.appendNull();
      }
      appender.endRow();
    }
    appender.closeSync();
    return table;
  }

  /** Text that parses alone cannot escape the brackets. */
  async subquery(query: string): Promise<string> {
    const body = withoutTerminator(query);
    const { count } = await this.#guarded((connection) => connection.extractStatements(body));
    if (count !== 1) throw new AssayError('the query must be a single SELECT statement');
    await (await this.#connecting).extractStatements(`select * from (\n${body}\n)`).catch(() => {
      throw new AssayError('the query must be a single SELECT statement');
    });
    return `(\n${body}\n)`;
  }

  columnUses(subquery: string): Promise<(name: string) => Use> {
    return columnUses(this, subquery);
  }

  openQuery(subquery: string): Promise<Dataset> {
    return openQuery(this, subquery);
  }

  /** For work on a server's rows, which must not need memory in step with their number. It lasts for the session. */
  async boundMemory(): Promise<void> {
    if (this.#options.hasMemoryLimit || this.#isMemoryBounded) return;
    this.#isMemoryBounded = true;
    await this.run(`set memory_limit = (${MEGABYTES_PER_THREAD} * greatest(2, current_setting('threads'))) || 'MB'`);
  }

  /** Opens a database file read-only until the session ends, and makes it the one that bare table names refer to. */
  async use(file: string): Promise<string> {
    const name = this.#attached.get(file) ?? this.newName('source');
    if (!this.#attached.has(file)) await this.run(`attach ${quoteText(file)} as ${name} (read_only, type duckdb)`);
    this.#attached.set(file, name);
    await this.run(`use ${name}`);
    return name;
  }

  newName(purpose: string): string {
    return `assay_${purpose}_${namesGiven++}`;
  }

  temporaryFile(): string {
    return path.join(this.#options.folder, this.newName('file'));
  }

  /** How far the running query is, from 0 to 1, where the engine can tell. */
  progress(): number | undefined {
    const percentage = this.#connection?.progress.percentage ?? -1;
    return percentage < 0 ? undefined : percentage / 100;
  }

  async close(): Promise<void> {
    this.signal?.removeEventListener('abort', this.#interrupt);
    const connection = await this.#connecting;
    for (const name of this.#attached.values()) await connection.run(`use memory; detach ${name}`);
    if (this.#isMemoryBounded) await connection.run('reset memory_limit');
    connection.closeSync();
  }

  readonly #interrupt = (): void => this.#connection?.interrupt();

  async #guarded<T>(action: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    const { timeout } = this.#options;
    let isLate = false;
    const timer =
      timeout &&
      setTimeout(() => {
        isLate = true;
        this.#interrupt();
      }, timeout);
    try {
      const connection = await this.#connecting;
      this.signal?.throwIfAborted();
      return await action(connection);
    } catch (error) {
      this.signal?.throwIfAborted();
      if (!isLate || !timeout) throw queryError(error);
      throw new QueryError(
        `the query was cancelled at the time limit of ${inWords(timeout)}. Raise --timeout`,
        'timeout',
      );
    } finally {
      clearTimeout(timer);
    }
  }
}
