import { call } from '../../expression/call.ts';
import { AssayError } from '../../expression/errors.ts';
import { literal } from '../../expression/literals.ts';
import { type Expression, type Field, fieldsOf } from '../../expression/tree.ts';
import type { Column } from '../../sources/dataset.ts';
import type { CheckContext, Measure, Operand } from '../kinds/definition.ts';
import { anyUnconvertible, convertedIn, scopeOf } from '../kinds/shared/scope.ts';
import type { Check } from '../suite/suite.ts';

/** A check, bound to its dataset. Its verdict on a row is `holds` inside `scope`; a row outside is in no count. */
export interface Plan {
  readonly check: Check;
  readonly measure: Measure;
  /** Never unknown. Absent when every row is in scope. */
  readonly scope?: Expression;
  /** Whether its scope is narrower than the suite's. */
  readonly hasOwnScope: boolean;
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
    return { column, field: table.identity(column) };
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
  const scope = scopeOf(conditions);
  // What a server cannot do is found here, where it costs the other checks no scan.
  if (table.dataset.isRemote) for (const part of [scope ?? [], holds ?? [], own].flat()) table.dialect.sql(part);
  const columns = new Set(fieldsOf(own).flatMap(({ name }) => name || []));
  return { check, measure, scope, hasOwnScope: where !== undefined, holds, groups, converted, columns: [...columns] };
}

/** The columns in which a check's relations have its groups. */
export const groupsOf = ({ groups }: Plan): Operand[] =>
  groups.map(({ field }, i) => ({ ref: `g${i}`, type: field.type }));
