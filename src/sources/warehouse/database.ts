import { AssayError } from '../../expression/errors.ts';
import { foldName } from '../../expression/names.ts';
import { type Cell, type Database, withoutTerminator } from '../database.ts';
import type { Dataset, DatasetLocation } from '../dataset.ts';
import { columnsOf, type Typed } from '../readings.ts';
import type { WarehouseDialect } from './dialect.ts';
import type { StoredColumn, Warehouse } from './warehouse.ts';

type Declared = DatasetLocation['columns'];

/** With more columns, two forms of each might pass PostgreSQL's limit of 1,664 in a query. */
const MOST_KEPT_RAW = 700;

/** A server's tables and queries as datasets. Nothing can be stored there, and its rows have no numbers. */
export class WarehouseDatabase implements Database {
  readonly warehouse: Warehouse;
  readonly #script: string[] | undefined;

  /** Given a `script`, it writes queries there and runs none. */
  constructor(warehouse: Warehouse, script?: string[]) {
    this.warehouse = warehouse;
    this.#script = script;
  }

  get dialect(): WarehouseDialect {
    return this.warehouse.dialect;
  }

  get isRehearsal(): boolean {
    return this.#script !== undefined;
  }

  async query<Row extends Cell[] = Cell[]>(sql: string): Promise<Row[]> {
    this.#script?.push(sql);
    return this.#script ? [] : ((await this.warehouse.query(sql)) as Row[]);
  }

  async *stream<Row extends Cell[] = Cell[]>(sql: string): AsyncGenerator<Row[]> {
    if (this.#script) this.#script.push(sql);
    else yield* this.warehouse.stream(sql) as AsyncGenerator<Row[]>;
  }

  /** A connection takes one statement at a time and is read-only, so even text that closes the brackets only reads. */
  async subquery(query: string): Promise<string> {
    const [start = ''] = query.replace(new RegExp(this.dialect.quoted, 'gs'), ' ').match(/\w+/) ?? [];
    if (/^(insert|update|delete|merge|create|alter|drop|truncate|call|set|show|explain)$/i.test(start))
      throw new AssayError('the query must be a single SELECT statement');
    // It starts on the first line, so that the engine's line numbers are the user's.
    return `(${withoutTerminator(query)}\n)`;
  }

  /** Its columns go by position, as a query may repeat a name or give none. */
  async openQuery(subquery: string, declared?: Declared): Promise<Dataset> {
    const stored = await this.warehouse.describe(subquery);
    const typed = stored.map((column, i) => {
      const earlier = stored.slice(0, i).filter(({ name }) => name === column.name).length;
      const name = earlier > 0 ? `${column.name}_${earlier}` : column.name;
      return { ...this.#typed(column, declared), name, storedAs: `a${i}` };
    });
    const { columns, selectList } = columnsOf(typed, this.dialect, { keepsRaw: typed.length <= MOST_KEPT_RAW });
    const names = typed.map(({ storedAs }) => storedAs).join(', ');
    const rows = `(with stored_rows (${names}) as ${subquery} select ${selectList} from stored_rows)`;
    return { columns, rows, files: [], notes: [], isRemote: true };
  }

  async openTable(name: string, declared?: Declared): Promise<Dataset> {
    const table = await this.warehouse.findTable(name);
    const readable = table.columns.filter(({ isDenied }) => !isDenied);
    const denied = table.columns.flatMap((column) => (column.isDenied ? column.name : []));
    const { columns, selectList } = columnsOf(
      readable.map((column) => this.#typed(column, declared)),
      this.dialect,
      { keepsRaw: readable.length <= MOST_KEPT_RAW },
    );
    return {
      columns,
      rows: `(select ${selectList} from ${table.path.map(this.dialect.quoteName).join('.')} as stored_rows)`,
      files: [],
      notes: denied.length > 0 ? [`left out ${denied.join(', ')}, which this user may not read`] : [],
      isRemote: true,
      denied,
      mayHideColumns: table.mayHideColumns,
      uniqueKeys: table.uniqueKeys,
    };
  }

  #typed(column: StoredColumn, declared: Declared = {}): Typed {
    const [, declaration] = Object.entries(declared).find(([name]) => foldName(name) === foldName(column.name)) ?? [];
    return { ...column, reading: this.dialect.readingOf(column, declaration?.type) };
  }
}
