import type { Session } from './duckdb/session.ts';
import type { WarehouseDatabase } from './warehouse/database.ts';
import type { Warehouse } from './warehouse/warehouse.ts';

/** The databases that one suite reads: DuckDB in this process, and one connection to each server, made on first use. */
export class Sources {
  readonly local: Session;
  /** In a rehearsal, the queries that were written down in place of being run. */
  readonly script: string[] | undefined;
  readonly #connect: (url: string) => Promise<Warehouse>;
  readonly #opened = new Map<string, WarehouseDatabase>();

  constructor(local: Session, connect: (url: string) => Promise<Warehouse>, script?: string[]) {
    this.local = local;
    this.script = script;
    this.#connect = connect;
  }

  async server(url: string): Promise<WarehouseDatabase> {
    const { WarehouseDatabase } = await import('./warehouse/database.ts');
    const database = this.#opened.get(url) ?? new WarehouseDatabase(await this.#connect(url), this.script);
    this.#opened.set(url, database);
    return database;
  }

  get notes(): string[] {
    return [...this.#opened.values()].flatMap(({ warehouse }) => warehouse.notes);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#opened.values()].map(({ warehouse }) => warehouse.close()));
    await this.local.close();
  }
}
