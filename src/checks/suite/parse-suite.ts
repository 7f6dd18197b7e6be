import path from 'node:path';
import { AssayError } from '../../expression/errors.ts';
import type { DatasetLocation, Query } from '../../sources/dataset.ts';
import type { QueryDialect } from '../../sources/dialect.ts';
import { DUCKDB } from '../../sources/duckdb/dialect.ts';
import { isDataFileName } from '../../sources/files/locate.ts';
import { isWarehouseUrl } from '../../sources/warehouse/schemes.ts';
import type { DatasetReference } from './options.ts';
import { fillName, fillQuery, type Parameter, type ParameterValue, resolveParameter } from './parameters.ts';
import { parseCheck } from './parse-check.ts';
import { Problems } from './problems.ts';
import { DEFAULT_SAMPLE, suiteSchema } from './schemas.ts';
import { resolveSource } from './sources.ts';
import type { Check, Suite } from './suite.ts';
import type { Definition } from './yaml.ts';

/** Throws a `DefinitionError` that lists every fault found. */
export function parseSuite(
  { value, folder, defaultName, placeOf }: Definition,
  given: Readonly<Record<string, ParameterValue>>,
): Suite {
  const problems = new Problems(placeOf);
  const written = problems.validate(suiteSchema, value, [], 'the suite');
  problems.throwIfAny();
  const {
    dataset,
    source,
    read,
    columns,
    owner,
    where,
    key = [],
    mask = [],
    tags = [],
    ...suite
  } = written as NonNullable<typeof written>;

  const parameters = new Map<string, Parameter>();
  for (const [name, declared] of Object.entries(suite.params ?? {})) {
    const parameter = problems.attempt(['params', name], () =>
      resolveParameter(name, declared, Object.hasOwn(given, name) ? given[name] : undefined),
    );
    if (parameter) parameters.set(name, parameter);
  }
  problems.throwIfAny();
  const literals = new Map([...parameters].map(([name, { literal }]) => [name, literal]));

  const own = source === undefined ? undefined : problems.attempt(['source'], () => resolveSource(source, folder));
  const queryOf = (query: string, url = ''): Query => {
    const sqlFor = (dialect: QueryDialect): string => fillQuery(query, literals, dialect);
    // A server's dialect is known only once it answers.
    return isWarehouseUrl(url) ? { query, sqlFor } : { query: sqlFor(DUCKDB) };
  };
  const locate = (reference: DatasetReference): DatasetLocation => {
    const target = reference.dataset;
    if (typeof target === 'string' && isWarehouseUrl(target))
      throw new AssayError('a server’s URL goes under "source", and the name of a table under "dataset"');
    const isFile = typeof target === 'string' && isDataFileName(target);
    const isOwn = target === dataset && reference.source === undefined;
    const inherited = isFile ? undefined : own;
    const place = reference.source === undefined ? inherited : resolveSource(reference.source, folder);
    return {
      ...(isOwn && { read, columns }),
      ...reference,
      folder,
      dataset: typeof target === 'string' ? fillName(target, parameters) : queryOf(target.query, place?.url),
      source: place?.url,
      mask: place?.mask,
    };
  };
  const location = problems.attempt(['dataset'], () => ({
    ...locate({ dataset, read, columns }),
    source: own?.url,
    mask: own?.mask,
  }));

  const checks = new Map<string, Check>();
  for (const [index, item] of suite.checks.entries()) {
    for (const check of parseCheck(item, ['checks', index], { problems, parameters, owner, tags, placeOf })) {
      const twin = checks.get(check.name);
      if (twin)
        problems.add(
          ['checks', index],
          `two checks are named "${check.name}"${twin.origin ? ` (the other is at ${twin.origin})` : ''}. Give each a name of its own, with "name"`,
        );
      checks.set(check.name, check);
    }
  }
  problems.throwIfAny();

  return {
    name: suite.name ?? defaultName ?? (typeof dataset === 'string' ? path.parse(dataset).name : 'suite'),
    location: location as DatasetLocation,
    owner,
    key,
    where,
    mask,
    since: suite.since,
    locate,
    sample: suite.sample ?? DEFAULT_SAMPLE,
    named: suite.with ?? {},
    parameters: literals,
    checks: [...checks.values()],
    countsRows: [...checks.values()].some((check) => check.kind.name === 'row_count' && check.where === undefined),
  };
}
