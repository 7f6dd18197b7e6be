import type * as z from 'zod/mini';
import { AssayError, suggest, withoutSecrets } from '../../expression/errors.ts';
import { optionMeta } from './options.ts';

export type Path = readonly PropertyKey[];

const MOST_SHOWN = 10;

/** One or more faults in definitions, each on a line that starts with its place. */
export class DefinitionError extends AssayError {
  override name = 'DefinitionError';
  readonly problems: readonly string[];

  constructor(problems: readonly string[]) {
    const more = problems.length > MOST_SHOWN ? [`… and ${problems.length - MOST_SHOWN} more`] : [];
    super([...problems.slice(0, MOST_SHOWN), ...more].join('\n'));
    this.problems = problems;
  }
}

/** Collects a definition's faults, so that one run shows them all. */
export class Problems {
  readonly #found: string[] = [];
  readonly #placeOf: (path: Path) => string | undefined;

  constructor(placeOf: (path: Path) => string | undefined) {
    this.#placeOf = placeOf;
  }

  add(path: Path, message: string): undefined {
    this.#found.push(`${this.#placeOf(path) ?? (path.join('.') || 'suite')}: ${message}`);
  }

  attempt<T>(path: Path, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof AssayError)) throw error;
      return this.add(path, error.message);
    }
  }

  /** `owner` names the thing being validated. */
  validate<Schema extends z.ZodMiniType>(
    schema: Schema,
    value: unknown,
    path: Path,
    owner: string,
  ): z.output<Schema> | undefined {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const faults = result.error.issues.flatMap((issue) => describe(issue, [], schema, value, owner));
    // A key that seems to be missing is usually the misspelt one.
    const isMisspelt = faults.some(({ kind }) => kind === 'unknown');
    for (const fault of faults)
      if (!isMisspelt || fault.kind !== 'missing') this.add([...path, ...fault.path], fault.message);
    return undefined;
  }

  throwIfAny(): void {
    if (this.#found.length > 0) throw new DefinitionError([...new Set(this.#found)]);
  }
}

interface Fault {
  kind: 'unknown' | 'missing' | 'invalid';
  path: Path;
  message: string;
}

function describe(issue: z.core.$ZodIssue, prefix: Path, root: z.ZodMiniType, value: unknown, owner: string): Fault[] {
  const path = [...prefix, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    const known = schemasAt(root, path).flatMap(({ def }) => ('shape' in def ? Object.keys(def.shape as object) : []));
    const where = path.length > 0 ? String(path.at(-1)) : owner;
    return issue.keys.map((key) => ({
      kind: 'unknown',
      path: [...path, key],
      message: `unknown key "${key}" in ${where}.${suggest(key, known)}`,
    }));
  }
  if (issue.code === 'invalid_union') {
    // A mapping was meant as the last form that takes one.
    const meant = issue.errors.findLast((issues) =>
      issues.some((inner) => inner.code === 'unrecognized_keys' || (inner.path.length > 0 && inner.code === 'custom')),
    );
    if (meant) return meant.flatMap((inner) => describe(inner, path, root, value, owner));
  }

  // The fault is put to the nearest option that can say what it expects.
  let optionPath = path;
  const metaAt = (at: Path) =>
    schemasAt(root, at)
      .map((schema) => optionMeta.get(schema))
      .find(Boolean);
  while (optionPath.length > 0 && !metaAt(optionPath)) optionPath = optionPath.slice(0, -1);
  const expects = metaAt(optionPath)?.expects ?? 'a mapping';
  const key = optionPath.length > 0 ? String(optionPath.at(-1)) : owner;
  const given = optionPath.reduce<unknown>(
    (inner, step) => (inner as Record<PropertyKey, unknown> | null)?.[step],
    value,
  );
  if (given === undefined)
    return [{ kind: 'missing', path: optionPath, message: `${owner} needs "${key}": ${expects}` }];

  const reason = issue.code === 'custom' && issue.params?.reason;
  const hint =
    issue.code === 'invalid_value' && typeof given === 'string'
      ? suggest(given, issue.values.map(String)).replace(/^ Choose.*/, '')
      : '';
  const shown = withoutSecrets(JSON.stringify(given)).replace(/^(.{60}).+/s, '$1…');
  return [
    {
      kind: 'invalid',
      path: optionPath,
      message: reason ? `${key}: ${reason}` : `"${key}" must be ${expects}, not ${shown}.${hint}`,
    },
  ];
}

type Definition = z.core.$ZodTypeDef &
  Partial<{
    innerType: z.ZodMiniType;
    in: z.ZodMiniType;
    options: z.ZodMiniType[];
    shape: Record<PropertyKey, z.ZodMiniType>;
    valueType: z.ZodMiniType;
    element: z.ZodMiniType;
  }>;

/** Every schema that could apply at a path, outermost first. */
function schemasAt(schema: z.ZodMiniType, path: Path): z.ZodMiniType[] {
  const def: Definition = schema.def;
  const wrapped = [def.innerType, def.in, ...(def.options ?? [])].flatMap((inner) =>
    inner ? schemasAt(inner, path) : [],
  );
  const [step, ...rest] = path;
  if (step === undefined) return [schema, ...wrapped];
  const member = def.shape
    ? Object.hasOwn(def.shape, step)
      ? def.shape[step]
      : undefined
    : (def.valueType ?? def.element);
  return member ? schemasAt(member, rest) : wrapped;
}
