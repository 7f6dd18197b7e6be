import pg from 'pg';
import { type Connection, ROWS_PER_BATCH, type Target, type TransactionOptions } from '../warehouse/driver.ts';
import type { StoredColumn, TextRow } from '../warehouse/warehouse.ts';
import { POSTGRES } from './dialect.ts';
import { limitsFor, NO_NESTED_LOOPS, OWN_LIMITS, SETTINGS, WATCH_CLIENT } from './settings.ts';
import { requestCancel } from './sign-in.ts';
import { typeNameSql } from './type-name.ts';

/**
 * Everything happens inside one transaction, and settings are local to it, so a pooler in transaction mode will do.
 * There is always a savepoint from just before the current statement.
 */
export class PostgresConnection implements Connection {
  readonly dialect = POSTGRES;
  isLost = false;
  isBusy = false;
  readonly #client: pg.Client;
  readonly #target: Target;
  readonly #signal: AbortSignal;
  #settings = '';

  constructor(client: pg.Client, target: Target, signal: AbortSignal) {
    this.#client = client;
    this.#target = target;
    this.#signal = signal;
    client.on('error', () => {
      this.isLost = true;
    });
  }

  async begin({ limit }: TransactionOptions): Promise<void> {
    const { searchPath } = this.#target;
    // The snapshot dates from this first `select`.
    await this.#send('begin isolation level repeatable read read only');
    const { rows } = await this.#one(OWN_LIMITS);
    const limits = limitsFor(limit, rows[0] as TextRow);
    this.#settings = Object.entries({ ...SETTINGS, ...limits, search_path: searchPath })
      .flatMap(([name, value]) => (value ? `set local ${name} = ${pg.escapeLiteral(value)};` : []))
      .join(' ');
    await this.#send(`${this.#settings} savepoint assay`);
    await this.#send(`${WATCH_CLIENT}; release assay; savepoint assay`).catch(() => this.recover());
  }

  /** Not through a cursor, which would rule out a parallel plan. */
  async query(sql: string): Promise<TextRow[]> {
    await this.#heedHint(sql);
    const { rows } = await this.#one(sql);
    await this.#advance();
    return rows;
  }

  async *stream(sql: string): AsyncGenerator<TextRow[], void> {
    await this.#heedHint(sql);
    await this.#one(`declare batches no scroll cursor for ${sql}`);
    for (let isFull = true; isFull; ) {
      const { rows } = await this.#one(`fetch ${ROWS_PER_BATCH} from batches`);
      isFull = rows.length === ROWS_PER_BATCH;
      yield rows;
    }
    await this.#send('close batches');
    await this.#advance();
  }

  async describe(sql: string): Promise<StoredColumn[]> {
    const { fields } = await this.#one(sql);
    const types = await this.query(
      `select ${typeNameSql('field.type', 'field.modifier')}
       from unnest('{${fields.map((field) => field.dataTypeID)}}'::oid[],
                   '{${fields.map((field) => field.dataTypeModifier)}}'::int[])
         with ordinality as field(type, modifier, place)
       order by place`,
    );
    return fields.map(({ name }, index) => ({ name, type: String(types[index]?.[0]) }));
  }

  cancel(): Promise<void> {
    return requestCancel(this.#client, this.#target, this.#signal);
  }

  /** This also closes a cursor. */
  async recover(): Promise<void> {
    await this.#send('rollback to assay');
  }

  async rollback(): Promise<void> {
    await this.#send('rollback');
  }

  end(): Promise<void> {
    return this.#client.end();
  }

  /**
   * Moves the savepoint past a statement, so that its table locks outlast a later failure: to an older snapshot, a
   * table that has since been truncated looks empty. Settings are renewed in case it called `set_config`.
   */
  async #advance(): Promise<void> {
    await this.#send(`release assay; ${this.#settings} savepoint assay`);
  }

  /** It lasts until the settings are renewed, or the statement fails. */
  async #heedHint(sql: string): Promise<void> {
    if (sql.includes(NO_NESTED_LOOPS)) await this.#send('set local enable_nestloop = off');
  }

  /** The extended protocol refuses a second statement. */
  #one(text: string): Promise<pg.QueryArrayResult<TextRow>> {
    const query = { text, rowMode: 'array', queryMode: 'extended' } as const;
    return this.#whileBusy(this.#client.query<TextRow>(query));
  }

  /** For our own statements only. */
  #send(statements: string): Promise<unknown> {
    return this.#whileBusy(this.#client.query(statements));
  }

  async #whileBusy<T>(work: Promise<T>): Promise<T> {
    this.isBusy = true;
    try {
      return await work;
    } finally {
      this.isBusy = false;
    }
  }
}
