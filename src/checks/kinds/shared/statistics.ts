import { literal } from '../../../expression/literals.ts';
import { comparable } from '../../../expression/overloads.ts';
import { decimalSql } from '../../../expression/sql-text.ts';
import type { Expression } from '../../../expression/tree.ts';
import { decimal, MAX_PRECISION, type Type } from '../../../expression/types.ts';

/** A column as a number, converted if it is text. */
export function asNumber(field: Expression): Expression {
  return comparable([field, literal(0)], true)[0] as Expression;
}

/** The places that an interpolated decimal gains, and the further ones that absorb the engine's rounding. */
const INTERPOLATED_PLACES = 4;
const GUARD_PLACES = 2;

/** The percentile with linear interpolation between neighbours. The engine would cut a decimal's to its own scale. */
export function percentileSql(value: string, type: Type, fraction: string): string {
  if (type.kind !== 'decimal') return `quantile_cont(${value}, ${fraction})`;
  const scale = Math.min(
    type.scale + INTERPOLATED_PLACES + GUARD_PLACES,
    Math.max(type.scale, MAX_PRECISION - Math.min(type.digits, 20)),
  );
  const exact = `quantile_cont(cast(${value} as ${decimalSql(decimal(type.digits, scale))}), ${fraction})`;
  return `round(${exact}, ${type.scale + INTERPOLATED_PLACES})`;
}
