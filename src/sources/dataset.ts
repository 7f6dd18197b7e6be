import { withoutSecrets } from '../expression/errors.ts';
import type { Type } from '../expression/types.ts';
import type { QueryDialect } from './dialect.ts';

export interface Column {
  readonly name: string;
  /** Its name in `Dataset.rows`. Users' names stay out of generated SQL, where they could collide. */
  readonly ref: string;
  readonly type: Type;
  /** The stored type in the words of suites: text, integer, decimal, float, boolean, date, timestamp and so on. */
  readonly typeName: string;
  /** SQL for its value as `type`, where `ref` alone is not that. */
  readonly read?: string;
  /** Where `Dataset.rows` has it just as the engine holds it, if `ref` was brought to another type or collation. */
  readonly raw?: string;
  /** Its values are told apart by how they print, as `read` would lose something or its type cannot be compared. */
  readonly isComparedAsText?: boolean;
  /** On a truth value: the engine stores it as an integer, which may be neither 0 nor 1. */
  readonly isStoredAsInteger?: boolean;
  /** The engine enforces that it is never null. */
  readonly isRequired?: boolean;
  /** On text that stands for a value of JSON's: which kind. Reports show it so. */
  readonly json?: 'number' | 'boolean';
  /** On text that was printed from real numbers, so that its mark is not to be guessed. */
  readonly decimalMark?: '.';
  /** It can be named in checks but is not listed: the parent of nested columns, or an empty column without a name. */
  readonly isHidden?: boolean;
}

export interface MalformedLines {
  readonly count: number;
  /** A relation of `file` (its name), `line`, `problem` and `text`, in order. */
  readonly rows: string;
}

/** A table, a query or a set of files, as a relation that SQL can read. */
export interface Dataset {
  readonly columns: readonly Column[];
  /** As the user would write them. Empty for a table or a query. */
  readonly files: readonly string[];
  /** A relation of every column by `ref`. Unless it is remote it also has `file`, an index into `files`. */
  readonly rows: string;
  /**
   * Present where reading a few columns or rows is cheap. `rows` then also has `pos`, which orders and identifies a
   * row, and `file_row`, which counts from 0 in each file. Absent for text, which is parsed whole on every read.
   */
  readonly columnar?: {
    /** A condition for the rows at these positions that the reader can use to skip the rest. */
    at(positions: readonly bigint[]): string;
    /** The refs of the columns that have few distinct values. */
    repetitiveColumns?(): Promise<Set<string>>;
  };
  /** It is on a server, where nothing can be stored and rows have no numbers. */
  readonly isRemote?: boolean;
  /** Sets of columns, by name, on which the engine enforces that no two rows without a null agree. */
  readonly uniqueKeys?: readonly (readonly string[])[];
  /** The names of the columns that are left out because the user may not read them. */
  readonly denied?: readonly string[];
  /** Its engine does not even list a column that the user may not read. */
  readonly mayHideColumns?: boolean;
  /** About how much text a read parses. */
  readonly bytes?: number;
  /** Present where text can be searched for rows without parsing it. Valid once every row has been read. */
  readonly skimming?: {
    /** Whether that costs little even for rows at the very end. */
    isQuick(): boolean;
    /** A relation like `rows`, of these rows of each file in order. They count from 0. */
    rowsAt(rowsByFile: ReadonlyMap<number, readonly number[]>): Promise<string>;
  };
  /** A column's values in the first rows, where they can be had without a query. */
  firstValues?(column: Column): (string | null)[];
  /** What was inferred in reading it. */
  readonly notes: readonly string[];
  /** Whether its values are text that people typed, which has no types of its own. */
  readonly isText?: boolean;
  /** Whether `1.234` might well mean a thousand, as it does where fields are separated by semicolons. */
  readonly mayUseDecimalComma?: boolean;
  /** Present while `columns` comes from the first records only. It reads them all. */
  readonly discoverColumns?: () => Promise<void>;
  /** Known once every row has been read. Absent if there are none. */
  readonly malformed?: MalformedLines;
  /** Mends the way it is read after a query failed, and says whether to try again. May throw a clearer error. */
  recover?(error: Error): Promise<boolean>;
}

const SMALL_BYTES = 4_000_000;

/** Whether it is text so short that planning a query takes longer than reading all of it. */
export function isSmall({ bytes }: Dataset): boolean {
  return bytes !== undefined && bytes <= SMALL_BYTES;
}

export interface ReadOptions {
  delimiter?: string;
  encoding?: string;
  decimal?: '.' | ',';
  nulls?: string[];
  skip?: number;
  header?: boolean;
  sheet?: string | number;
  records?: string;
}

export const COLUMN_TYPES = ['text', 'integer', 'decimal', 'float', 'boolean', 'date', 'timestamp'] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

export interface ColumnDeclaration {
  type: ColumnType;
  format?: string;
}

export interface Query {
  readonly query: string;
  /** On a server: the query with its parameters filled in, once the dialect is known. */
  sqlFor?(dialect: QueryDialect): string;
}

/** Where a dataset is, and how to read it. */
export interface DatasetLocation {
  /** A path, a glob or a table's name; or a query. */
  readonly dataset: string | Query;
  /** The folder that paths are relative to. */
  readonly folder: string;
  /** A source URL, with any path in it absolute. Absent for files. */
  readonly source?: string;
  /** The columns that are masked in every table of the source that has them. */
  readonly mask?: readonly string[];
  readonly read?: ReadOptions;
  readonly columns?: Readonly<Record<string, ColumnDeclaration>>;
}

export function labelOf({ dataset }: Pick<DatasetLocation, 'dataset'>): string {
  return typeof dataset === 'string' ? withoutSecrets(dataset) : '(query)';
}
