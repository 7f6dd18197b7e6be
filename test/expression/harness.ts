import { tmpdir } from 'node:os';
import {
  DuckDBDecimalValue,
  DuckDBInstance,
  DuckDBListValue,
  DuckDBStructValue,
  DuckDBTimestampValue,
  type DuckDBType,
  DuckDBTypeId,
  type DuckDBValue,
} from '@duckdb/node-api';
import Big from 'big.js';
import { afterAll, beforeAll, expect } from 'vitest';
import { bindExpression, type Scope } from '../../src/expression/bind.ts';
import { AssayError } from '../../src/expression/errors.ts';
import type { Row } from '../../src/expression/functions/definition.ts';
import { literal, typedLiteral } from '../../src/expression/literals.ts';
import { matchName } from '../../src/expression/names.ts';
import { quoteName } from '../../src/expression/sql-text.ts';
import type { Flavour } from '../../src/expression/syntax.ts';
import { formatPeriod, formatTime } from '../../src/expression/time.ts';
import { toClosure } from '../../src/expression/to-closure.ts';
import type { Expression, Field } from '../../src/expression/tree.ts';
import { TIME, type Type, type Value } from '../../src/expression/types.ts';
import { typedColumns } from '../../src/sources/duckdb/columns.ts';
import { DUCKDB } from '../../src/sources/duckdb/dialect.ts';
import { Session } from '../../src/sources/duckdb/session.ts';

/** A column's stored type, and its values as SQL. */
export type Columns = Record<string, readonly [type: string, ...values: string[]]>;

/** 2026-03-01T09:30:00Z. */
const NOW = 1_772_357_400_000_000n;

export function scopeOf(fields: ReadonlyMap<string, Field>): Scope {
  return {
    field: (path) => fields.get(matchName(path.join('.'), fields.keys()) ?? '\0'),
    unknown: (name) => new AssayError(`there is no column "${name}"`),
    parameters: new Map([['limit', literal(100)]]),
    now: typedLiteral(TIME, NOW),
  };
}

/** One table, as each back end sees it. It is open for the tests of the file or the block that makes it. */
export class Fixture {
  session!: Session;
  table = '';
  rows: Row[] = [];
  readonly #fields = new Map<string, Field>();

  /** A column with fewer values than there are rows repeats them. */
  constructor(columns: Columns, rowCount = 1) {
    let close: () => Promise<void>;
    beforeAll(async () => {
      const instance = await DuckDBInstance.create(':memory:', { memory_limit: '1GB' });
      this.session = new Session(Promise.resolve(instance), { folder: tmpdir() });
      close = () => this.session.close().finally(() => instance.closeSync());
      await this.#load(columns, rowCount);
    });
    afterAll(() => close());
  }

  get scope(): Scope {
    return scopeOf(this.#fields);
  }

  bind(text: string, flavour?: Flavour): Expression {
    return bindExpression(text, this.scope, flavour);
  }

  /** The SQL back end's answers for the rows at these positions. Throws if they are not of the expression's type. */
  async query(expression: Expression, positions?: readonly number[]): Promise<Value[]> {
    const filter = positions ? `where list_contains([${positions.join(', ')}], rowid)` : '';
    const result = await this.session.run(`select ${DUCKDB.sql(expression)} from ${this.table} ${filter}`);
    return (await result.getRows()).map(([cell = null]) => toValue(cell, result.columnType(0), expression.type));
  }

  /** The answer for the first row, printed, on which the back ends must agree. */
  async answer(text: string, flavour?: Flavour): Promise<string> {
    const expression = this.bind(text, flavour);
    const [fromSql = null] = await this.query(expression, [0]);
    const printed = show(toClosure(expression)(this.rows[0] ?? {}), expression.type);
    expect(show(fromSql, expression.type), 'SQL against the closure').toBe(printed);
    return printed;
  }

  async #load(columns: Columns, rowCount: number): Promise<void> {
    const selects = Array.from({ length: rowCount }, (_, row) => {
      const cells = Object.entries(columns).map(
        ([name, [type, ...values]]) => `cast(${values[row % values.length]} as ${type}) as ${quoteName(name)}`,
      );
      return `select ${cells.join(', ')}`;
    });
    const stored = await this.session.store(selects.join(' union all '));
    const typed = typedColumns(await this.session.describe(stored), { mayHaveCollations: false });
    this.table = await this.session.store(`select ${typed.selectList} from ${stored} as stored_rows`);
    this.rows = selects.map(() => ({}));
    // A record's members are left out as columns, so that expressions reach them through the record.
    for (const { name, type, ref, read } of typed.columns.filter((column) => column.name in columns)) {
      const field: Field = { kind: 'field', name, type, ref: read ? `(${read})` : ref };
      const values = await this.query(field);
      this.#fields.set(name, field);
      this.rows = this.rows.map((row, i) => ({ ...row, [field.ref]: values[i] }));
    }
  }
}

function toValue(cell: DuckDBValue, stored: DuckDBType, type: Type): Value {
  if (cell === null) return null;
  const isFloat = stored.typeId === DuckDBTypeId.DOUBLE;
  const isInteger = (typeof cell === 'number' || typeof cell === 'bigint') && !isFloat;
  if (type.kind === 'text' && stored.typeId === DuckDBTypeId.VARCHAR) return cell as string;
  if (type.kind === 'boolean' && typeof cell === 'boolean') return cell;
  if (type.kind === 'float' && isFloat) return cell as number;
  if (type.kind === 'time' && cell instanceof DuckDBTimestampValue) return cell.micros;
  if (type.kind === 'duration' && isInteger) return BigInt(cell);
  if (type.kind === 'decimal' && (isInteger || cell instanceof DuckDBDecimalValue)) return new Big(String(cell));
  if (type.kind === 'list' && stored.typeId === DuckDBTypeId.LIST && cell instanceof DuckDBListValue) {
    return cell.items.map((item) => toValue(item, stored.valueType, type.element));
  }
  if (type.kind === 'record' && stored.typeId === DuckDBTypeId.STRUCT && cell instanceof DuckDBStructValue) {
    return Object.fromEntries(
      [...type.members].map(([name, member]) => [
        name,
        toValue(cell.entries[name] ?? null, stored.typeForEntry(name), member),
      ]),
    );
  }
  throw new Error(`the engine gave ${stored} for ${type.kind}`);
}

/** A value with its type in sight: text is quoted and a float ends in `f`. */
export function show(value: Value, type: Type): string {
  if (value === null) return 'null';
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value === 'number') return `${value}f`;
  if (typeof value === 'bigint') return type.kind === 'time' ? formatTime(value) : formatPeriod(value);
  return value instanceof Big ? value.toFixed() : String(value);
}

/** Lines of `expression → answer`. */
export function examples(lines: string): [text: string, answer: string][] {
  return lines
    .trim()
    .split('\n')
    .map((line) => line.split('→').map((side) => side.trim()) as [string, string]);
}
