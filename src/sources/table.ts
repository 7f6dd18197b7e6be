import { call } from '../expression/call.ts';
import { AssayError, suggest } from '../expression/errors.ts';
import { literal } from '../expression/literals.ts';
import { foldName, matchName } from '../expression/names.ts';
import { printed } from '../expression/overloads.ts';
import { computed, type Expression, type Field } from '../expression/tree.ts';
import { BOOLEAN, type Family, INTEGER, OTHER, TEXT, type Type } from '../expression/types.ts';
import type { Database } from './database.ts';
import {
  type Column,
  type ColumnDeclaration,
  type ColumnType,
  type Dataset,
  type DatasetLocation,
  labelOf,
} from './dataset.ts';
import type { Printable, QueryDialect } from './dialect.ts';
import { Reread } from './reread.ts';
import { Converter } from './text/converter.ts';
import { isNaNSql } from './text/numbers.ts';
import type { Conversion } from './text/sample.ts';

export const FAMILIES: Record<ColumnType, Family | undefined> = {
  text: undefined,
  integer: 'number',
  decimal: 'number',
  float: 'number',
  boolean: 'boolean',
  date: 'time',
  timestamp: 'time',
};

/** A dataset's columns as fields of expressions, and the relation in which those fields can be read. */
export class Table {
  readonly database: Database;
  readonly dataset: Dataset;
  readonly label: string;
  readonly #location: DatasetLocation;
  readonly #masked: readonly string[];
  #alsoMasked: readonly string[] = [];
  readonly #converter: Converter;
  /** Converted columns by ref. Each is computed once per row, however many checks read it. */
  readonly #derived = new Map<string, Conversion & { field: Field }>();

  constructor(database: Database, dataset: Dataset, location: DatasetLocation, masked: readonly string[]) {
    this.database = database;
    this.dataset = dataset;
    this.label = labelOf(location);
    this.#location = location;
    this.#masked = masked;
    this.#converter = new Converter(database, dataset, location.read ?? {}, (column) => this.isMasked(column));
  }

  get dialect(): QueryDialect {
    return this.database.dialect;
  }

  /** Starts a new plan, as what is known of the data may have changed. Refuses settings that name no column. */
  startPlan(): void {
    this.#derived.clear();
    for (const [setting, names] of Object.entries({
      columns: Object.keys(this.#location.columns ?? {}),
      mask: this.#masked,
    })) {
      const stray = names.find((name) => !this.findColumn(name) && !this.isDenied(name));
      if (stray !== undefined) throw new AssayError(`${setting}: ${this.unknown(stray).message}`);
    }
  }

  /** The listed columns that are known so far. */
  get columns(): Column[] {
    return this.dataset.columns.filter(({ isHidden }) => !isHidden);
  }

  /** The listed columns, for work that must not miss one. */
  allColumns(): Column[] {
    this.#requireAllColumns();
    return this.columns;
  }

  /** As `allColumns`, for a verdict that would be wrong if the user were not allowed to read one of them. */
  wholeRow(except: readonly string[] = []): Column[] {
    const denied = this.dataset.denied?.find((name) => matchName(name, except) === undefined);
    if (denied !== undefined) throw this.unknown(denied);
    return this.allColumns();
  }

  isDenied(name: string): boolean {
    return matchName(name, this.dataset.denied ?? []) !== undefined;
  }

  findColumn(name: string): Column | undefined {
    const { columns } = this.dataset;
    const exact = columns.find((column) => column.name === name);
    if (exact) return exact;
    const match = matchName(
      name,
      columns.map((column) => column.name),
    );
    return columns.find((column) => column.name === match);
  }

  column(name: string): Column {
    const column = this.findColumn(name);
    if (column) return column;
    throw this.unknown(name);
  }

  unknown(name: string): AssayError {
    this.#requireAllColumns();
    if (this.isDenied(name)) return new AssayError(`no privilege to read column "${name}" of ${this.label}`);
    const advice = suggest(
      name,
      this.columns.map((column) => column.name),
    );
    if (this.columns.length === 0) return new AssayError(`${this.label} has no records, so it has no column "${name}"`);
    const mayBeMisread =
      this.dataset.isText &&
      this.columns.length <= 2 &&
      !advice.includes('Did you mean') &&
      !this.dataset.columns.some(({ json }) => json);
    const settings = mayBeMisread
      ? ' If those are not its column names, set read.skip, read.delimiter or read.sheet.'
      : '';
    const hidden =
      this.dataset.mayHideColumns && !advice.includes('Did you mean') ? ' Or the user has no privilege to see it.' : '';
    return new AssayError(`${this.label} has no column "${name}".${advice}${settings}${hidden}`);
  }

  /** A mask covers a name in any letter case, the numbered copies of a repeated name, and a record's members. */
  isMasked({ name }: Pick<Column, 'name'>): boolean {
    const own = foldName(name);
    return [...this.#masked, ...this.#alsoMasked, ...(this.#location.mask ?? [])]
      .map(foldName)
      .some(
        (masked) =>
          [own, own.replace(/_\d+$/, '')].includes(masked) ||
          own.startsWith(`${masked}.`) ||
          masked.startsWith(`${own}.`),
      );
  }

  /** Masks these columns too, if it has them. */
  alsoMask(names: readonly string[]): void {
    this.#alsoMasked = names;
  }

  get hasMask(): boolean {
    return this.#masked.length > 0 || Boolean(this.#location.mask?.length);
  }

  declaration(column: Column): ColumnDeclaration | undefined {
    return Object.entries(this.#location.columns ?? {}).find(([name]) => this.findColumn(name) === column)?.[1];
  }

  /** The column's value: converted if it was declared to have a type, else as it is stored. */
  field(column: Column): Field {
    const declared = this.declaration(column);
    const family = declared && FAMILIES[declared.type];
    if (column.typeName === 'list' && column.read) this.#requireAllColumns();
    const stored: Field = {
      kind: 'field',
      name: column.name,
      type: column.type,
      ref: column.read ? `(${column.read})` : column.ref,
    };
    if (column.isStoredAsInteger) return truthOrNumber(column, this.dialect);
    const isCountedTime = family === 'time' && column.type.kind === 'decimal';
    if (column.type.kind !== 'text' && !isCountedTime) return stored;
    if (family)
      return this.#converted(
        column,
        isCountedTime ? { ...stored, type: TEXT, ref: this.dialect.sql(printed(stored)) } : stored,
        family,
      );
    const guess = (): ReturnType<Converter['guess']> => (declared ? 'text' : this.#converter.guess(column));
    return {
      ...stored,
      convertible: {
        isUntyped: this.dataset.isText === true,
        guess,
        convert: (wanted) => this.#converted(column, stored, wanted),
      },
    };
  }

  /** The column as the engine holds it, for SQL that is not the expression language's. */
  stored({ name, ref, raw, type, read }: Column): Field {
    if (raw) return { kind: 'field', name, type: OTHER, ref: raw };
    const isParsed = this.dataset.isText && read !== undefined;
    return { kind: 'field', name, type: read && !isParsed ? OTHER : type, ref: isParsed ? `(${read})` : ref };
  }

  /** The column converted to what most of its values look like. */
  guessedField(column: Column): Field {
    const field = this.field(column);
    if (field.asNumber) return { kind: 'field', name: field.name, type: field.type, ref: field.ref };
    const guess = field.convertible?.guess() ?? 'text';
    return guess === 'text' || guess === 'code' ? field : (field.convertible?.convert(guess) ?? field);
  }

  /** Whether a text column has no value at all, and so no type. */
  isEmpty(column: Column): boolean {
    return !this.declaration(column) && this.#converter.isEmpty(column);
  }

  /** A value that is equal for two rows exactly when the column is, with no precision lost in reading it. */
  identity(column: Column): Field {
    const field = this.field(column);
    if (column.isComparedAsText)
      return { kind: 'field', name: column.name, type: OTHER, ref: this.dialect.print(column) };
    if (field.asTyped) return field;
    const isRaw =
      column.read && !this.dataset.isRemote && column.type.kind !== 'float' && column.type.kind !== 'decimal';
    return isRaw ? { kind: 'field', name: column.name, type: OTHER, ref: column.ref } : field;
  }

  /** How to print the column's `identity`, given the name that a query has for it. */
  printableIdentity(column: Column, ref: string): Printable {
    const { asTyped, type } = this.identity(column);
    if (asTyped) return { ref, type, typeName: type.kind === 'time' ? 'timestamp' : column.typeName };
    if (type.kind === 'duration')
      return { ref: this.dialect.sql(printed(computed(type, ref))), type: TEXT, typeName: 'text' };
    return column.isComparedAsText ? { ref, type: TEXT, typeName: 'text' } : { ...column, ref };
  }

  /**
   * Text that is mostly integers, as a number and a remainder that together are equal exactly when the text is. The
   * remainder is null where the number's own digits are the text, so it costs nothing to store. `integer` is SQL for
   * the text's integer, or null.
   */
  asIntegerKey(column: Column, integer: string): [number: Field, remainder: Field] {
    const { name, ref } = column;
    const [number, remainder] = [`${ref}_key`, `${ref}_key_text`];
    const field: Field = { kind: 'field', name, type: TEXT, ref: remainder };
    const sql = `case when cast(${number} as varchar) = ${ref} then null else ${ref} end`;
    this.#derived.set(remainder, {
      type: TEXT,
      prepared: { name: number, sql: integer },
      sql,
      field,
    });
    return [{ ...field, type: INTEGER, ref: number }, field];
  }

  /** Whether the column has a value, convertible or not. In a text file, NaN is missing where the rest are numbers. */
  isPresent(column: Column): Expression {
    if (column.isRequired && !column.read && !this.declaration(column)) return literal(true);
    const { unconvertible, ...field } = this.identity(column);
    const exists = call('exists', field);
    if (unconvertible) return call('or', exists, unconvertible);
    const mayHoldNaN = this.dataset.isText && field.convertible && !column.json && !this.declaration(column);
    if (!mayHoldNaN || !this.#converter.startsWithNumbers(column)) return exists;
    return call('and', exists, call('not', { ...field, type: BOOLEAN, ref: isNaNSql(field.ref, this.dialect) }));
  }

  /** `rows` with the converted columns added. The engine drops those that a query does not use. */
  relation(rows: string = this.dataset.rows, only?: Column): string {
    const wanted = [...this.#derived].filter(([, { field }]) => !only || field.name === only.name);
    const prepared = wanted.flatMap(([, { prepared: value }]) => (value ? `${value.sql} as ${value.name}` : []));
    const converted = wanted.map(([ref, { sql }]) => `${sql} as ${ref}`);
    return [prepared, converted].reduce(
      (inner, layer) => (layer.length > 0 ? `(select *, ${layer.join(', ')} from ${inner} as inner_rows)` : inner),
      rows,
    );
  }

  /** Ends planning. It throws a `Reread` if a conversion rests on the first rows alone, and the engine could not tell. */
  finishPlan(): void {
    this.#converter.confirm();
  }

  /** The names in `relation` from which any of its values can be read. */
  get refs(): string[] {
    return [...this.dataset.columns.map(({ ref }) => ref), ...this.#derived.keys()];
  }

  get notes(): string[] {
    const inferred = [...this.#derived.values()].flatMap(({ field, note }) =>
      note ? [`read ${field.name} ${note}`] : [],
    );
    return [...this.dataset.notes, ...inferred];
  }

  async recover(error: Error): Promise<boolean> {
    return (await this.#converter.recover(error)) || ((await this.dataset.recover?.(error)) ?? false);
  }

  #converted(column: Column, text: Field, family: Family): Field {
    const ref = `${column.ref}_${family}`;
    const known = this.#derived.get(ref);
    if (known) return known.field;

    const declared = this.declaration(column);
    const conversion = this.#converter.convert(column, text.ref, family, declared);
    const value =
      declared?.type === 'integer' && family === 'number' ? `(case when ${ref} = floor(${ref}) then ${ref} end)` : ref;
    const hasNoValue = `${value} is null and ${text.ref} is not null`;
    const failed =
      family === 'number'
        ? `(case when ${hasNoValue} then not ${isNaNSql(text.ref, this.dialect)} else false end)`
        : `(${hasNoValue})`;
    const unconvertible: Field = { kind: 'field', name: column.name, type: BOOLEAN, ref: failed };
    const field: Field = {
      kind: 'field',
      name: column.name,
      type: conversion.type,
      ref: value,
      asTyped: text,
      unconvertible,
    };
    this.#derived.set(ref, { ...conversion, field });
    return field;
  }

  #requireAllColumns(): void {
    const { discoverColumns } = this.dataset;
    if (!discoverColumns) return;
    throw new Reread(async () => {
      await discoverColumns();
      this.#converter.reset();
    });
  }
}

/** A truth value where one is wanted, and a number elsewhere. As a truth value, what is neither 0 nor 1 does not convert. */
function truthOrNumber(column: Column, dialect: QueryDialect): Field {
  const { name, ref } = column;
  const typed = (type: Type, sql: string): Field => ({ kind: 'field', name, type, ref: sql });
  return {
    ...typed(BOOLEAN, `(case ${ref} when 1 then true when 0 then false end)`),
    unconvertible: typed(BOOLEAN, `coalesce(${ref} not in (0, 1), false)`),
    asTyped: typed(TEXT, dialect.print(column)),
    asNumber: typed(INTEGER, ref),
  };
}
