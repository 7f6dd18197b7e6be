import Big from 'big.js';
import { afterAll, beforeAll } from 'vitest';
import { bindExpression } from '../../src/expression/bind.ts';
import type { Row } from '../../src/expression/functions/definition.ts';
import { quoteName, quoteText } from '../../src/expression/sql-text.ts';
import type { Flavour } from '../../src/expression/syntax.ts';
import { parseTime } from '../../src/expression/time.ts';
import type { Expression, Field } from '../../src/expression/tree.ts';
import { DURATION, type Type, type Value } from '../../src/expression/types.ts';
import { Engine } from '../../src/sources/engine.ts';
import { openTable } from '../../src/sources/open.ts';
import type { Sources } from '../../src/sources/sources.ts';
import type { Table } from '../../src/sources/table.ts';
import { COLUMNS, type ColumnName, ROW_COUNT, type Stored } from './awkward-data.ts';
import { scopeOf } from './harness.ts';

export type StoredRow = Readonly<Record<ColumnName, Stored>>;

export const NAMES = Object.keys(COLUMNS) as ColumnName[];

export const STORED_ROWS: readonly StoredRow[] = Array.from({ length: ROW_COUNT }, (_, row) => {
  const cells = Object.entries(COLUMNS).map(([name, [, values]]) => [name, values[row % values.length]]);
  return Object.fromEntries(cells);
});

/** A table of the awkward data, with a column `id` for each row's position, and what it holds. */
export interface Loaded {
  readonly table: Table;
  readonly rows: readonly StoredRow[];
}

export function storedSql(value: Stored, single: (text: string) => string): string {
  if (value === null || typeof value === 'string') return value === null ? 'null' : single(value);
  const parts = Object.values(value).map((part) => storedSql(part, single));
  return Array.isArray(value) ? `array[${parts.join(', ')}]` : `row(${parts.join(', ')})`;
}

export async function loadLocally(sources: Sources): Promise<Loaded> {
  const selects = STORED_ROWS.map((row, id) => {
    const cells = NAMES.map((name) => {
      const value = storedSql(row[name], (text) => quoteText(name === 'span' ? `${text} microseconds` : text));
      return `cast(${value} as ${COLUMNS[name][0]}) as ${quoteName(name)}`;
    });
    return `select ${id} as id, ${cells.join(', ')}`;
  });
  const table = await openTable(sources, { dataset: { query: selects.join(' union all ') }, folder: '.' });
  return { table, rows: STORED_ROWS };
}

/** What text stands for, whether the data spelled it or an engine did. A time may be a count of microseconds. */
export function asValue(stored: Stored, type: Type): Value {
  if (stored === null) return null;
  if (type.kind === 'list') return (stored as Stored[]).map((element) => asValue(element, type.element));
  if (type.kind === 'record') {
    const record = stored as Record<string, Stored>;
    return Object.fromEntries([...type.members].map(([name, member]) => [name, asValue(record[name] ?? null, member)]));
  }
  const text = stored as string;
  if (type.kind === 'boolean') return text === 'true' || text === '1';
  if (type.kind === 'decimal') return new Big(text);
  if (type.kind === 'float') return text === 'NaN' ? null : Number(text.replace(/inf$/, 'Infinity'));
  if (type.kind === 'time' || type.kind === 'duration') return parseTime(text) ?? BigInt(text);
  return text;
}

/** Sources that stay open for the tests of the file or the block that asks for them. */
export function useSources(): () => Sources {
  let sources: Sources;
  let close: () => Promise<void>;
  beforeAll(
    () =>
      new Promise<void>((opened) => {
        const engine = new Engine({ memory: '1GB' });
        const used = engine.withSources((given) => {
          sources = given;
          return new Promise<void>((release) => {
            close = () => {
              release();
              return used.finally(() => engine.close());
            };
            opened();
          });
        });
      }),
  );
  afterAll(() => close());
  return () => sources;
}

/** The awkward data on one engine, as each back end sees it. */
export class AwkwardTable {
  table!: Table;
  /** Made from the data's own text, and not from what the engine reads back. */
  rows: Row[] = [];
  readonly #fields = new Map<string, Field>();

  constructor(load: (sources: Sources) => Promise<Loaded>) {
    const sources = useSources();
    beforeAll(async () => {
      const { table, rows } = await load(sources());
      const local = load === loadLocally ? table : (await loadLocally(sources())).table;
      this.table = table;
      for (const name of NAMES) this.#fields.set(name, this.#field(name, local));
      const fields = [...this.#fields.values()];
      this.rows = rows.map((row) =>
        Object.fromEntries(fields.map(({ name, ref, type }) => [ref, asValue(row[name as ColumnName], type)])),
      );
    });
  }

  get id(): string {
    return this.table.column('id').ref;
  }

  bind(text: string, flavour?: Flavour): Expression {
    return bindExpression(text, scopeOf(this.#fields), flavour);
  }

  /** A column that the engine cannot have is always null, which is enough to see what the engine refuses. */
  #field(name: ColumnName, local: Table): Field {
    const column = this.table.findColumn(name);
    if (!column) return { kind: 'field', name, ref: 'null', type: local.column(name).type };
    const { type, ref } = this.table.field(column);
    // An engine without a type for durations holds their microseconds.
    return { kind: 'field', name, ref, type: name === 'span' ? DURATION : type };
  }
}
