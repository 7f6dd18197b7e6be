import path from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { quoteName, quoteText } from '../../src/expression/sql-text.ts';
import * as mysql from '../../src/sources/mysql/quoting.ts';
import { duck, folder, runIn } from '../support.ts';
import { scratchSchema } from '../warehouses/administer.ts';
import type { Server } from '../warehouses/services.ts';

export type EngineName = Server | 'duckdb';

const MYSQL_TYPES = {
  text: 'varchar(200)',
  long: 'mediumtext',
  loose: 'varchar(200) collate utf8mb4_general_ci',
  timestamp: 'datetime(6)',
  zoned: 'timestamp(6) null',
};

/**
 * Each engine's names for the types that are not spelt alike everywhere. `loose` is text under the most forgiving
 * collation that it has: blind to case, and where it can be, to accents and trailing spaces.
 */
const TYPES = {
  duckdb: { long: 'text', loose: 'text collate nocase.noaccent', zoned: 'timestamptz' },
  postgres: { long: 'text', loose: 'text collate loose', double: 'double precision', zoned: 'timestamptz' },
  mariadb: MYSQL_TYPES,
  mysql: MYSQL_TYPES,
  trino: {
    text: 'varchar',
    long: 'varchar',
    loose: 'varchar',
    timestamp: 'timestamp(6)',
    zoned: 'timestamp(6) with time zone',
  },
};

const PREPARATIONS = {
  postgres: "create collation loose (provider = icu, locale = 'und-u-ks-level1-ka-shifted', deterministic = false)",
  mariadb: "set time_zone = '+00:00'",
  mysql: "set time_zone = '+00:00'",
};

/** A schema on one engine, in which the tests of a block make tables and check them. */
export class Stage {
  readonly engine: EngineName;
  readonly folder = folder();
  source = `duckdb:${path.join(this.folder, 'stage.duckdb')}`;
  /** Runs a statement as the owner of the data. */
  run = (sql: string): Promise<unknown[][]> => duck(this.folder, `attach 'DIR/stage.duckdb'; use stage; ${sql}`);
  readonly quoteName: (name: string) => string;

  constructor(engine: EngineName) {
    this.engine = engine;
    this.quoteName = this.isMySql ? mysql.quoteName : quoteName;
    if (engine === 'duckdb') return;
    let close: () => Promise<void>;
    beforeAll(async () => {
      ({ url: this.source, run: this.run, close } = await scratchSchema(engine));
      if (PREPARATIONS[engine]) await this.run(PREPARATIONS[engine]);
    });
    afterAll(() => close());
  }

  get isMySql(): boolean {
    return this.engine === 'mysql' || this.engine === 'mariadb';
  }

  /** A time is given in UTC, without its zone. */
  async create(table: string, columns: Record<string, string>, rows: readonly (readonly unknown[])[]): Promise<void> {
    const types = Object.values(columns);
    const typeOf = (type: string): string => TYPES[this.engine][type] ?? type;
    const cell = (value: unknown, i: number): string => {
      if (value === null || typeof value === 'boolean') return String(value);
      if (this.isMySql) return mysql.quoteText(String(value));
      const text = quoteText(`${value}${types[i] === 'zoned' ? '+00:00' : ''}`);
      return this.engine === 'trino' ? `cast(${text} as ${typeOf(types[i])})` : text;
    };
    const name = this.quoteName(table);
    const definitions = Object.entries(columns).map(([column, type]) => `${this.quoteName(column)} ${typeOf(type)}`);
    await this.run(`create table ${name} (${definitions.join(', ')})`);
    if (rows.length > 0)
      await this.run(`insert into ${name} values ${rows.map((row) => `(${row.map(cell).join(', ')})`).join(', ')}`);
  }

  check(dataset: unknown, checks: readonly unknown[], suite = {}, options = {}) {
    return runIn(this.folder, { source: this.source, dataset, checks, ...suite }, options);
  }
}

/** The rows of a CSV text that has no quotes. */
export const rowsOf = (csv: string): (string | null)[][] =>
  csv
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map((cell) => cell || null));

/** What each result found, in a form that does not depend on the order of rows: its error, or the sorted `column`. */
export const found = ({ results }, column = 'id') =>
  results.map(
    ({ error, sample }) => error ?? sample.map(({ values }) => values[column]).sort((a, b) => (a < b ? -1 : 1)),
  );
