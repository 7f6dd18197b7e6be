import { call } from '../../expression/call.ts';
import { AssayError } from '../../expression/errors.ts';
import { literal } from '../../expression/literals.ts';
import { type Expression, type Field, fieldsOf } from '../../expression/tree.ts';
import type { Column } from '../../sources/dataset.ts';
import type { CheckContext, Measure } from '../kinds/definition.ts';
import type { Check } from '../suite/suite.ts';

/** A check, bound to its dataset. Its verdict on a row is `holds` inside `scope`; a row outside is in no count. */
export interface Plan {
  readonly check: Check;
  readonly measure: Measure;
  /** Never unknown. Absent when every row is in scope. */
  readonly scope?: Expression;
  /** Absent when every row passes. */
  readonly holds?: Expression;
  readonly groups: readonly { column: Column; field: Field }[];
  /** The fields that were converted from text for it. */
  readonly converted: readonly Field[];
  /** The names of the columns that it is about. */
  readonly columns: readonly string[];
}

const convertedIn = (expressions: readonly Expression[]): Field[] =>
  fieldsOf(expressions).filter((field) => field.unconvertible);
const anyUnconvertible = (fields: readonly Field[]): Expression =>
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

export async function planCheck(
  check: Check,
  suiteWhere: Expression | undefined,
  context: CheckContext,
): Promise<Plan> {
  const { table } = context;
  const conditions = [suiteWhere, check.where === undefined ? undefined : context.condition(check.where)].filter(
    (condition) => condition !== undefined,
  );
  const groups = check.by.map((name) => {
    const column = table.column(name);
    if (table.isMasked(column)) throw new AssayError(`"${column.name}" is masked, so it cannot name groups`);
    return { column, field: column.type.kind === 'float' ? table.field(column) : table.stored(column) };
  });
  const measure = await check.kind.measure(check.options, context);

  const own = [measure.holds ?? [], measure.needs ?? []].flat();
  const converted = convertedIn([...own, ...conditions]);
  const holds =
    converted.length > 0
      ? call('if', anyUnconvertible(converted), literal(false), measure.holds ?? literal(true))
      : measure.holds;
  const columns = new Set([...fieldsOf([...own, ...(measure.inputs ?? [])])].map(({ name }) => name));
  return { check, measure, scope: scopeOf(conditions), holds, groups, converted, columns: [...columns] };
}
