import { AssayError } from '../../../expression/errors.ts';
import type { Field } from '../../../expression/tree.ts';
import type { Use } from '../../../sources/database.ts';
import type { Column, Dataset, DatasetLocation } from '../../../sources/dataset.ts';
import { QueryError } from '../../../sources/query-error.ts';
import type { Table } from '../../../sources/table.ts';
import { type DatasetReference, namedDatasets, optional, text } from '../../suite/options.ts';
import { fillQuery } from '../../suite/parameters.ts';
import type { CheckContext, Meeting, Rows } from '../definition.ts';
import { forEachGroup } from './grouped-sql.ts';

export function userSqlOptions(description: string) {
  return {
    query: text(description),
    with: optional(namedDatasets('More tables for the query, besides those in the suite’s `with`.')),
  };
}

export interface UserQuery {
  /** The dataset's columns that the query needs converted. */
  readonly needs: Field[];
  readonly isMasked: boolean;
  /** What the query returns, once for each group, after the columns of the group. */
  run(rows: Rows, declared?: DatasetLocation['columns']): Promise<Dataset>;
}

export async function prepareQuery(
  options: { query: string; with?: Record<string, DatasetReference> },
  context: CheckContext,
): Promise<UserQuery> {
  const { table } = context;
  const { database, dialect } = table;
  const query = await database.subquery(fillQuery(options.query, context.parameters, dialect));
  const useOf = (await database.columnUses?.(query)) ?? ((): Use => 'text');
  const fieldsOf = (owner: Table): Field[] => {
    const columns = owner.allColumns().filter(({ name }) => name !== '');
    const twin = columns.find(
      ({ name }, i) =>
        useOf(name) !== 'text' &&
        columns.slice(0, i).some((earlier) => earlier.name.toLowerCase() === name.toLowerCase()),
    );
    if (twin)
      throw new AssayError(
        `SQL cannot tell "${twin.name}" from the column that differs only by letter case. Use expect`,
      );
    return columns.map((column) => fieldFor(owner, column, useOf(column.name)));
  };
  const renamed = (fields: Field[], relation: string): string =>
    `select ${fields.map(({ name }, i) => `i${i} as ${dialect.quoteName(name)}`).join(', ')} from ${relation} as renamed`;

  const own = fieldsOf(table);
  const others: { name: string; other: Table; meeting: Meeting; fields: Field[] }[] = [];
  for (const [name, reference] of Object.entries({ ...context.named, ...options.with })) {
    if (!query.toLowerCase().includes(name.toLowerCase())) continue;
    const other = await context.open(reference);
    const meeting = context.meet(other);
    if (meeting.database !== database)
      throw new AssayError(
        `the query runs on ${dialect.title}, which cannot read ${other.label} in another source. references and reconcile can`,
      );
    const fields: Field[] = [];
    for (const field of fieldsOf(other)) fields.push(await meeting.field(other, other.column(field.name), field));
    others.push({ name, other, meeting, fields });
  }

  return {
    needs: own.filter(({ unconvertible }) => unconvertible),
    isMasked: [table, ...others.map(({ other }) => other)].some(({ hasMask }) => hasMask),
    async run(rows, declared) {
      const tables: string[] = [];
      for (const { name, other, meeting, fields } of others)
        tables.push(`${dialect.quoteName(name)} as (${renamed(fields, await convertedWhole(other, fields, meeting))})`);
      const resultFor = (relation: string): string =>
        `(with ${[...tables, `dataset as (${renamed(own, relation)})`].join(', ')} select * from ${query} as result)`;
      const results = await forEachGroup(database, rows.reread(own), rows.groups, resultFor);
      return database.openQuery(results, declared).catch((error: unknown) => {
        if (error instanceof QueryError && /^Table with name/.test(error.message)) {
          throw new AssayError(
            `${error.message.replace(/!.*/, '')}. The suite's dataset is the table "dataset", and "with" names more`,
          );
        }
        const isAboutTypes =
          error instanceof QueryError &&
          table.dataset.isText &&
          /VARCHAR|No function matches|Could not convert/.test(error.message);
        if (!isAboutTypes) throw error;
        error.message +=
          ' (A column of a text file is text unless its values look like numbers or times. Set its type under columns.)';
        throw error;
      });
    },
  };
}

/** Text is given the type that it looks like only where the query needs its value. */
function fieldFor(table: Table, column: Column, use: Use): Field {
  const stored = table.stored(column);
  // On a server, the query sees each column as the engine holds it.
  const isTyped =
    table.dataset.isRemote ||
    column.type.kind !== 'text' ||
    column.read ||
    !(table.dataset.isText || table.declaration(column));
  if (isTyped || use === 'text') return stored;
  if (table.isEmpty(column)) return { ...stored, ref: 'null' };
  const field = table.guessedField(column);
  return use === 'value' && field.convertible?.guess() === 'code' ? field.convertible.convert('number') : field;
}

/** A value of another dataset that does not convert is not a row that could be a breach, so it is an error. */
async function convertedWhole(other: Table, fields: Field[], { select, database }: Meeting): Promise<string> {
  const converted = fields.filter((field) => field.unconvertible);
  const relation = await select([...fields, ...converted.flatMap(({ unconvertible }) => unconvertible ?? [])]);
  if (converted.length === 0) return relation;
  const [counts = []] = await database.query(
    `select ${converted.map((_, i) => `bool_or(i${fields.length + i})`).join(', ')} from ${relation}`,
  );
  const dirty = converted[counts.indexOf(true)];
  if (dirty)
    throw new AssayError(
      `column "${dirty.name}" of ${other.label} has values that do not convert. Fix them, or name it as {dataset: …, read: …, columns: …} to say how to read it`,
    );
  return relation;
}
