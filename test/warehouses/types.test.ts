import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { call } from '../../src/expression/call.ts';
import { literal } from '../../src/expression/literals.ts';
import { TEXT } from '../../src/expression/types.ts';
import type { Column, DatasetLocation } from '../../src/sources/dataset.ts';
import { openTable } from '../../src/sources/open.ts';
import type { Table } from '../../src/sources/table.ts';
import { useSources } from '../expression/awkward-table.ts';
import { type Scratch, scratchSchema } from './administer.ts';
import type { Server } from './services.ts';
import { TYPE_CASES } from './types-cases.ts';

const PRELUDES: Partial<Record<Server, string>> = {
  postgres: 'create extension citext; create type pair as (n integer, s text)',
  mariadb: "set time_zone = '+00:00', sql_mode = ''",
  mysql: "set time_zone = '+00:00', sql_mode = ''",
};

const texts = (...types: string[]): string[] => [
  `create table texts (${types.map((type, i) => `s${i} ${type}`)})`,
  `insert into texts values ${['a', 'A', 'a ', 'á', 'B'].map((text) => `(${types.map(() => `'${text}'`)})`)}`,
];

const MYSQL_EXTRAS = [
  ...texts(
    ...['utf8mb4_unicode_ci', 'utf8mb4_bin', 'utf8mb3_general_ci', 'latin1_swedish_ci'].map(
      (name) => `varchar(5) collate ${name}`,
    ),
  ),
  'create table odd (a date, b datetime, c date, d boolean)',
  "insert into odd values ('0000-00-00', '0000-00-00 00:00:00', '2026-00-05', 7)",
];

/** The tables `texts` and `odd`. PostgreSQL's `odd` also has a null of every type that a column can have. */
const EXTRAS: Record<Server, string[]> = {
  postgres: [
    "create collation blind (provider = icu, locale = 'und-u-ks-level1-ka-shifted', deterministic = false)",
    ...texts('text', 'citext', 'text collate blind', 'varchar(5) collate "en-x-icu"'),
    `do $$ begin execute (
       select format('create table odd (a integer[], b pair[], c numeric, %s)', string_agg(format('t%s %s', oid, oid::regtype), ','))
       from pg_type where typnamespace = 'pg_catalog'::regnamespace and typtype in ('b', 'r', 'm')
         and typelem not in (select oid from pg_type where typtype in ('p', 'c'))); end $$`,
    `insert into odd (a, b, c) values ('{{1,2},{3,4}}', '{"(1,a)"}', 'NaN')`,
  ],
  mariadb: MYSQL_EXTRAS,
  mysql: MYSQL_EXTRAS,
  trino: [...texts('varchar', 'varchar(5)'), 'create table odd as select empty_approx_set() as a, array[nan()] as b'],
};

/** How the values in `odd` print, and what expressions make of them. */
const MYSQL_ODD = [
  ['0000-00-00', null],
  ['0000-00-00T00:00:00Z', null],
  ['2026-00-05', null],
  ['7', null],
];
const ODD: Record<Server, unknown[][]> = {
  postgres: [
    ['[[1,2],[3,4]]', '4'],
    ['[{"n":1,"s":"a"}]', '1'],
    ['NaN', null],
  ],
  mariadb: MYSQL_ODD,
  mysql: MYSQL_ODD,
  trino: [
    ['020C0000', '020C0000'],
    ['["NaN"]', '1'],
  ],
};

/** Some of its value as an expression sees it. */
function valueSql(table: Table, column: Column): string {
  const field = { ...table.field(column), convertible: undefined };
  const { kind } = field.type;
  if (kind === 'other') return field.ref;
  const single = kind === 'list' ? call('length', field) : kind === 'record' ? call('exists', field) : field;
  return table.dialect.sql(call('to_text', single));
}

/** How each of these columns prints, and what expressions make of it, in the only row. */
async function shown(table: Table, names: readonly string[]): Promise<unknown[][]> {
  const found: unknown[][] = [];
  for (let at = 0; at < names.length; at += 10) {
    const columns = names.slice(at, at + 10).map((name) => table.column(name));
    const cells = columns.flatMap((column) => [table.dialect.print(column), valueSql(table, column)]);
    const [row = []] = await table.database.query(`select ${cells} from ${table.relation()} as typed`);
    found.push(...columns.map((_, i) => row.slice(2 * i, 2 * i + 2)));
  }
  return found;
}

/** How many groups the rows make when they are told apart by all these columns. */
async function groupCount(table: Table, columns: readonly Column[]): Promise<number> {
  const keys = columns.map((column, i) => `${table.identity(column).ref} as k${i}`);
  const distinct = `select distinct ${keys} from ${table.relation()} as typed`;
  return Number(await table.database.query(`select count(*) from (${distinct}) as kinds`));
}

describe.each(Object.keys(TYPE_CASES) as Server[])('%s', (server) => {
  const cases = TYPE_CASES[server];
  const names = cases.map((_, i) => `t${i}`);
  const sources = useSources();
  let scratch: Scratch;
  const open = (dataset: DatasetLocation['dataset']): Promise<Table> =>
    openTable(sources(), { source: scratch.url, dataset, folder: '.' });

  /** Every table is made before the first is read, as a snapshot would not have the later ones. */
  beforeAll(async () => {
    scratch = await scratchSchema(server);
    const values = cases.map(([type, value]) => (server === 'trino' ? `cast(${value} as ${type})` : value));
    const statements = [
      PRELUDES[server] ?? [],
      `create table typed (${cases.map(([type], i) => `t${i} ${type}`)})`,
      `insert into typed values (${values})`,
      `create table missing (${cases.map(([type], i) => `t${i} ${type}`)})`,
      `insert into missing values (${cases.map(() => 'null')})`,
      EXTRAS[server],
    ];
    for (const statement of statements.flat()) await scratch.run(statement);
  });
  afterAll(async () => {
    await sources().close();
    await scratch.close();
  });

  test.each([
    ['table', 'typed'],
    ['query', { query: 'select * from typed' }],
  ])('in a %s, each type prints and reads as the same data does on DuckDB', async (_, dataset) => {
    const query = `select ${cases.map(([, value, , onDuckDb = value], i) => `${onDuckDb} as t${i}`)}`;
    const expected = await shown(await openTable(sources(), { dataset: { query }, folder: '.' }), names);
    const table = await open(dataset);
    const actual = await shown(table, names);
    const differences = cases.flatMap(([type, value, typeName], i) => {
      const [found, wanted] = [
        [table.column(`t${i}`).typeName, actual[i]],
        [typeName, expected[i]],
      ].map((side) => JSON.stringify(side));
      return found === wanted ? [] : `${value} as ${type}: ${found}, not ${wanted}`;
    });
    expect(differences, differences.join('\n')).toEqual([]);
  });

  test('each type can be grouped by, and its null is null', async () => {
    const table = await open('missing');
    expect(await groupCount(table, table.columns)).toBe(1);
    const printed = (await shown(table, names)).map(([text]) => text);
    expect(printed).toEqual(names.map(() => null));
  });

  test('text compares exactly, whatever its collation', async () => {
    const table = await open('texts');
    for (const column of table.columns) {
      const { dialect } = table;
      const field = table.field(column);
      const tests = [
        call('=', field, literal('a')),
        call('<', field, literal('a')),
        call('in', field, literal('A'), literal('á')),
      ];
      const counts = tests.map((condition) => `count(case when ${dialect.sql(condition)} then 1 end)`);
      const titles = `count(distinct ${dialect.sql(call('title', call('||', field, literal('b'))))})`;
      const greatest = `max(${dialect.ranked(field.ref, TEXT)})`;
      const [row] = await table.database.query(
        `select ${counts}, ${titles}, ${greatest} from ${table.relation()} as texts`,
      );
      expect([...(row ?? []), await groupCount(table, [column])].map(String), column.name).toEqual([
        '1',
        '2',
        '2',
        '4',
        'á',
        '5',
      ]);
    }
  });

  test('its odd values open and print', async () => {
    const table = await open('odd');
    const columns = table.columns.map(({ name }) => name);
    expect(await groupCount(table, table.columns)).toBe(1);
    expect((await shown(table, columns)).filter(([text]) => text !== null)).toEqual(ODD[server]);
  });
});
