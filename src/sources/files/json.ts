import { AssayError } from '../../expression/errors.ts';
import { quoteText } from '../../expression/sql-text.ts';
import { TEXT } from '../../expression/types.ts';
import type { Column, Dataset, ReadOptions } from '../dataset.ts';
import { DUCKDB } from '../duckdb/dialect.ts';
import type { Session } from '../duckdb/session.ts';
import { QueryError } from '../query-error.ts';
import { changedCopy, inUtf8, readHead } from './bytes.ts';
import { MAX_COLUMNS } from './header.ts';
import { mergeStructures, nestedType, parseStructure, type Structure } from './json-structure.ts';
import { type DataFile, pathsSql, runsOf, textBytes } from './locate.ts';

const RECORDS_EXAMINED = 20_000;
const MAX_RECORD_BYTES = 256 * 1024 * 1024;

export async function openJson(session: Session, files: readonly DataFile[], options: ReadOptions): Promise<Dataset> {
  const readable: DataFile[] = [];
  for (const file of files) {
    const decoded = await inUtf8(session, file, options.encoding);
    readable.push(
      readHead(decoded).startsWith('\uFEFF') ? await changedCopy(session, decoded, withoutMark()) : decoded,
    );
  }
  const dataset = new JsonFiles(session, readable, options);
  await dataset.examine(RECORDS_EXAMINED);
  return dataset;
}

/** The JSON reader refuses a byte order mark. */
function withoutMark(): (chunk?: Buffer) => Buffer | string {
  let offset = Buffer.byteLength('\uFEFF');
  return (chunk) => {
    const rest = chunk?.subarray(offset) ?? '';
    offset = 0;
    return rest;
  };
}

const pointerTo = (path: readonly string[]): string =>
  path.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

/**
 * The engine reads a fraction as a double, so where one might lose digits every number in that record is quoted first.
 * The marks that stand for the quotes cannot occur in JSON, and those left around strings cancel out.
 */
const WITH_EXACT_NUMBERS = `case when regexp_matches(json, '[0-9.]{17}') then
  replace(replace(regexp_replace(json, '("(?:[^"\\\\]|\\\\.)*")|(-?[0-9][0-9.]{16,}(?:[eE][+-]?[0-9]+)?)', '\\1' || chr(1) || '\\2' || chr(1), 'g'), chr(1) || chr(1), ''), chr(1), '"')
  else json end`;

/** JSON and JSON Lines. Nested members are columns with dotted names, and every scalar is read as text. */
class JsonFiles implements Dataset {
  readonly isText = true;
  readonly files: readonly string[];
  readonly bytes: number;
  columns: readonly Column[] = [];
  notes: readonly string[] = [];
  rows = '';
  discoverColumns: (() => Promise<void>) | undefined;
  readonly #session: Session;
  readonly #options: ReadOptions;
  /** A relation of `json` and `file`, a row for each record. */
  readonly #records: string;

  constructor(session: Session, files: readonly DataFile[], options: ReadOptions) {
    this.files = files.map(({ label }) => label);
    this.bytes = textBytes(files);
    this.#session = session;
    this.#options = options;
    const selects = runsOf(files, (file) => String(file.isGzip)).map(({ first, files: run }) => {
      const size = options.records === undefined ? '' : `, maximum_object_size = ${MAX_RECORD_BYTES}`;
      const reader = `read_json_objects(${pathsSql(run)}, format = 'auto',
        compression = '${run[0].isGzip ? 'gzip' : 'uncompressed'}', hive_partitioning = false${size})`;
      const file = files.length > 1 ? `cast(file_index as integer) + ${first}` : '0';
      return `select json, ${file} as file from ${reader}`;
    });
    this.#records = `(${selects.join(' union all ')})`;
  }

  /** Finds the columns in the first records, or in all of them. */
  async examine(limit?: number): Promise<void> {
    const shapes = await this.#session
      .query<[string, bigint]>(`
        select shape, count(*) from (
          select json_structure(json) as shape, json_type(json) as kind ${limit ? ', row_number() over () as seen' : ', 0 as seen'}
          from (select json from ${this.#unwrapped('json')} ${limit ? `limit ${limit}` : ''}))
        where kind <> 'OBJECT' or shape <> '"JSON"' group by shape order by min(seen), shape`)
      .catch((error: unknown) => {
        throw this.#clarified(error);
      });
    const structures = shapes.map(([shape]) => parseStructure(JSON.parse(shape)));
    if (!structures.every((structure) => structure instanceof Map || structure === 'null'))
      throw new AssayError(`${this.files[0]} must hold objects: an array of them, or one on each line`);
    const root = structures.reduce<Structure>((all, one) => mergeStructures(all, one), new Map());
    const records = shapes.reduce((sum, [, count]) => sum + Number(count), 0);
    if (records === 0 && this.#options.records !== undefined)
      throw new AssayError(`${this.files[0]} has no records at "${this.#options.records}"`);

    // Members found later go last, so that every column keeps its place.
    this.#root = mergeStructures(this.#root, root) as Map<string, Structure>;
    this.discoverColumns = limit && records > limit / 2 ? () => this.examine() : undefined;
    this.#describe(this.#root);
    const wrapped =
      records === 1 && this.columns.find(({ type }) => type.kind === 'list' && type.element.kind === 'record');
    this.notes = wrapped
      ? [`read the file as one record. For the records inside it, set "read: {records: ${wrapped.name}}"`]
      : [];
  }

  #root = new Map<string, Structure>();

  async recover(error: Error): Promise<boolean> {
    const clarified = this.#clarified(error);
    if (clarified !== error) throw clarified;
    return false;
  }

  #unwrapped(json: string): string {
    const { records } = this.#options;
    if (records === undefined) return `(select ${json} as json, file from ${this.#records})`;
    return `(select unnest(json_extract(json_extract(${json}, ${quoteText(pointerTo(records.split('.')))}), '$[*]')) as json, file from ${this.#records})`;
  }

  #describe(root: Map<string, Structure>): void {
    const columns: Column[] = [];
    const selected: string[] = [];
    const pointers: string[] = [];
    const visit = (path: string[], structure: Structure): void => {
      const column = { name: path.join('.'), ref: `c${columns.length}`, type: TEXT, typeName: 'text' };
      const pointer = quoteText(pointerTo(path));
      if (structure instanceof Map) {
        columns.push({ ...column, typeName: 'record', isHidden: true });
        selected.push(`json_extract_string(json, ${pointer})`);
        for (const [key, member] of structure) visit([...path, key], member);
        return;
      }
      const text = `leaves[${pointers.push(pointer)}]`;
      if (Array.isArray(structure)) {
        const { type, sql } = nestedType(structure);
        // Read as text and converted on demand, so that a sample shows the array as it was written.
        columns.push({
          ...column,
          type,
          typeName: 'list',
          read: `json_transform_strict(${column.ref}, ${quoteText(JSON.stringify(sql))})`,
        });
        selected.push(
          `case when starts_with(${text}, '[') and json_valid(${text}) then cast(${text} as json) else to_json(${text}) end`,
        );
        return;
      }
      const json =
        structure === 'integer' || structure === 'number' ? 'number' : structure === 'boolean' ? structure : undefined;
      const missing = [...(json === 'number' ? ['NaN'] : []), ...(this.#options.nulls ?? [])].map(quoteText);
      columns.push({ ...column, json, decimalMark: json === 'number' ? '.' : undefined });
      // In JSON, 1.0 is 1.
      const value =
        json === 'number' ? `case when ends_with(${text}, '.0') then left(${text}, -2) else ${text} end` : text;
      selected.push(missing.length > 0 ? `case when not ${DUCKDB.among(text, missing)} then ${value} end` : value);
    };
    for (const [key, member] of root) visit([key], member);
    if (columns.length > MAX_COLUMNS)
      throw new AssayError(`there are ${columns.length} distinct keys; the limit is ${MAX_COLUMNS}`);

    const leaves = pointers.length > 0 ? `, json_extract_string(json, [${pointers.join(', ')}]) as leaves` : '';
    this.columns = columns;
    this.rows = `(select ${selected.map((sql, i) => `${sql} as c${i}, `).join('')}file from (select *${leaves} from ${this.#unwrapped(WITH_EXACT_NUMBERS)}))`;
  }

  #clarified(error: unknown): unknown {
    if (!(error instanceof QueryError)) return error;
    if (/maximum_object_size/.test(error.message)) {
      return new AssayError(
        `${this.files[0]} has a record past the size limit. If the records are inside one object, name their place in read.records`,
      );
    }
    const [, file, place, problem] =
      /Malformed JSON in file "(.*)", at byte \d+ in \S+ (\d+): (.*?)\./.exec(error.message) ?? [];
    if (!file) return error;
    // The reader's count is one ahead.
    const label = this.files.find((name) => file.endsWith(name.replace(/^(\.\.?\/)+/, ''))) ?? this.files[0];
    return new AssayError(
      `${label} is not valid JSON, or is truncated, at record ${Math.max(1, Number(place) - 1)}: ${problem}`,
    );
  }
}
