import pg from 'pg';
import type { Catalog, Reader } from '../warehouse/driver.ts';
import { labelOf } from '../warehouse/table-names.ts';
import type { StoredColumn, StoredTable, TableName } from '../warehouse/warehouse.ts';
import { typeNameSql } from './type-name.ts';

const RELATIONS = `pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
  and c.relkind in ('r', 'p', 'v', 'm', 'f')`;

/** The first test uses the index. The second is needed because a `name` is cut to 63 bytes. */
const named = (column: string, name = ''): string =>
  `${column} = ${pg.escapeLiteral(name)} and ${column}::text = ${pg.escapeLiteral(name)}::text`;

const NAME = `json_build_array(n.nspname, c.relname, n.nspname <> 'pg_catalog' and pg_table_is_visible(c.oid))`;
type Name = [schema: string, table: string, isOnSearchPath: boolean];

function tableName([schema, table, isOnSearchPath]: Name): TableName {
  return { path: [schema, table], label: labelOf(isOnSearchPath ? [table] : [schema, table]) };
}

const columnNames = (table: string, numbers: string): string => `(
  select json_agg(a.attname order by k.place)
  from unnest(${numbers}) with ordinality as k(number, place)
  join pg_catalog.pg_attribute a on a.attrelid = ${table} and a.attnum = k.number)`;

/** A table's constraints do not bind the rows of its heirs, nor those of a foreign partition. */
const IS_ENFORCED = `case c.relkind
  when 'p' then not exists (
    select from pg_partition_tree(c.oid) tree join pg_catalog.pg_class part on part.oid = tree.relid
    where part.relkind = 'f')
  else c.relkind in ('r', 'm') and not exists (select from pg_catalog.pg_inherits where inhparent = c.oid) end`;

const COLUMNS = `
  select json_agg(json_build_object(
    'name', a.attname,
    'type', ${typeNameSql('a.atttypid', 'a.atttypmod')},
    'isRequired', t.is_enforced and a.attnotnull and not exists (
      select from pg_catalog.pg_constraint
      where conrelid = t.oid and contype = 'n' and conkey[1] = a.attnum and not convalidated),
    'isDenied', not (has_schema_privilege(t.relnamespace, 'usage') and has_column_privilege(t.oid, a.attnum, 'select')),
    'hasPlainCollation', a.attcollation = 'pg_catalog.default'::regcollation
  ) order by a.attnum)
  from pg_catalog.pg_attribute a where a.attrelid = t.oid and a.attnum > 0 and not a.attisdropped`;

const PRIMARY_KEY = `
  select ${columnNames('t.oid', 'conkey')} from pg_catalog.pg_constraint where conrelid = t.oid and contype = 'p'`;

const UNIQUE_KEYS = `
  select json_agg(${columnNames('t.oid', 'i.indkey[:i.indnkeyatts - 1]')} order by i.indexrelid)
  from pg_catalog.pg_index i
  where t.is_enforced and i.indrelid = t.oid and i.indisunique and i.indisvalid
    and i.indpred is null and i.indexprs is null`;

/** A key to a partitioned table has a hidden copy for each partition. */
const FOREIGN_KEYS = `
  select json_agg(json_build_object(
    'columns', ${columnNames('t.oid', 'f.conkey')}, 'to', ${NAME}, 'key', ${columnNames('c.oid', 'f.confkey')}
  ) order by f.conname)
  from ${RELATIONS} join pg_catalog.pg_constraint f on f.confrelid = c.oid
  where f.conrelid = t.oid and f.contype = 'f' and not exists (
    select from pg_catalog.pg_constraint parent where parent.oid = f.conparentid and parent.conrelid = t.oid)`;

interface Description {
  readonly name: Name;
  readonly isView: boolean;
  readonly columns: StoredColumn[] | null;
  readonly primaryKey: string[] | null;
  readonly uniqueKeys: string[][] | null;
  readonly foreignKeys: { columns: string[]; to: Name; key: string[] }[] | null;
}

function storedTable({ name, isView, columns, primaryKey, uniqueKeys, foreignKeys }: Description): StoredTable {
  return {
    ...tableName(name),
    isView,
    columns: columns ?? [],
    primaryKey: primaryKey ?? undefined,
    uniqueKeys: uniqueKeys ?? [],
    foreignKeys: (foreignKeys ?? []).map((key) => ({ ...key, to: tableName(key.to) })),
  };
}

export function postgresCatalog(reader: Reader): Catalog {
  const texts = async (sql: string): Promise<string[]> => (await reader.query(sql)).map(([text]) => String(text));
  return {
    levels: ['schema', 'table'],
    hidesDenied: false,

    searchPath: async () => (await texts('select unnest(current_schemas(false))')).map((schema) => [schema]),

    children: ([schema]) =>
      texts(
        schema === undefined
          ? "select nspname from pg_catalog.pg_namespace where nspname !~ '^pg_(toast|temp_)'"
          : `select c.relname from ${RELATIONS} where ${named('n.nspname', schema)}`,
      ),

    async readableTables([schema]) {
      const names = await texts(
        `select ${NAME} from ${RELATIONS}
         where ${named('n.nspname', schema)} and not c.relispartition
           and has_schema_privilege(n.oid, 'usage') and has_any_column_privilege(c.oid, 'select')`,
      );
      return names.map((name) => tableName(JSON.parse(name)));
    },

    async table([schema, table]) {
      const [description] = await texts(
        `with t as materialized (
           select c.oid, c.relnamespace, c.relkind, ${NAME} as name, ${IS_ENFORCED} as is_enforced
           from ${RELATIONS} where ${named('n.nspname', schema)} and ${named('c.relname', table)})
         select json_build_object(
           'name', t.name, 'isView', t.relkind = 'v', 'columns', (${COLUMNS}), 'primaryKey', (${PRIMARY_KEY}),
           'uniqueKeys', (${UNIQUE_KEYS}), 'foreignKeys', (${FOREIGN_KEYS}))
         from t`,
      );
      return description === undefined ? undefined : storedTable(JSON.parse(description));
    },
  };
}
