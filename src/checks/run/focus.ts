import { call } from '../../expression/call.ts';
import { AssayError } from '../../expression/errors.ts';
import { literal } from '../../expression/literals.ts';
import type { Expression } from '../../expression/tree.ts';
import type { Database } from '../../sources/database.ts';
import type { Column, Dataset } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import { signatureOf, signatureSql } from '../../sources/signature.ts';
import type { Table } from '../../sources/table.ts';
import { type Key, keyAmong } from './keys.ts';
import { watermarkOf } from './watermark.ts';

/** The rows that a run is about, if not all. The others only serve for comparison. */
export interface Focus {
  /** SQL for the one value of a row that `has` needs. */
  readonly key: string;
  /** SQL for whether a row with this key is in focus. It may be a join. */
  has(key: string): string;
  /** Narrows a query's own breaches to those in focus. Where absent, the query is given only the rows in focus. */
  narrow?(strays: Dataset, database: Database): Dataset;
}

/** SQL for whether a row of the dataset is in focus. */
export const inFocusSql = (focus: Focus | undefined): string => focus?.has(focus.key) ?? 'true';

/** The records with these keys. */
export async function focusOnKeys(
  keys: readonly Key[],
  key: readonly Column[],
  table: Table,
  local: Session,
): Promise<Focus> {
  if (keys.some(({ length }) => length !== key.length))
    throw new AssayError(`each key must have ${key.length} values, one for each key column`);
  const signatures = keys.map((parts) => signatureOf(parts.map((part) => part?.toString() ?? null)));
  const stored = await local.storeText(
    1,
    signatures.map((signature) => [signature]),
  );
  const signatureIn = ({ dialect }: Database, columns: readonly Column[]): string =>
    signatureSql(
      columns.map((column) => dialect.print(column)),
      dialect,
    );
  const isWanted = (database: Database, own: string): string =>
    database === local
      ? `(${own} in (select wanted.c0 from ${stored} as wanted))`
      : database.dialect.among(own, ['', ...signatures].map(database.dialect.quoteText));
  return {
    key: signatureIn(table.database, key),
    has: (own) => isWanted(table.database, own),
    narrow(strays, database) {
      const own = keyAmong(strays.columns, key);
      const condition = own && isWanted(database, signatureIn(database, own));
      return condition ? { ...strays, rows: `(select * from ${strays.rows} as strays where ${condition})` } : strays;
    },
  };
}

/** The rows whose watermark is past this value, and those without one, which nothing shows to be old. */
export function focusSince(since: string, column: Column, table: Table): Focus {
  const field = watermarkOf(column, table);
  // As it is stored, so that a server can use its index.
  const isDirect = table.dataset.isRemote && !field.asTyped && /^(time|decimal)$/.test(field.type.kind);
  const watermark = isDirect ? { ...field, ref: column.ref } : field;
  let isLater: Expression;
  try {
    isLater = call('>', watermark, literal(since));
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    throw new AssayError(
      `--since takes a value of the watermark, such as 1000 or 2026-03-01T09:30:00Z: ${error.message}`,
    );
  }
  const mayBeMissing = !column.isRequired || watermark.ref !== column.ref;
  const hasZeroDates = isDirect && column.read && field.type.kind === 'time';
  const isNew = call(
    'or',
    isLater,
    ...(mayBeMissing ? [call('not', call('exists', watermark))] : []),
    ...(hasZeroDates ? [call('<', watermark, literal('0001-01-01'))] : []),
  );
  return { key: table.dialect.sql(isNew), has: (key) => key };
}
