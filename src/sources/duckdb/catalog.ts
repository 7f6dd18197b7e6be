import { AssayError, suggest } from '../../expression/errors.ts';
import { matchName } from '../../expression/names.ts';
import { quoteText } from '../../expression/sql-text.ts';
import type { StoredTable, TableCatalog, TableName } from '../warehouse/warehouse.ts';
import type { Session } from './session.ts';

/** The tables of a DuckDB file. `database` is the name that it is attached under. */

type Listed = Pick<StoredTable, 'path' | 'label' | 'isView'>;

const DEFAULT_SCHEMA = 'main';

const nameOf = (database: string, schema: string, table: string): TableName => ({
  path: [database, schema, table],
  label: schema === DEFAULT_SCHEMA ? table : `${schema}.${table}`,
});

async function listAll(session: Session, database: string): Promise<Listed[]> {
  const listed = await session.query<[string, string, string]>(
    `select table_schema, table_name, table_type from information_schema.tables
     where table_catalog = ${quoteText(database)} order by all`,
  );
  return listed.map(([schema, table, type]) => ({ ...nameOf(database, schema, table), isView: type !== 'BASE TABLE' }));
}

export async function findListed(session: Session, database: string, wanted: string): Promise<Listed> {
  const byLabel = new Map((await listAll(session, database)).map((table) => [table.label, table]));
  const label = matchName(wanted, byLabel.keys()) ?? matchName(wanted.replace(/^main\./i, ''), byLabel.keys());
  const table = byLabel.get(label ?? '');
  if (table) return table;
  throw new AssayError(`there is no table "${wanted}".${suggest(wanted, [...byLabel.keys()])}`);
}

async function findTable(session: Session, database: string, wanted: string): Promise<StoredTable> {
  const listed = await findListed(session, database, wanted);
  const [, schema = '', table = ''] = listed.path;
  const here = `database_name = ${quoteText(database)} and schema_name = ${quoteText(schema)} and table_name = ${quoteText(table)}`;
  const columns = await session.query<[string, string, boolean]>(
    `select column_name, lower(data_type), not is_nullable from duckdb_columns() where ${here} order by column_index`,
  );
  const constraints = await session.query<[type: string, columns: string[], parent: string, key: string[]]>(
    `select constraint_type, constraint_column_names, referenced_table, referenced_column_names
     from duckdb_constraints() where ${here} order by constraint_index`,
  );
  const ofType = (...types: string[]): typeof constraints => constraints.filter(([type]) => types.includes(type));
  return {
    ...listed,
    columns: columns.map(([name, type, isRequired]) => ({ name, type, isRequired })),
    primaryKey: ofType('PRIMARY KEY')[0]?.[1],
    uniqueKeys: ofType('PRIMARY KEY', 'UNIQUE').map(([, names]) => names),
    // The engine allows no foreign key to another schema.
    foreignKeys: ofType('FOREIGN KEY').map(([, names, parent, key]) => ({
      columns: names,
      to: nameOf(database, schema, parent),
      key,
    })),
  };
}

export function duckDbCatalog(session: Session, database: string): TableCatalog {
  return {
    findTable: (name) => findTable(session, database, name),
    async listTables(wanted = DEFAULT_SCHEMA) {
      const schemas = await session.query<[string]>(
        `select schema_name from duckdb_schemas() where database_name = ${quoteText(database)}`,
      );
      const schema = matchName(wanted, schemas.flat());
      if (schema === undefined) return undefined;
      return (await listAll(session, database)).filter(({ path }) => path[1] === schema);
    },
  };
}
