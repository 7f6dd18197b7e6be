import { literal } from '../../../expression/literals.ts';
import { comparable } from '../../../expression/overloads.ts';
import type { Expression } from '../../../expression/tree.ts';
import { decimal, FLOAT, MAX_PRECISION, type Type } from '../../../expression/types.ts';
import type { QueryDialect } from '../../../sources/dialect.ts';
import type { Operand } from '../definition.ts';
import { groupBy, refsOf } from './keys.ts';

/** A column as a number, converted if it is text. */
export function asNumber(field: Expression): Expression {
  return comparable([field, literal(0)], true)[0] as Expression;
}

/** The places that an interpolated decimal gains, and the further ones that absorb the engine's rounding. */
const INTERPOLATED_PLACES = 4;
const GUARD_PLACES = 2;

/** A measurement, in a form that keeps all its digits when it is cast to text. */
export const exactText = (value: string, type: Type, dialect: QueryDialect): string =>
  type.kind === 'float' ? dialect.bindOnce(value, (float) => dialect.floatText(float)) : value;

export const isFiniteSql = ({ ref, type }: Operand, dialect: QueryDialect): string =>
  type.kind === 'float' ? dialect.isFinite(ref) : 'true';

/** An aggregate: the standard deviation of a sample, as a float. There is none if a value is infinite. */
export function stddevSql(number: Operand, dialect: QueryDialect): string {
  if (number.type.kind !== 'float') return `stddev_samp(${dialect.cast(number.ref, FLOAT)})`;
  const finite = `case when ${isFiniteSql(number, dialect)} then ${number.ref} end`;
  return `(case when count(${finite}) = count(${number.ref}) then stddev_samp(${finite}) end)`;
}

export interface Percentiles {
  /** A FROM clause that has the groups. */
  readonly from: string;
  /** An aggregate over it: the percentile, interpolated linearly between neighbours. */
  at(fraction: string): string;
}

/** `rows` is a FROM clause, with any WHERE, in which the number is never missing. */
export function percentiles(
  rows: string,
  number: Operand,
  groups: readonly Operand[],
  dialect: QueryDialect,
): Percentiles {
  const { ref, type } = number;
  const rounded = (exact: string): string =>
    type.kind === 'decimal' && !type.isUnbounded ? `round(${exact}, ${type.scale + INTERPOLATED_PLACES})` : exact;
  // Engines would cut an interpolated decimal to its own scale.
  const roomy = (value: string): string => {
    if (type.kind !== 'decimal') return value;
    const most = Math.max(type.scale, MAX_PRECISION - Math.min(type.digits, 20));
    return dialect.widen(value, decimal(type.digits, Math.min(type.scale + INTERPOLATED_PLACES + GUARD_PLACES, most)));
  };
  const native = dialect.percentile?.bind(dialect);
  if (native) return { from: rows, at: (fraction) => rounded(native(roomy(ref), fraction)) };

  // Each distinct value is ranked once, by how many values are no greater.
  const listed = refsOf([...groups, number]).join(', ');
  const partition = groups.length > 0 ? `partition by ${refsOf(groups).join(', ')}` : '';
  return {
    from: `(select ${listed}, sum(n) over (${partition} order by ${ref} rows unbounded preceding) as upto, sum(n) over (${partition}) as total
      from (${dialect.selectManyGroups} ${listed}, count(*) as n from ${rows} ${groupBy([...groups, number])}) as tallied) as ranked`,
    at(fraction) {
      const rank = `((total - 1) * ${fraction})`;
      const [below, above] = [`upto > ${rank}`, `upto >= ${rank} + 1`].map(
        (test) => `min(case when ${test} then ${ref} end)`,
      );
      const share = `max(${rank} - floor(${rank}))`;
      const between =
        type.kind === 'decimal'
          ? `${below} + (${dialect.widen(above as string, decimal(type.digits + 1, type.scale))} - ${below}) * ${share}`
          : `${below} * (1 - ${share}) + ${above} * ${share}`;
      return rounded(`(case when ${below} = ${above} then ${below} else ${between} end)`);
    },
  };
}
