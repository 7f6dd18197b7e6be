import { QueryError } from '../query-error.ts';
import type { Catalog, Query } from '../warehouse/driver.ts';
import { shortestLabel } from '../warehouse/table-names.ts';
import type { Address } from '../warehouse/url.ts';
import type { TableName, TextRow } from '../warehouse/warehouse.ts';

const literal = (text = ''): string => `'${text.replaceAll("'", "''")}'`;
const informationSchema = (catalog = ''): string => `"${catalog.replaceAll('"', '""')}".information_schema`;

function unlessNoCatalog(error: unknown): TextRow[] {
  if (error instanceof QueryError && /Catalog '.*' (does not exist|not found)/.test(error.message)) return [];
  throw error;
}

/** Trino knows no keys, and `not null` binds only what is written through it, so neither is reported. */
export function trinoCatalog(query: Query, address: Address): Catalog {
  const home = address.path.map((name) => name.toLowerCase());
  const nameOf = (path: readonly string[]): TableName => ({ path, label: shortestLabel(path, home) });

  async function children([catalog, schema]: readonly string[]): Promise<string[]> {
    let sql = `select table_name from ${informationSchema(catalog)}.tables where table_schema = ${literal(schema)}`;
    if (schema === undefined) sql = `select schema_name from ${informationSchema(catalog)}.schemata`;
    if (catalog === undefined) sql = 'show catalogs';
    return (await query(sql)).map(([name]) => String(name));
  }

  return {
    levels: ['catalog', 'schema', 'table'],
    hidesDenied: true,
    searchPath: async () => [home],
    children,
    readableTables: async (schema) => (await children(schema)).map((name) => nameOf([...schema, name])),

    async table(path) {
      // Every name in Trino is in small letters.
      if (path.some((part) => part !== part.toLowerCase())) return undefined;
      const [catalog, schema, table] = path;
      const here = `table_schema = ${literal(schema)} and table_name = ${literal(table)}`;
      const [kind, ...columns] = await query(
        `select 0, table_type, null from ${informationSchema(catalog)}.tables where ${here}
         union all
         select ordinal_position, column_name, data_type from ${informationSchema(catalog)}.columns where ${here}
         order by 1`,
      ).catch(unlessNoCatalog);
      if (!kind) return undefined;
      if (columns.length === 0) {
        // The table is broken or wholly denied, and reading it says which.
        await query(`select * from ${path.map((part) => `"${part.replaceAll('"', '""')}"`).join('.')} limit 0`);
      }
      return {
        ...nameOf(path),
        isView: kind[1] === 'VIEW',
        columns: columns.map(([, name, type]) => ({ name: String(name), type: String(type) })),
        uniqueKeys: [],
        foreignKeys: [],
      };
    },
  };
}
