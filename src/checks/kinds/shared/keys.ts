import { call } from '../../../expression/call.ts';
import { literal } from '../../../expression/literals.ts';
import { printed } from '../../../expression/overloads.ts';
import { computed, type Expression } from '../../../expression/tree.ts';
import { familyOf } from '../../../expression/types.ts';
import type { QueryDialect } from '../../../sources/dialect.ts';
import { signatureSql } from '../../../sources/signature.ts';
import type { Table } from '../../../sources/table.ts';
import { packed } from '../../../sources/transfer.ts';
import type { Operand } from '../definition.ts';

/** True where the condition is, and otherwise unknown: the verdict of a row that is either tested further or skipped. */
export const orSkipped = (condition: Expression): Expression => call('if', condition, literal(true));

export const allPresent = (values: readonly Expression[]): Expression =>
  call('and', ...values.map((value) => call('exists', value)));
export const anyPresent = (values: readonly Expression[]): Expression =>
  call('or', ...values.map((value) => call('exists', value)));

export const refsOf = (columns: readonly Operand[]): string[] => columns.map(({ ref }) => ref);

/** Empty where there is nothing to group by. */
export const groupBy = (columns: readonly Operand[]): string =>
  columns.length > 0 ? `group by ${refsOf(columns).join(', ')}` : '';

/** A join condition on columns that both sides have, and that are never missing. */
export function equalColumns(left: string, right: string, columns: readonly Operand[]): string {
  return columns.map(({ ref }) => `${left}.${ref} = ${right}.${ref}`).join(' and ');
}

/** A join condition on columns that both sides have, in which missing equals missing. */
export function sameColumns(left: string, right: string, columns: readonly Operand[], dialect: QueryDialect): string {
  return (
    columns.map(({ ref, type }) => dialect.same(`${left}.${ref}`, `${right}.${ref}`, type)).join(' and ') || 'true'
  );
}

/** Whether these values are just the columns of a unique key of the table, so that its index can find them. */
export function isIndexed({ dataset }: Table, values: readonly Expression[]): boolean {
  const isAmongValues = (name: string): boolean =>
    dataset.columns.some(
      (column) => column.name === name && values.some((value) => value.kind === 'field' && value.ref === column.ref),
    );
  return dataset.uniqueKeys?.some((key) => key.every(isAmongValues)) ?? false;
}

/** SQL for one text that two rows share exactly when they agree in all these values. */
export function combinedSql(values: readonly Operand[], dialect: QueryDialect): string {
  // Equal numbers may be stored differently, as 1.0 and 1.00 or 0 and -0 are.
  const textOf = ({ ref, type }: Operand): string =>
    familyOf(type.kind) === 'number' ? dialect.sql(printed(computed(type, ref))) : packed(ref, type, dialect);
  return signatureSql(values.map(textOf), dialect);
}
