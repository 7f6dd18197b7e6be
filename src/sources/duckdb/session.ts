import path from 'node:path';
import type { DuckDBConnection, DuckDBInstance, DuckDBMaterializedResult, DuckDBType } from '@duckdb/node-api';
import { AssayError, messageOf } from '../../expression/errors.ts';
import { quoteText } from '../../expression/sql-text.ts';

/** What a query returns. Anything else is cast to text in the query, so that nothing is rounded on the way. */
export type Cell = null | boolean | number | bigint | string | Cell[];

/** A query that the engine refused or could not finish. */
export class QueryError extends AssayError {
  /** The engine's class of error, such as `Binder` or `Conversion`. */
  readonly category: string;

  constructor(cause: unknown) {
    const text = messageOf(cause).replace(/^Failed to extract statements: /, '');
    const [, category = '', problem = text] = /^(\w[\w ]*?) Error: (.*)$/s.exec(text) ?? [];
    // What follows the first paragraph quotes generated SQL, or advises on settings that users do not have.
    const [summary = ''] = problem.split(/\n\s*\n|\n\s*Candidate functions|\s*Possible (?:fixes|solutions)/i);
    super(
      category === 'Out of Memory'
        ? `ran out of memory: ${summary}. Raise --memory`
        : summary.replace(/\s*\n\s*/g, ' '),
      { cause },
    );
    this.category = category;
  }

  /** For masked data. The engine quotes values in its errors, except in those about the query or the machine. */
  withoutValues(): AssayError {
    if (/^(Binder|Parser|Catalog|IO|Out of Memory)$/.test(this.category)) return this;
    return new AssayError(`${this.category} error. Its details are withheld, as they might show a masked value`);
  }
}

const SETTINGS = `set TimeZone = 'UTC'; set Calendar = 'gregorian'; set parquet_metadata_cache = true;
  set enable_progress_bar = true; set enable_progress_bar_print = false`;

let namesGiven = 0;

/** One connection. Its queries run one at a time, and its temporary tables end with it. */
export class Session {
  readonly signal: AbortSignal | undefined;
  readonly #connecting: Promise<DuckDBConnection>;
  readonly #folder: string;
  readonly #attached = new Map<string, string>();
  #connection: DuckDBConnection | undefined;

  /** Only a query waits for the connection, so files can be examined while the engine starts. */
  constructor(instance: Promise<DuckDBInstance>, folder: string, signal: AbortSignal | undefined) {
    this.signal = signal;
    this.#folder = folder;
    this.#connecting = instance.then(async (started) => {
      this.#connection = await started.connect();
      await this.#connection.run(SETTINGS);
      return this.#connection;
    });
    // A failure to start surfaces in the first query.
    this.#connecting.catch(() => {});
    signal?.addEventListener('abort', this.#interrupt);
  }

  run(sql: string): Promise<DuckDBMaterializedResult> {
    return this.#guarded((connection) => connection.run(sql));
  }

  async query<Row extends Cell[] = Cell[]>(sql: string): Promise<Row[]> {
    return (await (await this.run(sql)).getRowsJS()) as Row[];
  }

  /** Batches of rows, in bounded memory. No other query may start until the last is taken. */
  async *stream<Row extends Cell[] = Cell[]>(sql: string): AsyncGenerator<Row[]> {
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
    const [[count] = []] = await this.query(`create temp table ${table} as ${query}`);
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

  /** A user's query as a subquery, where it cannot write. Text that parses alone cannot escape the brackets. */
  async subquery(query: string): Promise<string> {
    const body = query.replace(/;\s*(?:--[^\n']*\s*)*$/, '');
    const { count } = await this.#guarded((connection) => connection.extractStatements(body));
    if (count !== 1) throw new AssayError('the query must be a single SELECT statement');
    await (await this.#connecting).extractStatements(`select * from (\n${body}\n)`).catch(() => {
      throw new AssayError('the query must be a single SELECT statement');
    });
    return `(\n${body}\n)`;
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
    return path.join(this.#folder, this.newName('file'));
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
    connection.closeSync();
  }

  readonly #interrupt = (): void => this.#connection?.interrupt();

  async #guarded<T>(action: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    try {
      const connection = await this.#connecting;
      this.signal?.throwIfAborted();
      return await action(connection);
    } catch (error) {
      this.signal?.throwIfAborted();
      throw new QueryError(error);
    }
  }
}
