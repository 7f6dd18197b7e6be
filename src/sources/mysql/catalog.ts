import type { Catalog, Reader } from '../warehouse/driver.ts';
import { shortestLabel } from '../warehouse/table-names.ts';
import type { Address } from '../warehouse/url.ts';
import type { ForeignKey, StoredColumn, TableName } from '../warehouse/warehouse.ts';
import { quoteName, quoteText } from './quoting.ts';

/** Others, such as MERGE and FEDERATED, declare constraints on rows that they do not hold. */
const ENFORCING_ENGINES = /^(InnoDB|MyISAM|Aria|MEMORY|RocksDB)$/i;

/** MariaDB opens only the tables that plain equalities like these name. */
const at = ([schema = '', table]: readonly string[]): string =>
  `table_schema = ${quoteText(schema)}${table === undefined ? '' : ` and table_name = ${quoteText(table)}`}`;

/** The rows that share a first cell, without it. */
function grouped(rows: readonly string[][]): Map<string, string[][]> {
  const groups = new Map<string, string[][]>();
  for (const [name = '', ...rest] of rows) groups.set(name, [...(groups.get(name) ?? []), rest]);
  return groups;
}

export function mysqlCatalog(reader: Reader, { path: home }: Address): Catalog {
  const rows = async (sql: string): Promise<string[][]> =>
    (await reader.query(sql)).map((row) => row.map((cell) => cell ?? ''));
  const nameOf = (path: readonly string[]): TableName => ({ path, label: shortestLabel(path, home) });

  async function columnsOf(path: readonly string[], isEnforced: boolean): Promise<StoredColumn[]> {
    const columns = await rows(
      `select column_name, column_type, is_nullable, privileges from information_schema.columns
       where ${at(path)} order by ordinal_position`,
    );
    // A broken view has no columns here, and reading it says why.
    if (columns.length === 0) await reader.query(`select * from ${path.map(quoteName).join('.')} limit 0`);
    return columns.map(([name = '', type = '', isNullable, privileges = '']) => ({
      name,
      type,
      isRequired: isEnforced && isNullable === 'NO',
      isDenied: !privileges.includes('select'),
    }));
  }

  /** By name. One that has an expression or a hidden column among its parts is left out. */
  async function uniqueKeysOf(
    path: readonly string[],
    columns: readonly StoredColumn[],
  ): Promise<Map<string, string[]>> {
    const parts = await rows(
      `select index_name, column_name from information_schema.statistics
       where ${at(path)} and non_unique = 0 order by index_name, seq_in_index`,
    );
    const known = new Set(columns.map(({ name }) => name));
    const keys = [...grouped(parts)].map(([name, key]) => [name, key.flat()] as const);
    return new Map(keys.filter(([, key]) => key.every((column) => known.has(column))));
  }

  async function foreignKeysOf(path: readonly string[]): Promise<ForeignKey[]> {
    const parts = await rows(
      `select constraint_name, column_name, referenced_column_name, referenced_table_schema, referenced_table_name
       from information_schema.key_column_usage
       where ${at(path)} and referenced_table_name is not null order by constraint_name, ordinal_position`,
    );
    return [...grouped(parts).values()].map((pairs) => ({
      columns: pairs.map(([column = '']) => column),
      to: nameOf(pairs[0]?.slice(2) ?? []),
      key: pairs.map(([, column = '']) => column),
    }));
  }

  return {
    levels: ['database', 'table'],
    hidesDenied: true,

    searchPath: async () => [[...home]],

    async children(path) {
      const tables = `select table_name from information_schema.tables where ${at(path)}`;
      return (await rows(path.length > 0 ? tables : 'select schema_name from information_schema.schemata')).flat();
    },

    async readableTables(schema) {
      const names = await rows(
        `select table_name from information_schema.tables where ${at(schema)} and table_type <> 'SEQUENCE'`,
      );
      const readable = await rows(
        `select distinct cast(table_name as binary) from information_schema.columns
         where ${at(schema)} and privileges like '%select%'`,
      );
      const allowed = new Set(readable.flat());
      return names.flat().flatMap((name) => (allowed.has(name) ? nameOf([...schema, name]) : []));
    },

    async table(path) {
      // Names are stored in three-byte UTF-8, and to compare one with anything wider is an error.
      if (/[\u{10000}-\u{10FFFF}]/u.test(path.join())) return undefined;
      const candidates = await rows(
        `select table_schema, table_name, table_type, engine from information_schema.tables where ${at(path)}`,
      );
      const [, , kind, engine = ''] = candidates.find(([schema, name]) => schema === path[0] && name === path[1]) ?? [];
      if (kind === undefined) return undefined;
      const isView = kind.includes('VIEW');
      const isEnforced = !isView && ENFORCING_ENGINES.test(engine);
      const columns = await columnsOf(path, isEnforced);
      const keys = await uniqueKeysOf(path, columns);
      return {
        ...nameOf(path),
        isView,
        mayHideColumns: true,
        columns,
        primaryKey: keys.get('PRIMARY'),
        uniqueKeys: isEnforced ? [...keys.values()] : [],
        foreignKeys: await foreignKeysOf(path),
      };
    },
  };
}
