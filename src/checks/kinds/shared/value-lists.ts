import * as z from 'zod/mini';
import { call } from '../../../expression/call.ts';
import { literal, parseLiteral } from '../../../expression/literals.ts';
import type { Expression, Field } from '../../../expression/tree.ts';
import { columns, option } from '../../suite/options.ts';

type Listed = readonly (string | number | boolean | null)[];

const MAX_VALUES = 100_000;
const VALUES_SHOWN = 8;

export function valueListOptions(description: string) {
  const values = z.array(z.nullable(z.union([z.string(), z.number(), z.boolean()]))).check(z.maxLength(MAX_VALUES));
  return { column: columns(), values: option(values, `a list of up to ${MAX_VALUES} values`, description) };
}

export function valueListFault({ values }: { values: Listed }): string | undefined {
  return values.some((value) => value !== null) ? undefined : 'values must hold something other than null';
}

/** Text is converted only if the whole list is of numbers, or of true and false. */
export function isListed(field: Field, values: Listed): Expression {
  const present = values.filter((value) => value !== null);
  // A number that a double cannot hold arrives as text.
  const numbers = present.map((value) =>
    typeof value === 'number' || /^-?[1-9][\d.]{15,}$/.test(String(value))
      ? parseLiteral(String(value), 'number')
      : undefined,
  );
  const areNumbers = !numbers.includes(undefined) && present.some((value) => typeof value === 'number');
  const areTruths = present.every((value) => typeof value === 'boolean');
  const [first, ...rest] = areNumbers
    ? (numbers as Expression[])
    : present.map((value) => literal(areTruths ? value : String(value)));
  return call('in', field, first as Expression, ...rest);
}

export function describeValues(values: Listed): string {
  const present = values.filter((value) => value !== null).map((value) => (value === '' ? '""' : value));
  const more = present.length - VALUES_SHOWN;
  return present.slice(0, VALUES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
