import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import { WarehouseDatabase } from '../../src/sources/warehouse/database.ts';
import { duck, folder } from '../support.ts';
import { type Scratch, scratchSchema } from './administer.ts';
import type { Server } from './services.ts';

/** The same tables on a server and in a DuckDB file, so that the answers can be compared. */
export interface Twins {
  readonly scratch: Scratch;
  /** The server's source, and DuckDB's. */
  readonly sources: [server: string, duckDb: string];
  /** Runs statements on both. `text` and `moment` are each engine's own types, and double quotes enclose names. */
  run(...statements: string[]): Promise<void>;
  /** Makes a table of text columns, after a column `n` that numbers its rows. Shorter columns end in nulls. */
  texts(table: string, columns: Record<string, readonly (string | null)[]>): Promise<void>;
}

const TYPES = {
  postgres: { text: 'text', moment: 'timestamp', double: 'double precision' },
  mariadb: { text: 'text', moment: 'datetime(6)', double: 'double' },
  mysql: { text: 'text', moment: 'datetime(6)', double: 'double' },
  trino: { text: 'varchar', moment: 'timestamp(6)', double: 'double' },
};

const typed = (sql: string, server: Server): string =>
  /^create/.test(sql) ? sql.replace(/\b(text|moment|double)\b/g, (type) => TYPES[server][type]) : sql;

const quoted = (value: string | null = null): string => (value === null ? 'null' : `'${value.replaceAll("'", "''")}'`);

/** For the enclosing `describe`. */
export function useTwins(server: Server): Twins {
  const dir = folder();
  const scratch = {} as Scratch;
  beforeAll(async () => {
    Object.assign(scratch, await scratchSchema(server));
    if (server.startsWith('m')) await scratch.run("set sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'");
  });
  afterAll(() => scratch.close());

  async function run(...statements: string[]): Promise<void> {
    for (const sql of statements) await scratch.run(typed(sql, server));
    const local = statements.map((sql) => typed(sql, 'postgres'));
    await duck(dir, ["attach 'DIR/twin.duckdb' as twin", 'use twin', ...local].join(';\n'));
  }

  return {
    scratch,
    get sources(): [string, string] {
      return [scratch.url, `duckdb:${dir}/twin.duckdb`];
    },
    run,
    texts(table, columns) {
      const all = Object.values(columns);
      const rows = Array.from(
        { length: Math.max(...all.map(({ length }) => length)) },
        (_, i) => `(${[i, ...all.map((values) => quoted(values[i]))].join(', ')})`,
      );
      const declared = Object.keys(columns).map((name) => `${name} text`);
      return run(`create table ${table} (n integer, ${declared.join(', ')})`, `insert into ${table} values ${rows}`);
    },
  };
}

/** For the rest of the test, gives what Assay has asked of servers' tables, and all that came back as one text. */
export function watchWire(): () => Promise<{ queries: string[]; received: string }> {
  const spy = vi.spyOn(WarehouseDatabase.prototype, 'query');
  onTestFinished(() => spy.mockRestore());
  return async () => ({
    queries: spy.mock.calls.map(([sql]) => sql),
    received: JSON.stringify(await Promise.all(spy.mock.results.map(({ value }) => value))),
  });
}
