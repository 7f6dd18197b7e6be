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

/** For the rest of the test, gives what Assay has asked of servers' tables, and all that came back. */
export function watchWire(): () => { queries: string[]; rows: number; received: string } {
  const queries: string[] = [];
  const batches: unknown[][] = [];
  const { prototype } = WarehouseDatabase;
  const { query, stream } = prototype;
  const spies = [
    vi.spyOn(prototype, 'query').mockImplementation(async function (sql) {
      queries.push(sql);
      const rows = await query.call(this, sql);
      batches.push(rows);
      return rows;
    }),
    vi.spyOn(prototype, 'stream').mockImplementation(async function* (sql) {
      queries.push(sql);
      for await (const rows of stream.call(this, sql)) {
        batches.push(rows);
        yield rows;
      }
    }),
  ];
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
  });
  return () => ({ queries, rows: batches.flat().length, received: JSON.stringify(batches) });
}

const pad = (number: number, width = 2): string => String(number).padStart(width, '0');

const ORDER_COLUMNS: Record<string, (i: number) => unknown> = {
  'id integer': (i) => i,
  'status text': (i) => quoted(['placed', 'Placed', 'placed ', null][i] ?? ['placed', 'shipped'][i % 2]),
  'sku text': (i) => quoted(`SKU-${pad((i * 37) % 101, 5)}`),
  'amount decimal(9, 2)': (i) => (i === 5 ? null : (((i * 7919) % 5000) / 4).toFixed(2)),
  'weight double': (i) => `${(i * 13) % 17}e-1`,
  'is_paid boolean': (i) => i % 3 === 0,
  'placed_at moment': (i) => `timestamp '2025-03-${pad(1 + (i % 28))} ${pad(i % 24)}:15:00.25'`,
  'born date': (i) => `date '19${50 + (i % 40)}-06-01'`,
  'price text': (i) => quoted(['n/a', '', 'NaN'][i] ?? `${i},5`),
  'due text': (i) => quoted(`${pad(1 + (i % 30))}/04/2025`),
  'load_date text': (i) => quoted(`202501${pad(1 + (i % 31))}`),
  'zip text': (i) => quoted(pad(i * 11, 5)),
  'vague text': () => quoted('01/02/2025'),
};

const orderRows = Array.from({ length: 120 }, (_, i) => Object.values(ORDER_COLUMNS).map((at) => String(at(i))));

/** Statements for a small table with a column of each kind, and some dirt. */
export const ORDERS = [
  `create table orders (${Object.keys(ORDER_COLUMNS).join(', ')})`,
  `insert into orders values ${orderRows.map((row) => `(${row.join(', ')})`).join(', ')}`,
];
