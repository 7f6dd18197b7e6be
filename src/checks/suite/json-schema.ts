import * as z from 'zod/mini';
import type { CheckKind } from '../kinds/definition.ts';
import { KINDS } from '../kinds/registry.ts';
import { optionMeta } from './options.ts';
import { checkSchema, commonOptions, rowOptions, suiteSchema } from './schemas.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const SHARED_OPTIONS = { ...commonOptions, ...rowOptions };

/**
 * A suite as it is written, in JSON Schema draft 7, for editors. It knows the keys and their types; what takes parsing,
 * such as a pattern or an expression, is left to the loader.
 */
export function suiteJsonSchema(): JsonSchema {
  const suite = convert(suiteSchema);
  const checks = { ...(suite.properties?.checks as JsonSchema), items: definition('check') };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Assay suite',
    ...suite,
    properties: { ...suite.properties, checks },
    definitions: {
      check: checkItem([...KINDS.values()]),
      ...Object.fromEntries(Object.entries(SHARED_OPTIONS).map(([name, schema]) => [name, convert(schema)])),
    },
  };
}

function checkItem(kinds: readonly CheckKind[]): JsonSchema {
  return {
    anyOf: [
      {
        type: 'object',
        properties: Object.fromEntries(kinds.map((kind) => [kind.name, checkBody(kind)])),
        additionalProperties: false,
        minProperties: 1,
        maxProperties: 1,
      },
      { type: 'string', enum: kinds.filter(needsNoOptions).map(({ name }) => name) },
    ],
  };
}

function checkBody(kind: CheckKind): JsonSchema {
  const long = convert(checkSchema(kind));
  const properties = { ...long.properties };
  const own = kind.options();
  for (const name of Object.keys(properties)) if (!(name in own)) properties[name] = definition(name);

  const forms: JsonSchema[] = [{ ...long, properties }];
  if (kind.shorthand) forms.push(shortForm(properties[kind.shorthand] as JsonSchema));
  if (needsNoOptions(kind)) forms.push({ type: 'null' });
  return { description: withoutLinks(kind.description), anyOf: forms };
}

/** A mapping is always the long form, even where the shorthand's option could take one. */
function shortForm(option: JsonSchema): JsonSchema {
  return option.anyOf ? { ...option, anyOf: option.anyOf.filter(({ type }) => type !== 'object') } : option;
}

function needsNoOptions(kind: CheckKind): boolean {
  return z.safeParse(checkSchema(kind), {}).success && !kind.refuse?.({}, { by: [] });
}

function convert(schema: z.ZodMiniType): JsonSchema {
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, {
    target: 'draft-07',
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      const meta = optionMeta.get(zodSchema);
      if (meta) jsonSchema.description = withoutLinks(`${meta.description} Must be ${meta.expects}.`).trim();
    },
  });
  return converted;
}

const definition = (name: string): JsonSchema => ({ $ref: `#/definitions/${name}` });

/** The reference's links are relative, so they lead nowhere from an editor. */
const withoutLinks = (markdown: string): string =>
  markdown.replace(/ See \[[^\]]+\]\([^)]+\)\./g, '').replace(/\[([^\]]+)\]\([^)]+\)/g, '$1');
