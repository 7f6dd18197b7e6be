import Big from 'big.js';
import * as z from 'zod/mini';
import { parseDecimal } from '../../expression/decimal.ts';
import { AssayError } from '../../expression/errors.ts';
import { parseLiteral } from '../../expression/literals.ts';
import { parseExpression } from '../../expression/parse.ts';
import { parseDuration } from '../../expression/time.ts';
import type { Literal } from '../../expression/tree.ts';
import { COLUMN_TYPES, type ColumnDeclaration, type DatasetLocation } from '../../sources/dataset.ts';
import { timeFormatFault } from '../../sources/text/times.ts';

/** The building blocks of suites' and checks' options. */

export interface OptionMeta {
  /** Completes "must be …", in errors and in the reference. */
  expects: string;
  description: string;
}

export const optionMeta = z.registry<OptionMeta>();

export function option<Schema extends z.ZodMiniType>(schema: Schema, expects: string, description: string): Schema {
  optionMeta.add(schema, { expects, description });
  return schema;
}

export function optional<Schema extends z.ZodMiniType>(schema: Schema): z.ZodMiniOptional<Schema> {
  const wrapped = z.optional(schema);
  const meta = optionMeta.get(schema as z.ZodMiniType);
  return meta ? option(wrapped, meta.expects, meta.description) : wrapped;
}

/** A schema whose value is parsed further. `parse` refuses it by returning undefined, or by throwing the reason. */
function parsed<From extends z.ZodMiniType, To>(from: From, parse: (value: z.output<From>) => To | undefined) {
  return z.pipe(
    from,
    z.transform((value: z.output<From>, context): To => {
      let reason = '';
      try {
        const result = parse(value);
        if (result !== undefined) return result;
      } catch (error) {
        if (!(error instanceof AssayError)) throw error;
        reason = error.message;
      }
      context.issues.push({ code: 'custom', input: value, params: { reason } });
      return z.NEVER;
    }),
  );
}

const scalar = () => z.union([z.string(), z.number()]);

/** YAML reads a name such as 2024 as a number. */
const word = () => parsed(scalar(), (value) => String(value) || undefined);
const words = () =>
  parsed(z.union([scalar(), z.array(scalar())]), (value) => {
    const list = [value].flat().map(String);
    return list.length > 0 && !list.includes('') ? (list as [string, ...string[]]) : undefined;
  });

export const text = (description: string) => option(word(), 'text', description);
export const names = (description: string) => option(words(), 'a name or a list of names', description);
export const columns = (description = 'A list makes one check for each.') =>
  option(words(), 'a column or a list of columns', description);
export const flag = (description: string) => option(z.boolean(), 'true or false', description);

export function choice<const Values extends readonly [string, ...string[]]>(values: Values, description: string) {
  return option(z.enum(values), `one of ${values.join(', ')}`, description);
}

export function wholeNumber(description: string, most = Number.MAX_SAFE_INTEGER) {
  const inRange = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= most;
  const range = most === Number.MAX_SAFE_INTEGER ? ', 0 or more' : ` from 0 to ${most}`;
  return option(
    parsed(scalar(), (value) => (value !== '' && inRange(Number(value)) ? Number(value) : undefined)),
    `a whole number${range}`,
    description,
  );
}

export function positiveNumber(description: string) {
  const parse = (value: string | number): Big | undefined => {
    const number = parseDecimal(String(value));
    return number?.gte(0) ? number : undefined;
  };
  return option(parsed(scalar(), parse), 'a number, 0 or more', description);
}

export interface Bound {
  readonly literal: Literal;
  readonly text: string;
}

export function bound(description: string, expects = 'a number, or a date or time in ISO 8601') {
  const parse = (value: string | number): Bound | undefined => {
    const written = String(value);
    const literal =
      parseLiteral(written, 'number') ?? parseLiteral(written, 'time') ?? parseLiteral(written, 'duration');
    return literal && { literal, text: written };
  };
  return option(parsed(scalar(), parse), expects, description);
}

export function duration(description: string) {
  const parse = (written: string): { micros: bigint; text: string } | undefined => {
    const micros = parseDuration(written);
    return micros === undefined ? undefined : { micros, text: written };
  };
  return option(parsed(z.string(), parse), 'a duration such as 90s, 30m, 24h or 7d', description);
}

/** A number, or a percentage of something. */
export interface Allowance {
  readonly amount: Big;
  readonly isPercentage: boolean;
}

export function allowance(description: string, { whole }: { whole: boolean }) {
  const parse = (value: string | number): Allowance | undefined => {
    const isPercentage = String(value).endsWith('%');
    const amount = parseDecimal(String(value).replace(/\s*%$/, ''));
    const isValid = amount?.gte(0) && (isPercentage ? amount.lte(100) : !whole || amount.eq(amount.round()));
    return amount && isValid ? { amount, isPercentage } : undefined;
  };
  return option(parsed(scalar(), parse), `a ${whole ? 'count' : 'number'}, or a percentage such as 0.5%`, description);
}

export const NO_ALLOWANCE: Allowance = { amount: new Big(0), isPercentage: false };

export function expression(description: string) {
  return option(
    parsed(z.union([z.string(), z.boolean()]), (value) => parseExpression(String(value)) && String(value)),
    'an expression',
    description,
  );
}

export function checkedText(expects: string, description: string, faultOf: (value: string) => string | undefined) {
  return option(
    parsed(word(), (value) => {
      const fault = faultOf(value);
      if (fault) throw new AssayError(fault);
      return value;
    }),
    expects,
    description,
  );
}

/** Columns here, each with its name in another dataset. */
export function columnPairs(description: string) {
  const parse = (
    value: string | number | (string | number)[] | Record<string, string | number>,
  ): [string, string][] | undefined => {
    const isMapping = typeof value === 'object' && !Array.isArray(value);
    const pairs = isMapping ? Object.entries(value) : [value].flat().map((name) => [name, name]);
    return pairs.length > 0 ? pairs.map(([here, there]) => [String(here), String(there)]) : undefined;
  };
  const schema = parsed(z.union([scalar(), z.array(scalar()), z.record(z.string(), scalar())]), parse);
  return option(schema, 'a column, a list of columns, or a mapping of columns here to columns there', description);
}

export function readOptions() {
  const isEncoding = (label: string): string | undefined => {
    try {
      return void new TextDecoder(label);
    } catch {
      return `"${label}" is not a known encoding. Try utf-8, utf-16, windows-1252 or shift_jis`;
    }
  };
  const delimiter = parsed(z.string(), (value) => {
    const characters = value === '\\t' || value === 'tab' ? '\t' : value;
    return /^[^"\r\n]+$/.test(characters) && Buffer.byteLength(characters) <= 4 ? characters : undefined;
  });
  const shape = {
    delimiter: optional(
      option(
        delimiter,
        'up to four characters, or tab',
        'Between fields. Default: detected among comma, semicolon, tab and bar.',
      ),
    ),
    encoding: optional(
      checkedText('the name of an encoding', 'Default: UTF-8. Takes the names that browsers do.', isEncoding),
    ),
    decimal: optional(
      option(z.enum(['.', ',']), '"." or ","', 'The decimal mark. Default: what most values of the column need.'),
    ),
    nulls: optional(
      option(
        parsed(z.union([scalar(), z.array(z.nullable(scalar()))]), (value) => [value].flat().map(String)),
        'text or a list of texts',
        'Values that mean missing, such as NA. An empty field always does.',
      ),
    ),
    skip: optional(wholeNumber('Rows above the header. Default: a title is detected.', 10_000)),
    header: optional(flag('Whether there is a header. Without one, the columns are column1, column2 and so on.')),
    sheet: optional(
      option(scalar(), 'a name, or a number from 1', 'The sheet of a workbook. Default: the first that holds a table.'),
    ),
    records: optional(text('In JSON, the dotted path of the array that holds the records.')),
  };
  return option(z.strictObject(shape), 'a mapping', 'How to read the file.');
}

export function columnDeclarations() {
  const type = z.enum(COLUMN_TYPES);
  const declaration = parsed(
    z.union([type, z.strictObject({ type: z.optional(type), format: z.optional(z.string()) })]),
    (value): ColumnDeclaration | undefined => {
      const { type: declared, format } = typeof value === 'string' ? { type: value, format: undefined } : value;
      const fault =
        format !== undefined &&
        (declared && declared !== 'date' && declared !== 'timestamp'
          ? 'only a date or a timestamp takes a format'
          : timeFormatFault(format));
      if (fault) throw new AssayError(fault);
      return declared || format ? { type: declared ?? 'timestamp', format } : undefined;
    },
  );
  const expects = `one of ${COLUMN_TYPES.join(', ')}, or a mapping such as {type: date, format: DD/MM/YYYY}`;
  return option(
    z.record(z.string(), option(declaration, expects, '')),
    'a mapping of columns to types',
    'The types of text columns, and the formats of their dates.',
  );
}

export const datasetName = () => z.union([z.string().check(z.minLength(1)), z.strictObject({ query: z.string() })]);

export type DatasetReference = Omit<DatasetLocation, 'folder' | 'mask'>;

export function datasetReference(description: string) {
  const long = z.strictObject({
    dataset: datasetName(),
    source: z.optional(z.string()),
    read: optional(readOptions()),
    columns: optional(columnDeclarations()),
  });
  const schema = parsed(
    z.union([datasetName(), long]),
    (value): DatasetReference => (typeof value === 'object' && 'dataset' in value ? value : { dataset: value }),
  );
  return option(schema, 'a dataset, or a mapping with dataset and any of source, read and columns', description);
}

export function namedDatasets(description: string) {
  return option(z.record(z.string(), datasetReference('')), 'a mapping of names to datasets', description);
}
