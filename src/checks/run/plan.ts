import { call } from '../../expression/call.ts';
import { AssayError } from '../../expression/errors.ts';
import { literal } from '../../expression/literals.ts';
import { type Expression, type Field, fieldsOf } from '../../expression/tree.ts';
import type { Column } from '../../sources/dataset.ts';
import type { CheckContext, Measure } from '../kinds/definition.ts';
import { anyUnconvertible, convertedIn, scopeOf } from '../kinds/shared/scope.ts';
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

export async function planCheck(
  check: Check,
  suiteWhere: Expression | undefined,
  context: CheckContext,
): Promise<Plan> {
  const { table } = context;
  const groups = check.by.map((name) => {
    const column = table.column(name);
    if (table.isMasked(column)) throw new AssayError(`"${column.name}" is masked, so it cannot name groups`);
    const field = table.identity(column);
    return {
      field,
      column: field.asTyped
        ? { ...column, type: field.type, typeName: field.type.kind === 'time' ? 'timestamp' : column.typeName }
        : column,
    };
  });
  const where = check.where === undefined ? undefined : context.condition(check.where);
  const measure = await check.kind.measure(check.options, context);
  const conditions = measure.isAboutColumns ? [] : [suiteWhere ?? [], where ?? []].flat();

  const own = [measure.holds ?? [], measure.inputs ?? []].flat();
  const converted = convertedIn(
    [measure.holds ?? [], measure.needs ?? [], conditions, groups.map(({ field }) => field)].flat(),
  );
  const holds =
    converted.length > 0
      ? call('if', anyUnconvertible(converted), literal(false), measure.holds ?? literal(true))
      : measure.holds;
  const columns = new Set(fieldsOf(own).map(({ name }) => name));
  return { check, measure, scope: scopeOf(conditions), holds, groups, converted, columns: [...columns] };
}
