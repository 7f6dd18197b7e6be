import * as z from 'zod/mini';
import type { CheckKind } from '../kinds/definition.ts';
import type { RegisteredKind } from '../kinds/registry.ts';
import {
  allowance,
  choice,
  columnDeclarations,
  columns,
  datasetName,
  expression,
  namedDatasets,
  names,
  option,
  optional,
  readOptions,
  text,
  wholeNumber,
} from './options.ts';
import { parameterDeclarations } from './parameters.ts';

export const DEFAULT_SAMPLE = 20;
const MAX_SAMPLE = 10_000;
const MAX_CHECKS = 10_000;

export const suiteSchema = z.strictObject({
  kind: optional(choice(['suite'], 'The kind of definition. Default: `suite`.')),
  name: optional(text("Default: the file's name.")),
  description: optional(text('For people who read the suite.')),
  source: optional(
    text(
      'A source named in the nearest `assay.yml`, or a [URL](sources.md) such as `postgres://host/shop`. Leave it out for files.',
    ),
  ),
  dataset: option(
    datasetName(),
    'a file, a glob, a table, or {query: …}',
    'What to check. Paths are relative to the suite.',
  ),
  key: optional(columns('What names a record in samples and exports.')),
  owner: optional(text('Who answers for the data.')),
  tags: optional(names('Given to every check.')),
  where: optional(expression('Which rows the whole suite is about.')),
  since: optional(
    text('A column that grows as rows arrive or change. `--since` checks only the rows past a value of it.'),
  ),
  sample: optional(wholeNumber(`How many bad rows each result shows. Default: ${DEFAULT_SAMPLE}.`, MAX_SAMPLE)),
  mask: optional(columns('Columns whose values appear in no report or export.')),
  params: optional(parameterDeclarations()),
  with: optional(namedDatasets('More tables for `sql` and `health_sql` checks.')),
  read: optional(readOptions()),
  columns: optional(columnDeclarations()),
  checks: option(
    z.array(z.unknown()).check(z.minLength(1), z.maxLength(MAX_CHECKS)),
    `a list of 1 to ${MAX_CHECKS} checks`,
    'The checks.',
  ),
});

export const commonOptions = {
  name: optional(text("Unique in the suite, and the check's identity over time. Default: its kind and columns.")),
  description: optional(text('Shown with the result.')),
  owner: optional(text("Default: the suite's.")),
  tags: optional(names('`--tag` runs only the checks that have one.')),
  where: optional(expression('Which rows to check. The others are neither tested nor skipped.')),
  severity: optional(choice(['minor', 'major', 'critical'], 'Orders the report. Default: `major`.')),
  by: optional(columns('Judges each group apart. There is still one result, which lists the worst groups.')),
};

export const rowOptions = {
  allow: optional(
    allowance('Breaches tolerated before failing. A percentage is of the tested rows. Default: 0.', { whole: true }),
  ),
  warn: optional(
    allowance('Breaches tolerated before warning. Without `allow`, the check never fails.', { whole: true }),
  ),
};

export type CommonOptions = z.output<z.ZodMiniObject<typeof commonOptions & typeof rowOptions, z.core.$strict>>;

const built = new Map<CheckKind, z.ZodMiniObject>();

/** The long form of a check. */
export function checkSchema(kind: CheckKind): z.ZodMiniObject {
  const schema =
    built.get(kind) ??
    z.strictObject({ ...kind.options(), ...commonOptions, ...(kind.breach === 'row' && rowOptions) });
  built.set(kind, schema);
  return schema;
}

type LongForm<Shape extends z.core.$ZodShape> = z.input<
  z.ZodMiniObject<Shape & typeof commonOptions & typeof rowOptions, z.core.$strict>
>;
type Written<Kind> =
  Kind extends CheckKind<infer Name, infer Shape> ? { [Key in Name]: LongForm<Shape> | string | string[] } : never;

/** One item of a suite's `checks`. */
export type CheckDefinition = Written<RegisteredKind> | 'no_duplicate_rows';

/** A suite as it is written in YAML. */
export type SuiteDefinition = Omit<z.input<typeof suiteSchema>, 'checks'> & { checks: CheckDefinition[] };
