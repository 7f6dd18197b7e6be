import { quoteName, quoteText } from '../../src/expression/sql-text.ts';
import { formatTime, parseTime } from '../../src/expression/time.ts';
import * as mysql from '../../src/sources/mysql/quoting.ts';
import { COLUMNS, type ColumnName, type Stored } from '../expression/awkward-data.ts';
import { NAMES, STORED_ROWS, type StoredRow, storedSql } from '../expression/awkward-table.ts';
import type { Scratch } from './administer.ts';
import type { Server } from './services.ts';

/** How a server holds the awkward data. Its text columns have the collations that are least like exact comparison. */
interface Storage {
  readonly prelude?: string;
  /** Undefined where it has no such type. */
  readonly types: Readonly<Record<ColumnName, string | undefined>>;
  /** Values that it cannot hold, which are stored as null. */
  readonly lacks: readonly (readonly [ColumnName, string])[];
  readonly quoteName: (name: string) => string;
  sql(value: Stored, name: ColumnName, type: string): string;
}

const STANDARD = {
  flag: 'boolean',
  tiny: 'tinyint',
  byte: 'smallint',
  int: 'integer',
  big: 'bigint',
  unsigned: 'decimal(20, 0)',
  huge: 'decimal(38, 0)',
  money: 'decimal(9, 2)',
  rate: 'decimal(4, 4)',
  fine: 'decimal(38, 20)',
  double: 'double precision',
  single: 'real',
  day: 'date',
  span: 'bigint',
  ...{ numbers: undefined, amounts: undefined, floats: undefined, words: undefined, days: undefined },
  ...{ owner: undefined, lines: undefined },
};

const POSTGRES: Storage = {
  prelude: `create extension citext; create type level as enum ('low', 'High', 'a');
    create collation blind (provider = icu, locale = 'und-u-ks-level1', deterministic = false)`,
  types: {
    ...STANDARD,
    tiny: 'smallint',
    text: 'text collate blind',
    word: 'citext',
    level: 'level',
    stamp: 'timestamp',
    zoned: 'timestamptz',
    span: 'interval',
    numbers: 'bigint[]',
    amounts: 'decimal(38, 2)[]',
    floats: 'double precision[]',
    words: 'text[] collate blind',
    days: 'date[]',
  },
  lacks: [
    ['text', 'a\0b'],
    ['text', '\0'],
  ],
  quoteName,
  sql(value, name, type) {
    const sql = storedSql(value, (text) => quoteText(name === 'span' ? `${text} microseconds` : text));
    return `cast(${sql} as ${type.replace(/ collate.*/, '')})`;
  },
};

const MYSQL: Storage = {
  prelude: "set time_zone = '+00:00'",
  types: {
    ...STANDARD,
    byte: 'tinyint(3) unsigned zerofill',
    unsigned: 'bigint unsigned',
    single: 'float',
    text: 'varchar(100) collate utf8mb4_unicode_ci',
    word: 'text collate latin1_swedish_ci',
    level: "enum('low', 'High', 'a')",
    stamp: 'datetime(6)',
    zoned: 'timestamp null',
  },
  lacks: [
    ['double', 'Infinity'],
    ['double', '-Infinity'],
    ['double', 'NaN'],
    ['single', 'NaN'],
    ['zoned', '1960-05-31T23:00:00-02:00'],
  ],
  quoteName: mysql.quoteName,
  sql: (value, name) =>
    storedSql(value, (text) => {
      if (name === 'flag') return text;
      return mysql.quoteText(name === 'zoned' ? formatTime(parseTime(text) as bigint).slice(0, -1) : text);
    }),
};

const TRINO: Storage = {
  types: {
    ...STANDARD,
    text: 'varchar',
    word: 'varchar(20)',
    level: 'char(6)',
    stamp: 'timestamp(9)',
    zoned: 'timestamp(3) with time zone',
    numbers: 'array(bigint)',
    amounts: 'array(decimal(38, 2))',
    floats: 'array(double)',
    words: 'array(varchar)',
    days: 'array(date)',
    owner: 'row(name varchar, score double, tags array(varchar))',
    lines: 'array(row(sku varchar, qty integer))',
  },
  lacks: [],
  quoteName,
  sql: (value, _, type) =>
    `cast(${storedSql(value, (text) => quoteText(type.startsWith('timestamp') ? text.replace('T', ' ') : text))} as ${type})`,
};

export const STORAGE: Record<Server, Storage> = { postgres: POSTGRES, mariadb: MYSQL, mysql: MYSQL, trino: TRINO };

/** Makes the table `awkward`, and returns what it holds. */
export async function storeAwkward(scratch: Scratch, storage: Storage): Promise<StoredRow[]> {
  const { prelude, types, lacks } = storage;
  const isHeld = (name: ColumnName, value: Stored): boolean =>
    types[name] !== undefined && !lacks.some(([column, text]) => column === name && text === value);
  const rows = STORED_ROWS.map(
    (row) => Object.fromEntries(NAMES.map((name) => [name, isHeld(name, row[name]) ? row[name] : null])) as StoredRow,
  );
  const held = NAMES.filter((name) => types[name]);
  if (prelude) await scratch.run(prelude);
  await scratch.run(
    `create table awkward (id integer, ${held.map((name) => `${storage.quoteName(name)} ${types[name]}`)})`,
  );
  // Trino takes half a minute to plan a cast for every cell, so each value is written once.
  const cells = held.map((name) => {
    const cycle = rows.slice(0, COLUMNS[name][1].length);
    const choices = cycle.map((row, i) => `when ${i} then ${storage.sql(row[name], name, types[name] ?? '')}`);
    return `case id % ${cycle.length} ${choices.join(' ')} end`;
  });
  const digits = `(${Array.from({ length: 10 }, (_, digit) => `select ${digit} as digit`).join(' union all ')})`;
  const ids = `(select 10 * tens.digit + units.digit as id from ${digits} as tens, ${digits} as units)`;
  await scratch.run(`insert into awkward select id, ${cells} from ${ids} as ids where id < ${rows.length}`);
  return rows;
}
