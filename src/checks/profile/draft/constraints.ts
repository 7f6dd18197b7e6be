import { quoteName } from '../../../expression/sql-text.ts';
import { isDataFileName } from '../../../sources/files/locate.ts';
import type { StoredTable } from '../../../sources/warehouse/warehouse.ts';
import type { ColumnFacts } from '../facts.ts';
import { oneOrList, type Proposal } from './proposal.ts';

/** What a database declares of a table, as checks. They still matter: loads switch constraints off, and migrations drop them. */

export type Constraints = Pick<StoredTable, 'columns' | 'primaryKey' | 'uniqueKeys' | 'foreignKeys'>;

export const NO_CONSTRAINTS: Constraints = { columns: [], uniqueKeys: [], foreignKeys: [] };

type Names = readonly string[];

const setOf = (names: Names): string => JSON.stringify(names.toSorted());

export function isRequired(name: string, { columns }: Constraints): boolean {
  return columns.some((column) => column.name === name && column.isRequired);
}

/** Undefined if the user may not read one of them. */
function among(columns: readonly ColumnFacts[], names: Names): ColumnFacts[] | undefined {
  const found = names.flatMap((name) => columns.find((column) => column.name === name) ?? []);
  return found.length === names.length ? found : undefined;
}

/** The primary key, or else a unique key that is never missing. */
export function declaredKey(columns: readonly ColumnFacts[], declared: Constraints): ColumnFacts[] | undefined {
  const whole = declared.uniqueKeys.filter((key) => key.every((name) => isRequired(name, declared)));
  return [declared.primaryKey, ...whole].map((key) => key && among(columns, key)).find(Boolean);
}

export function draftUniqueKeys(
  columns: readonly ColumnFacts[],
  key: readonly ColumnFacts[],
  declared: Constraints,
): Proposal[] {
  const keys = new Map(declared.uniqueKeys.map((names) => [setOf(names), names]));
  keys.delete(setOf(key.map(({ name }) => name)));
  return [...keys.values()]
    .filter((names) => among(columns, names))
    .map((names) => {
      // To a database, keys that are partly missing all differ.
      const optional = names.length > 1 ? names.filter((name) => !isRequired(name, declared)) : [];
      const where = optional.map((name) => `${quoteName(name)} is not null`).join(' and ');
      return { kind: 'unique', options: where ? { column: names, where } : oneOrList(names) };
    });
}

export function draftReferences(columns: readonly ColumnFacts[], { foreignKeys }: Constraints): Proposal[] {
  const keys = [...new Map(foreignKeys.map((key) => [JSON.stringify(key), key])).values()];
  return keys
    .filter((foreign) => among(columns, foreign.columns))
    .map(({ columns: own, to, key }) => {
      const isShared = keys.filter((other) => String(other.columns) === String(own)).length > 1;
      const name = isShared ? `references(${own.join(', ')}) to ${to.label}(${key.join(', ')})` : undefined;
      // A table such as sales.json would be taken for a file.
      const table = isDataFileName(to.label) ? to.label.replace(/[^.]+$/, quoteName) : to.label;
      return { kind: 'references', options: { name, column: oneOrList(own), to: table, key: oneOrList(key) } };
    });
}
