import { call } from '../../../expression/call.ts';
import { literal } from '../../../expression/literals.ts';
import { type Expression, type Field, fieldsOf } from '../../../expression/tree.ts';

export const convertedIn = (expressions: readonly Expression[]): Field[] =>
  fieldsOf(expressions).filter((field) => field.unconvertible);

export const anyUnconvertible = (fields: readonly Field[]): Expression =>
  call('or', ...fields.flatMap((field) => field.unconvertible ?? []));

/** A row that `where` cannot place, because a value does not convert, is in scope: it is a breach, not a silent gap. */
export function scopeOf(conditions: readonly Expression[]): Expression | undefined {
  if (conditions.length === 0) return undefined;
  const converted = convertedIn(conditions);
  return call(
    'coalesce',
    call('and', ...conditions),
    converted.length > 0 ? anyUnconvertible(converted) : literal(false),
  );
}
