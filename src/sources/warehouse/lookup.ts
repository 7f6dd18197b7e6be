import { AssayError, suggest } from '../../expression/errors.ts';
import { matchName } from '../../expression/names.ts';
import { QueryError } from '../query-error.ts';
import type { Catalog } from './driver.ts';
import { labelOf, readingsOf } from './table-names.ts';
import type { StoredTable, TableName } from './warehouse.ts';

type Path = readonly string[];

/** One search of a catalog, for a path of `depth` parts. */
class Search {
  readonly #catalog: Catalog;
  readonly #depth: number;
  readonly #children = new Map<string, Promise<string[]>>();
  #searchPath: Promise<string[][]> | undefined;

  constructor(catalog: Catalog, depth: number) {
    this.#catalog = catalog;
    this.#depth = depth;
  }

  /** The whole paths that a reading could mean, in order of precedence. */
  async completions(reading: Path): Promise<Path[]> {
    const missing = this.#depth - reading.length;
    if (missing === 0) return [reading];
    this.#searchPath ??= this.#catalog.searchPath();
    const homes = (await this.#searchPath).filter((home) => home.length >= missing);
    return homes.map((home) => [...home.slice(0, missing), ...reading]);
  }

  /** As much of a path as exists, in its true spelling. */
  async follow(wanted: Path): Promise<Path> {
    const found: string[] = [];
    for (const part of wanted) {
      const match = matchName(part, await this.children(found));
      if (match === undefined) break;
      found.push(match);
    }
    return found;
  }

  children(path: Path): Promise<string[]> {
    const names = this.#children.get(labelOf(path)) ?? this.#catalog.children(path);
    this.#children.set(labelOf(path), names);
    return names;
  }

  /** The one path that the readings mean. An exact spelling wins over one in another case. */
  async resolve(name: string, readings: readonly Path[]): Promise<Path | undefined> {
    const matches: { path: Path; isExact: boolean }[] = [];
    for (const reading of readings) {
      for (const wanted of await this.completions(reading)) {
        const path = await this.follow(wanted);
        if (path.length < this.#depth) continue;
        matches.push({ path, isExact: labelOf(path) === labelOf(wanted) });
        break;
      }
    }
    const exact = matches.filter(({ isExact }) => isExact);
    const best = (exact.length > 0 ? exact : matches).map(({ path }) => path);
    if (best.length > 1) {
      const choices = best.map((path) => path.map((part) => `"${part}"`).join('.')).join(' or ');
      throw new AssayError(`"${name}" could be ${choices}. Write its parts in double quotes`);
    }
    return best[0];
  }
}

export async function findTable(catalog: Catalog, name: string): Promise<StoredTable> {
  const search = new Search(catalog, catalog.levels.length);
  const { plain, all } = readingsOf(name, catalog.levels.length);
  let table: StoredTable | undefined;
  // The usual name is found without listing anything, however large the catalog.
  for (const path of plain ? await search.completions(plain) : []) table ??= await catalog.table(path);
  if (!table) {
    const path = await search.resolve(name, all);
    table = path && (await catalog.table(path));
  }
  if (!table) throw new AssayError(await whyMissing(catalog, search, name, plain));
  if (table.columns.length > 0 && table.columns.every(({ isDenied }) => isDenied)) {
    throw new QueryError(`the user has no privilege to read "${table.label}". It needs SELECT on it`, 'query');
  }
  return table;
}

async function whyMissing(catalog: Catalog, search: Search, name: string, reading?: Path): Promise<string> {
  const { levels, hidesDenied } = catalog;
  const absent = `does not exist${hidesDenied ? ', or the user has no privilege to see it' : ''}.`;
  const paths = reading ? await search.completions(reading) : [];
  const [first] = paths;
  if (!reading || !first) return `table "${name}" ${absent} Name it in full, as ${levels.join('.')}`;

  const { length: level } = await search.follow(first);
  const known: string[][] = [];
  for (const path of paths) {
    const parent = (await search.follow(path)).slice(0, level);
    if (parent.length === level) known.push(await search.children(parent));
  }
  const part = first[level] ?? name;
  const advice = suggest(part, [...new Set(known.flat())].sort());
  if (level >= levels.length - 1) return `table "${name}" ${absent}${advice}`;
  return `table "${name}" cannot be found: ${levels[level]} "${part}" ${absent}${advice}`;
}

export async function listTables(catalog: Catalog, schema?: string): Promise<TableName[] | undefined> {
  const depth = catalog.levels.length - 1;
  const readings = schema === undefined ? [[]] : readingsOf(schema, depth).all;
  const path = await new Search(catalog, depth).resolve(schema ?? '', readings);
  return path && (await catalog.readableTables(path)).sort((a, b) => (a.label < b.label ? -1 : 1));
}
