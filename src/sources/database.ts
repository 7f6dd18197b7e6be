import type { ColumnDeclaration, Dataset } from './dataset.ts';
import type { QueryDialect } from './dialect.ts';
import type { NativeReading } from './text/native.ts';

/** What a query returns. Anything else is cast to text in the query, so that nothing is rounded on the way. */
export type Cell = null | boolean | number | bigint | string | Cell[];

/** What a query does with a column: it only handles it as text, tests it for equality, or orders or computes with it. */
export type Use = 'text' | 'equality' | 'value';

/** Where a dataset's queries run. A count may come back as a number, a bigint or its digits. */
export interface Database {
  readonly dialect: QueryDialect;
  /** Queries are written down and not run, and return no rows. */
  readonly isRehearsal: boolean;
  readonly nativeReading?: NativeReading;
  query<Row extends Cell[] = Cell[]>(sql: string): Promise<Row[]>;
  /** Batches of rows, in bounded memory. No other query may start until the last is taken. */
  stream<Row extends Cell[] = Cell[]>(sql: string): AsyncGenerator<Row[]>;
  /** A user's query as a subquery, where it cannot write. */
  subquery(query: string): Promise<string>;
  /** How a subquery uses each column, by name, where the engine can tell. */
  columnUses?(subquery: string): Promise<(name: string) => Use>;
  /** A subquery's rows. `declared` settles the types that the engine leaves open. */
  openQuery(subquery: string, declared?: Readonly<Record<string, ColumnDeclaration>>): Promise<Dataset>;
}

/** A statement without the semicolon that may end it. */
export const withoutTerminator = (query: string): string => query.replace(/;\s*(?:--[^\n']*\s*)*$/, '');
