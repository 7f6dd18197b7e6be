import { quoteName, quoteText } from '../../expression/sql-text.ts';
import { QueryError } from '../query-error.ts';
import type { Catalog, Reader } from '../warehouse/driver.ts';
import { shortestLabel } from '../warehouse/table-names.ts';
import type { Address } from '../warehouse/url.ts';
import type { StoredColumn, TableName, TextRow } from '../warehouse/warehouse.ts';

const informationSchema = (catalog = ''): string => `${quoteName(catalog)}.information_schema`;

function unlessNoCatalog(error: unknown): TextRow[] {
  if (error instanceof QueryError && /Catalog '.*' (does not exist|not found)/.test(error.message)) return [];
  throw error;
}

/** Trino knows no keys, and `not null` binds only what is written through it, so neither is reported. */
export function trinoCatalog(reader: Reader, address: Address): Catalog {
  const home = address.path.map((name) => name.toLowerCase());
  const nameOf = (path: readonly string[]): TableName => ({ path, label: shortestLabel(path, home) });

  async function children([catalog, schema]: readonly string[]): Promise<string[]> {
    let sql = `select table_name from ${informationSchema(catalog)}.tables where table_schema = ${quoteText(schema ?? '')}`;
    if (schema === undefined) sql = `select schema_name from ${informationSchema(catalog)}.schemata`;
    if (catalog === undefined) sql = 'show catalogs';
    return (await reader.query(sql)).map(([name]) => String(name));
  }

  /**
   * `information_schema` leaves the quotes off a row's field names. It has no columns for a table that is broken or
   * wholly denied, and reading the table says which.
   */
  async function confirmed(path: readonly string[], columns: StoredColumn[]): Promise<StoredColumn[]> {
    if (columns.length > 0 && !columns.some(({ type }) => type.includes('row('))) return columns;
    const names = columns.map(({ name }) => quoteName(name)).join(', ');
    return reader.describe(`(select ${names || '*'} from ${path.map(quoteName).join('.')})`);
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
      const [catalog, schema = '', table = ''] = path;
      const here = `table_schema = ${quoteText(schema)} and table_name = ${quoteText(table)}`;
      const [kind, ...columns] = await reader
        .query(
          `select 0, table_type, null from ${informationSchema(catalog)}.tables where ${here}
           union all
           select ordinal_position, column_name, data_type from ${informationSchema(catalog)}.columns where ${here}
           order by 1`,
        )
        .catch(unlessNoCatalog);
      if (!kind) return undefined;
      const listed = columns.map(([, name, type]) => ({ name: String(name), type: String(type) }));
      return {
        ...nameOf(path),
        isView: kind[1] === 'VIEW',
        mayHideColumns: true,
        columns: await confirmed(path, listed),
        uniqueKeys: [],
        foreignKeys: [],
      };
    },
  };
}
