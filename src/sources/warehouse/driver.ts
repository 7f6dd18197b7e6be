import type { Fault } from '../query-error.ts';
import type { WarehouseDialect } from './dialect.ts';
import type { Tls } from './tls.ts';
import type { Address } from './url.ts';
import type { StoredColumn, StoredTable, TableName, TextRow, Warehouse } from './warehouse.ts';

export const APPLICATION = 'assay';
export const ROWS_PER_BATCH = 2000;

/** While a query waits for a lock it keeps those that it has, and others queue behind those. */
export const LOCK_WAIT_SECONDS = 10;

/** What differs between engines. Time limits, pooling, reconnecting and redaction are written once, over this. */
export interface Driver {
  readonly title: string;
  defaultPort(tls: Tls | undefined): number;
  /** Signs in. When `signal` aborts, then or later, every socket of the connection is destroyed. */
  connect(target: Target, signal: AbortSignal): Promise<Connection>;
  /** Undefined if the error is not one that the server sent. */
  diagnose(error: unknown): Diagnosis | undefined;
  catalog(reader: Reader, address: Address): Catalog;
}

export interface Target extends Address {
  readonly port: number;
  readonly tls: Tls | undefined;
}

export interface Diagnosis {
  readonly fault: Fault;
  /** In plain words, where the server's own message does not suffice. */
  readonly cause?: string;
}

export type Reader = Pick<Warehouse, 'query' | 'describe'>;

export interface TransactionOptions {
  /** Milliseconds after which the server should stop a statement by itself. */
  readonly limit: number;
  note(text: string): void;
}

/** It is given one statement at a time, and throws its driver's own errors. */
export interface Connection {
  readonly dialect: WarehouseDialect;
  /** The server has hung up. */
  readonly isLost: boolean;
  /** The server may still be working on a statement. */
  readonly isBusy: boolean;
  /** Starts a read-only transaction, with the settings that Assay's SQL relies on. */
  begin(options: TransactionOptions): Promise<void>;
  query(sql: string): Promise<TextRow[]>;
  /** It reads only a bounded amount ahead. If it is left unfinished, it is not resumed or returned. */
  stream(sql: string): AsyncIterator<TextRow[], void>;
  /** The columns of a query that has no rows. */
  describe(sql: string): Promise<StoredColumn[]>;
  /** Asks the server to stop the statement, whose remaining rows are then discarded. */
  cancel(): Promise<void>;
  /** Follows a statement that failed or was left unfinished. Throws if the transaction cannot go on. */
  recover(): Promise<void>;
  rollback(): Promise<void>;
  /** Says goodbye, so that the server logs no aborted connection. */
  end(): Promise<void>;
}

/** An engine's tree of names. Every path is exact, and starts at the root. */
export interface Catalog {
  /** What each part of a table's path is called, such as `['schema', 'table']`. */
  readonly levels: readonly string[];
  /** A table that the user may not read looks like one that does not exist. */
  readonly hidesDenied: boolean;
  /** The schemas in which a bare name is sought, in order. Only the last part of one may be missing. */
  searchPath(): Promise<string[][]>;
  /** The names directly under a path that exists. */
  children(path: readonly string[]): Promise<string[]>;
  /** The tables and views in a schema that are worth a suite. */
  readableTables(schema: readonly string[]): Promise<TableName[]>;
  table(path: readonly string[]): Promise<StoredTable | undefined>;
}
