import type mysql from 'mysql2';
import type { WarehouseDialect } from '../warehouse/dialect.ts';
import type { Connection, Target, TransactionOptions } from '../warehouse/driver.ts';
import type { StoredColumn, TextRow } from '../warehouse/warehouse.ts';
import { MARIADB, MYSQL } from './dialect.ts';
import { Result } from './result.ts';
import { settingsSql } from './settings.ts';
import { signIn, signOut } from './sign-in.ts';
import { typeName } from './type-name.ts';
import { refuseHarmfulWarnings } from './warnings.ts';

const IN_TRANSACTION = 1;

type Prepared = mysql.PrepareStatementInfo & { readonly columns: mysql.FieldPacket[] };

interface Server {
  readonly isMariadb: boolean;
  /** Tells it from others behind the same address. */
  readonly identity: string;
}

async function identify(client: mysql.Connection): Promise<Server> {
  const [rows] = await client.promise().query('select version(), @@hostname, @@port, @@server_id limit 1');
  const identity = String(rows);
  return { isMariadb: /^[^,]*mariadb/i.test(identity), identity };
}

export class MysqlConnection implements Connection {
  readonly dialect: WarehouseDialect;
  isLost = false;
  readonly #client: mysql.Connection;
  readonly #server: Server;
  readonly #connectAgain: () => Promise<mysql.Connection>;
  #result: Result | undefined;
  #isPreparing = false;
  #note: TransactionOptions['note'] | undefined;

  private constructor(client: mysql.Connection, server: Server, connectAgain: () => Promise<mysql.Connection>) {
    this.dialect = server.isMariadb ? MARIADB : MYSQL;
    this.#client = client;
    this.#server = server;
    this.#connectAgain = connectAgain;
    const lose = (): void => {
      this.isLost = true;
    };
    client.on('error', lose).on('end', lose);
  }

  static async open(target: Target, signal: AbortSignal): Promise<MysqlConnection> {
    const client = await signIn(target, signal);
    return new MysqlConnection(client, await identify(client), () => signIn(target, signal));
  }

  get isBusy(): boolean {
    return this.#isPreparing || this.#result?.isComplete === false;
  }

  async begin({ limit, note }: TransactionOptions): Promise<void> {
    this.#note = note;
    await this.#all(settingsSql(this.#server.isMariadb, limit));
    // For the whole session, because DDL would commit a read-only transaction and then run.
    await this.#all('set session transaction isolation level repeatable read, read only');
    await this.#all('start transaction with consistent snapshot, read only');
  }

  async query(sql: string): Promise<TextRow[]> {
    const rows = await this.#all(sql);
    await this.#checkWarnings();
    return rows;
  }

  async *stream(sql: string): AsyncGenerator<TextRow[], void> {
    yield* this.#start(sql).batches();
    await this.#checkWarnings();
  }

  /** It is only prepared, since even under `limit 0` the optimizer runs a subquery that has one row. */
  async describe(sql: string): Promise<StoredColumn[]> {
    this.#isPreparing = true;
    try {
      const { columns } = await new Promise<Prepared>((resolve, reject) => {
        this.#client.prepare(sql, (error, prepared) => (error ? reject(error) : resolve(prepared as Prepared)));
      });
      this.#client.unprepare(sql);
      return columns.map((field) => ({ name: field.name, type: typeName(field) }));
    } finally {
      this.#isPreparing = false;
    }
  }

  async cancel(): Promise<void> {
    const killer = await this.#connectAgain();
    try {
      // Behind a load balancer, the same number on another server is somebody else's query.
      if ((await identify(killer)).identity !== this.#server.identity) return;
      await killer.promise().query(`kill query ${this.#client.threadId}`);
    } finally {
      this.#result?.discard();
      await signOut(killer);
    }
  }

  /** Most faults undo one statement, but a deadlock ends the transaction. */
  async recover(): Promise<void> {
    // MariaDB keeps old warnings until a statement reads a table.
    const probe = 'do (select 1 from (select 1) as one)';
    const [{ serverStatus }] = await this.#client.promise().query<mysql.ResultSetHeader>(probe);
    if (!(serverStatus & IN_TRANSACTION)) throw new Error('the transaction has ended');
  }

  async rollback(): Promise<void> {
    await this.#all('rollback and no chain no release');
  }

  end(): Promise<void> {
    return signOut(this.#client);
  }

  async #checkWarnings(): Promise<void> {
    const warnings = await this.#all('show warnings');
    refuseHarmfulWarnings(warnings);
    if (warnings.length === 0 || Number(await this.#all('show count(*) warnings')) <= warnings.length) return;
    this.#note?.('A query raised more warnings than the server keeps, so one about an overflow could have been missed');
  }

  async #all(sql: string): Promise<TextRow[]> {
    const batches: TextRow[][] = [];
    for await (const batch of this.#start(sql).batches()) batches.push(batch);
    return batches.flat();
  }

  #start(sql: string): Result {
    if (this.isLost) throw new Error('the server has closed the connection');
    this.#result = new Result(this.#client, sql);
    return this.#result;
  }
}
