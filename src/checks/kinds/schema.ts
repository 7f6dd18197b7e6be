import * as z from 'zod/mini';
import { call } from '../../expression/call.ts';
import { literal } from '../../expression/literals.ts';
import type { Expression } from '../../expression/tree.ts';
import { COLUMN_TYPES, type Column, type ColumnType } from '../../sources/dataset.ts';
import { columns, flag, option, optional } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { hasType } from './shared/value-types.ts';

type Wanted = (string | number)[] | Record<string, ColumnType | null>;

const entriesOf = (wanted: Wanted = []): [string, ColumnType | null][] =>
  Array.isArray(wanted) ? wanted.map((name) => [String(name), null]) : Object.entries(wanted);

/** A stored type fits when every value that it can hold is of the wanted type. */
function fits({ typeName, type }: Column, wanted: ColumnType): boolean {
  if (wanted === 'text') return type.kind === 'text';
  if (wanted === 'integer') return type.kind === 'decimal' && type.scale === 0;
  return typeName === wanted || (wanted === 'decimal' && type.kind === 'decimal');
}

export const schema = defineKind({
  name: 'schema',
  breach: 'dataset',
  description:
    'The dataset has these columns, with these types. A text file has no types of its own, so there every value must be of the type, and the rows whose values are not are shown. The value is the list of columns.',
  examples: [
    'schema: [order_id, customer_id, amount]',
    'schema: {columns: {order_id: integer, amount: decimal}, forbid: password}',
  ],
  options: () => ({
    columns: optional(
      option(
        z.union([z.array(z.union([z.string(), z.number()])), z.record(z.string(), z.nullable(z.enum(COLUMN_TYPES)))]),
        `a list of columns, or a mapping of columns to ${COLUMN_TYPES.join(', ')}`,
        'The columns that must be there.',
      ),
    ),
    forbid: optional(columns('Columns that must not be there.')),
    exact: optional(flag('Whether any other column fails the check. Default: false.')),
    ordered: optional(flag('Whether the columns must be in this order. Default: false.')),
  }),
  shorthand: 'columns',
  refuse(options, { by, where }) {
    if (by.length > 0 || where !== undefined) return 'schema is about columns, so it takes neither where nor by';
    return entriesOf(options.columns).length === 0 && !options.forbid && 'give columns, forbid or both';
  },
  expected: ({ columns: wanted, exact }) =>
    wanted
      ? `the columns ${exact ? 'are exactly' : 'include'} the ${entriesOf(wanted).length} listed`
      : 'the forbidden columns are absent',
  measure(options, { table }) {
    const actual = table.wholeRow();
    const wanted = entriesOf(options.columns).map(([name, type]) => ({ name, type, column: table.findColumn(name) }));
    const present = wanted.flatMap(({ column }) => column ?? []);
    const problems: string[] = [];
    const typeTests: Expression[] = [];
    for (const { name, type, column } of wanted) {
      if (!column) problems.push(`${name} is missing`);
      else if (type === null) continue;
      else if (table.dataset.isText && column.typeName === 'text') {
        if (type !== 'text') typeTests.push(call('coalesce', hasType(table.field(column), type), literal(true)));
      } else if (!fits(column, type)) problems.push(`${column.name} is ${column.typeName}, not ${type}`);
    }
    const forbidden = new Set(options.forbid?.map((name) => table.findColumn(name)));
    for (const column of actual)
      if (forbidden.has(column) || (options.exact && !present.includes(column)))
        problems.push(`${column.name} is not expected`);
    const inOrder = actual.filter((column) => present.includes(column));
    if (options.ordered && present.some((column, i) => !column.isHidden && inOrder[i] !== column))
      problems.push(`the order is ${inOrder.map(({ name }) => name).join(', ')}`);

    const verdict = {
      passed: problems.length === 0,
      value: actual.map(({ name }) => name),
      message: problems.join('; ') || `${actual.length} columns`,
    };
    return {
      isAboutColumns: typeTests.length > 0,
      holds: typeTests.length > 0 ? call('and', ...typeTests) : undefined,
      judge: () => verdict,
    };
  },
});
