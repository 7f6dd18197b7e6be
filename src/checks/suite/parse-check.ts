import { suggest } from '../../expression/errors.ts';
import type { CheckKind } from '../kinds/definition.ts';
import { KINDS } from '../kinds/registry.ts';
import { fillItem, fillThreshold, type Parameter } from './parameters.ts';
import type { Path, Problems } from './problems.ts';
import { type CommonOptions, checkSchema } from './schemas.ts';
import type { Check } from './suite.ts';

/** The options that may be given as `$name`. */
const THRESHOLDS = ['min', 'max', 'allow', 'warn', 'within', 'tolerance', 'factor', 'percentile'];

export interface CheckSetting {
  readonly problems: Problems;
  readonly parameters: ReadonlyMap<string, Parameter>;
  readonly owner?: string;
  readonly tags: readonly string[];
  placeOf(path: Path): string | undefined;
}

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The checks that one item of `checks` stands for. None if it has a fault, which goes to `problems`. */
export function parseCheck(item: unknown, path: Path, setting: CheckSetting): Check[] {
  const { problems } = setting;
  const found = findKind(item, path, problems);
  if (!found) return [];
  const { kind, body } = found;
  const at = [...path, kind.name];

  const isBare = !isMapping(body) && body !== null;
  if (isBare && !kind.shorthand)
    return problems.add(at, `${kind.name} takes a mapping, such as: ${kind.examples.at(-1)}`) ?? [];
  const written: Record<string, unknown> = isBare ? { [kind.shorthand as string]: body } : { ...body };
  for (const key of THRESHOLDS.filter((threshold) => threshold in written)) {
    written[key] = problems.attempt([...at, key], () => fillThreshold(written[key], setting.parameters));
    if (written[key] === undefined && (body as Record<string, unknown>)[key] !== undefined) return [];
  }

  if (Array.isArray(written.values))
    written.values = written.values.map((value) => fillItem(value, setting.parameters));

  const parsed = problems.validate(checkSchema(kind), written, at, kind.name) as
    | (CommonOptions & Record<string, unknown>)
    | undefined;
  if (!parsed) return [];
  const {
    name,
    description,
    owner = setting.owner,
    tags = [],
    where,
    severity = 'major',
    by = [],
    allow,
    warn,
    ...own
  } = parsed;
  const fault = kind.refuse?.(own, { by, where });
  if (fault) return problems.add(at, `${kind.name}: ${fault}`) ?? [];

  const columns = Array.isArray(own.column) ? (own.column as string[]) : [];
  const variants = kind.isPerColumn ? columns.map((column) => ({ ...own, column: [column] })) : [own];
  return variants.map((options, i) => {
    const subject = kind.subject?.(options) ?? (kind.isPerColumn ? columns[i] : columns.join(', '));
    const isWhole = name !== undefined && variants.length === 1;
    return {
      name: isWhole || !subject ? (name ?? kind.name) : `${name ?? kind.name}(${subject})`,
      kind,
      options,
      origin: setting.placeOf(path),
      description,
      owner,
      severity,
      where,
      by,
      allow,
      warn,
      tags: [...new Set([...setting.tags, ...tags])],
    };
  });
}

function findKind(item: unknown, path: Path, problems: Problems): { kind: CheckKind; body: unknown } | undefined {
  const entries = typeof item === 'string' ? [[item, null] as const] : isMapping(item) ? Object.entries(item) : [];
  const [name, body] = entries.find(([key]) => KINDS.has(key)) ?? entries[0] ?? [];
  if (name === undefined)
    return problems.add(path, 'a check is written as "- kind: options", such as "- not_null: email"');
  const kind = KINDS.get(name);
  if (!kind) return problems.add([...path, name], `unknown check "${name}".${suggest(name, [...KINDS.keys()])}`);
  const [stray] = entries.find(([key]) => key !== name) ?? [];
  if (stray === undefined) return { kind, body };
  const advice = KINDS.has(stray)
    ? 'Start each check with its own "-"'
    : `Options go inside the check: "- ${name}: {${kind.shorthand ?? 'column'}: …, ${stray}: …}"`;
  return problems.add([...path, stray], `unknown key "${stray}" beside ${name}. ${advice}`);
}
