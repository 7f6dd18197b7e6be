import { call } from '../../../expression/call.ts';
import { literal } from '../../../expression/literals.ts';
import type { Expression, Field } from '../../../expression/tree.ts';
import { familyOf } from '../../../expression/types.ts';
import type { ColumnType } from '../../../sources/dataset.ts';
import { FAMILIES } from '../../../sources/table.ts';
import { orSkipped } from './keys.ts';

/** The verdict on whether a value is of a type. Text is converted, and what does not convert is a breach as ever. */
export function hasType(field: Field, type: Exclude<ColumnType, 'text'>): Expression {
  const family = FAMILIES[type];
  const value = (family && field.convertible?.convert(family)) || (family === 'number' && field.asNumber) || field;
  if (familyOf(value.type.kind) !== family) return call('if', call('exists', value), literal(false));
  if (type === 'date') return call('=', value, call('date', value));
  if (type !== 'integer' || (value.type.kind === 'decimal' && value.type.scale === 0))
    return orSkipped(call('exists', value));
  const isWhole = call('=', value, call('floor', value));
  return value.type.kind === 'float'
    ? call('and', isWhole, call('<=', call('abs', value), literal(Number.MAX_VALUE)))
    : isWhole;
}
