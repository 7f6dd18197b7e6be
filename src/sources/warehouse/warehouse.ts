import type { WarehouseDialect } from './dialect.ts';

/** Every value crosses the wire as the engine's own text for it, so that nothing is rounded on the way. */
export type TextRow = (string | null)[];

export interface StoredColumn {
  readonly name: string;
  /** In the engine's own words, in small letters, with any precision: `numeric(9,2)`, `int unsigned`, `array(date)`. */
  readonly type: string;
  /** The engine enforces that it holds no null. */
  readonly isRequired?: boolean;
  /** The user may not read it. */
  readonly isDenied?: boolean;
  /** It is known to have the database's own collation, under which only identical texts are equal. */
  readonly hasPlainCollation?: boolean;
}

export interface TableName {
  /** Its schema and name, after its catalog where the engine has those. */
  readonly path: readonly string[];
  /** The shortest name by which a suite can refer to it. */
  readonly label: string;
}

export interface ForeignKey {
  readonly columns: readonly string[];
  readonly to: TableName;
  readonly key: readonly string[];
}

export interface StoredTable extends TableName {
  readonly isView: boolean;
  readonly columns: readonly StoredColumn[];
  /** Its engine leaves out a column on which the user has no privilege at all. */
  readonly mayHideColumns?: boolean;
  readonly primaryKey?: readonly string[];
  /** Sets of columns on which the engine enforces that no two rows without a null agree. */
  readonly uniqueKeys: readonly (readonly string[])[];
  /** As declared. They prove nothing, as loads commonly switch them off. */
  readonly foreignKeys: readonly ForeignKey[];
}

export interface TableCatalog {
  /** A table or view by the name in a suite. Throws an `AssayError` that suggests others if there is none. */
  findTable(name: string): Promise<StoredTable>;
  /** The tables and views that the user may read in a schema, or in the default one. Undefined if there is none such. */
  listTables(schema?: string): Promise<TableName[] | undefined>;
}

/**
 * One suite's use of a database server: read-only, and on one snapshot where the engine offers that. Queries run one
 * at a time. One that fails throws a `QueryError` and leaves the next unharmed.
 */
export interface Warehouse extends TableCatalog {
  readonly dialect: WarehouseDialect;
  /** What the report should mention, such as a snapshot that was lost with its connection. */
  readonly notes: readonly string[];
  query(sql: string): Promise<TextRow[]>;
  /** Batches of rows, in constant memory. No other query may start until the last is taken or the loop is left. */
  stream(sql: string): AsyncGenerator<TextRow[]>;
  /** The columns of a bracketed query, without running it. */
  describe(subquery: string): Promise<StoredColumn[]>;
  /** Ends the transaction, and gives the connection back. It never throws. */
  close(): Promise<void>;
}
