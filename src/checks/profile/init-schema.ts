import { AssayError } from '../../expression/errors.ts';
import { foldName } from '../../expression/names.ts';
import type { Engine } from '../../sources/engine.ts';
import { openCatalog } from '../../sources/open.ts';
import type { TableCatalog } from '../../sources/warehouse/warehouse.ts';
import { type Draft, type DraftOptions, draftDataset } from './init.ts';
import { locate } from './request.ts';
import { sourceSetting } from './source-setting.ts';
import { distinctSuiteNames, schemaIn } from './suite-paths.ts';

export interface SchemaOptions extends Omit<DraftOptions, 'name' | 'read'> {
  source: string;
}

/** A table or view that is to have a suite. */
export interface PlannedSuite {
  table: string;
  /** The suite's name, which is safe as a file's and is no other table's. */
  name: string;
  /** Those of the masked columns that it has. */
  mask: string[];
}

/** A table's draft, or else why it has none. */
export type TableDraft = Pick<PlannedSuite, 'table' | 'name'> &
  ({ draft: Draft; error?: undefined } | { draft?: undefined; error: string });

/** The tables that `sales.*` or `*` names. It reads only the catalog. */
export function planSchema(engine: Engine, pattern: string, options: SchemaOptions): Promise<PlannedSuite[]> {
  const { source, mask = [], folder = '.', suiteFolder = folder } = options;
  const url = locate(pattern, options).source as string;
  const schema = schemaIn(pattern) ?? pattern;
  const called = schema ? `schema "${schema}"` : 'the default schema';
  return engine.withSources(async (sources) => {
    const catalog = await openCatalog(sources, url);
    // A source that no suite could name is one fault, not one for each table.
    sourceSetting(source, url, suiteFolder);
    const tables = (await catalog.listTables(schema || undefined))?.map(({ label }) => label);
    if (!tables)
      throw new AssayError(
        schema ? `there is no ${called}` : "the source has no default schema. Name one, as in 'sales.*'",
      );
    if (tables.length === 0) throw new AssayError(`${called} has no table or view that this user may read`);

    const planned: PlannedSuite[] = [];
    for (const [i, name] of distinctSuiteNames(tables).entries()) {
      const table = tables[i] as string;
      planned.push({ table, name, mask: await masksOf(catalog, table, mask) });
    }
    const stray = mask.find((name) => planned.every((suite) => !suite.mask.includes(name)));
    if (stray !== undefined) throw new AssayError(`mask: no table in ${called} has a column "${stray}"`);
    return planned;
  });
}

/** A table whose columns cannot be listed keeps every mask. */
async function masksOf(catalog: TableCatalog, table: string, mask: readonly string[]): Promise<string[]> {
  const found = mask.length > 0 ? await orFault(catalog.findTable(table)) : undefined;
  if (!found || found instanceof AssayError) return [...mask];
  const covers = (name: string, column: string): boolean => `${foldName(name)}.`.startsWith(`${foldName(column)}.`);
  return mask.filter((name) => found.columns.some((column) => covers(name, column.name)));
}

/** Drafts each in turn. A table that cannot be read costs no other its draft. */
export async function* draftTables(
  engine: Engine,
  planned: readonly PlannedSuite[],
  options: SchemaOptions,
): AsyncGenerator<TableDraft> {
  for (const { table, name, mask } of planned) {
    const draft = await orFault(draftDataset(engine, table, { ...options, name, mask }));
    yield draft instanceof AssayError ? { table, name, error: draft.message } : { table, name, draft };
  }
}

function orFault<T>(work: Promise<T>): Promise<T | AssayError> {
  return work.catch((error: unknown) => {
    if (error instanceof AssayError) return error;
    throw error;
  });
}
