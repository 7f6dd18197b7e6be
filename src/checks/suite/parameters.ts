import * as z from 'zod/mini';
import { AssayError, suggest } from '../../expression/errors.ts';
import { literal, parseLiteral } from '../../expression/literals.ts';
import type { Expression, Literal } from '../../expression/tree.ts';
import { type QueryDialect, STANDARD_QUOTED } from '../../sources/dialect.ts';
import { FAMILIES } from '../../sources/table.ts';
import { option } from './options.ts';

/** A suite's `params`. A value is never pasted: it enters an expression or a query as a literal, and a path as one name. */

const TYPES = ['text', 'integer', 'decimal', 'boolean', 'date', 'timestamp'] as const;
type ParameterType = (typeof TYPES)[number];
export type ParameterValue = string | number | boolean;

export function parameterDeclarations() {
  const value = z.union([z.string(), z.number(), z.boolean()]);
  const long = z.strictObject({
    type: z.optional(z.enum(TYPES)),
    default: z.optional(value),
    description: z.optional(z.string()),
  });
  const declaration = option(
    z.union([value, long]),
    `a default value, or a mapping with type (${TYPES.join(', ')}) and default`,
    '',
  );
  return option(
    z.record(z.string(), declaration),
    'a mapping of names to parameters',
    'Values that `--param` can set, used as `$name`.',
  );
}

export interface Parameter {
  readonly literal: Literal;
  readonly text: string;
}

function typeOf(value: ParameterValue | undefined): ParameterType {
  if (typeof value === 'number') return 'decimal';
  if (typeof value === 'boolean') return 'boolean';
  return value !== undefined && parseLiteral(value, 'time') ? 'timestamp' : 'text';
}

export function resolveParameter(
  name: string,
  declared: z.output<ReturnType<typeof parameterDeclarations>>[string],
  given: ParameterValue | undefined,
): Parameter {
  const long = typeof declared === 'object' ? declared : { default: declared, type: undefined };
  const type = long.type ?? typeOf(long.default);
  const value = given ?? long.default;
  if (value === undefined)
    throw new AssayError(`the parameter "${name}" has no default. Give it with --param ${name}=VALUE`);
  const text = String(value);
  const family = FAMILIES[type];
  const typed = family ? parseLiteral(text, family) : literal(text);
  const fits = type === 'integer' ? /^[+-]?\d+$/.test(text) : type !== 'date' || text.length === 'YYYY-MM-DD'.length;
  if (!typed || !fits) throw new AssayError(`the parameter "${name}" must be of type ${type}, not "${text}"`);
  return { literal: typed, text };
}

const REFERENCE = '\\$(?:\\{(\\w+)\\}|([A-Za-z_]\\w*))';

function lookUp<T>(name: string, parameters: ReadonlyMap<string, T>): T {
  const found = parameters.get(name);
  if (found === undefined)
    throw new AssayError(`"${name}" is not declared under params.${suggest(name, [...parameters.keys()])}`);
  return found;
}

/** A dataset's name with its parameters filled in. A bare `$word` that is no parameter is part of the name. */
export function fillName(name: string, parameters: ReadonlyMap<string, Parameter>): string {
  return name.replace(new RegExp(REFERENCE, 'g'), (written, braced?: string, bare = '') => {
    if (!braced && !parameters.has(bare)) return written;
    const { text } = lookUp(braced ?? bare, parameters);
    if (/[/\\*?[\]{}()!\0]|^\.|^$/.test(text))
      throw new AssayError(
        `the parameter "${braced ?? bare}" is part of a dataset's name, so it cannot be empty, start with a dot, or hold a slash or a wildcard`,
      );
    return text;
  });
}

/** The name in a value that is nothing but one reference. */
function soleReference(value: unknown): string | undefined {
  const [, braced, bare] = (typeof value === 'string' && new RegExp(`^${REFERENCE}$`).exec(value)) || [];
  return braced ?? bare;
}

/** A threshold that is exactly one parameter takes its value. */
export function fillThreshold(value: unknown, parameters: ReadonlyMap<string, Parameter>): unknown {
  const name = soleReference(value);
  return name === undefined ? value : lookUp(name, parameters).text;
}

/** An item of a list that is exactly one declared parameter takes its value. */
export function fillItem(item: unknown, parameters: ReadonlyMap<string, Parameter>): unknown {
  const name = soleReference(item);
  const { literal: typed, text } = (name !== undefined && parameters.get(name)) || {};
  if (text === undefined) return item;
  return typed?.type.kind === 'decimal' && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/** A parameter inside quotes would be plain text, match nothing, and let the check pass. */
export function refuseQuotedParameters(
  text: string,
  parameters: ReadonlyMap<string, unknown>,
  quotedPattern = STANDARD_QUOTED,
): void {
  for (const [quoted] of text.matchAll(new RegExp(quotedPattern, 'gs'))) {
    const references = quoted.startsWith("'") ? [...quoted.matchAll(new RegExp(REFERENCE, 'g'))] : [];
    const name = references.map(([, braced, bare = '']) => braced ?? bare).find((found) => parameters.has(found));
    if (name !== undefined)
      throw new AssayError(`write the parameter as $${name}, outside the quotes of ${quoted}. It is quoted for you`);
  }
}

/** Inside quoted text, quoted names and comments, a dollar sign is only itself. */
export function fillQuery(query: string, parameters: ReadonlyMap<string, Expression>, dialect: QueryDialect): string {
  refuseQuotedParameters(query, parameters, dialect.quoted);
  return query.replace(new RegExp(`${dialect.quoted}|(?<!\\w)${REFERENCE}`, 'gs'), (written) => {
    const name = soleReference(written);
    return name === undefined ? written : `(${dialect.sql(lookUp(name, parameters))})`;
  });
}
