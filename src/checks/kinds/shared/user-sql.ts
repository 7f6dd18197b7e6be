import { AssayError } from '../../../expression/errors.ts';
import { quoteName } from '../../../expression/sql-text.ts';
import type { Field } from '../../../expression/tree.ts';
import type { Column, Dataset } from '../../../sources/dataset.ts';
import { columnUses, type Use } from '../../../sources/duckdb/column-uses.ts';
import { QueryError } from '../../../sources/duckdb/session.ts';
import { openQuery } from '../../../sources/duckdb/tables.ts';
import type { Table } from '../../../sources/table.ts';
import { type DatasetReference, namedDatasets, optional, text } from '../../suite/options.ts';
import { fillQuery } from '../../suite/parameters.ts';
import type { CheckContext, Rows } from '../definition.ts';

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
  run(rows: Rows): Promise<Dataset>;
}

export async function prepareQuery(
  options: { query: string; with?: Record<string, DatasetReference> },
  context: CheckContext,
): Promise<UserQuery> {
  const { session, table } = context;
  const query = await session.subquery(fillQuery(options.query, context.parameters));
  const useOf = await columnUses(session, query);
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
    `select ${fields.map(({ name }, i) => `i${i} as ${quoteName(name)}`).join(', ')} from ${relation}`;

  const own = fieldsOf(table);
  const others: { name: string; other: Table; fields: Field[] }[] = [];
  for (const [name, reference] of Object.entries({ ...context.named, ...options.with })) {
    if (!query.toLowerCase().includes(name.toLowerCase())) continue;
    const other = await context.open(reference);
    others.push({ name, other, fields: fieldsOf(other) });
  }

  return {
    needs: own.filter(({ unconvertible }) => unconvertible),
    isMasked: table.hasMask,
    async run({ reread, groups }) {
      const tables = [`assay_rows as not materialized ${reread(own)}`];
      for (const { name, other, fields } of others)
        tables.push(`${quoteName(name)} as (${renamed(fields, await convertedWhole(other, fields, context))})`);
      const inGroup = groups
        .map((group) => `assay_rows.${group} is not distinct from assay_groups.${group}`)
        .join(' and ');
      const result = `(with dataset as (${renamed(own, 'assay_rows')} where ${inGroup || 'true'}) select * from ${query})`;
      const from =
        groups.length > 0
          ? `(select distinct ${groups.join(', ')} from assay_rows) as assay_groups, lateral ${result}`
          : result;
      return openQuery(session, `(with ${tables.join(', ')} select * from ${from})`).catch((error: unknown) => {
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
  const isTyped = column.type.kind !== 'text' || column.read || !(table.dataset.isText || table.declaration(column));
  if (isTyped || use === 'text') return stored;
  if (table.isEmpty(column)) return { ...stored, ref: 'null' };
  const field = table.guessedField(column);
  return use === 'value' && field.convertible?.guess() === 'code' ? field.convertible.convert('number') : field;
}

/** A value of another dataset that does not convert is not a row that could be a breach, so it is an error. */
async function convertedWhole(other: Table, fields: Field[], { select, session }: CheckContext): Promise<string> {
  const converted = fields.filter((field) => field.unconvertible);
  const relation = await select(other, [...fields, ...converted.flatMap(({ unconvertible }) => unconvertible ?? [])]);
  if (converted.length === 0) return relation;
  const [counts = []] = await session.query(
    `select ${converted.map((_, i) => `bool_or(i${fields.length + i})`).join(', ')} from ${relation}`,
  );
  const dirty = converted[counts.indexOf(true)];
  if (dirty)
    throw new AssayError(
      `column "${dirty.name}" of ${other.label} has values that do not convert. Fix them, or name it as {dataset: …, read: …, columns: …} to say how to read it`,
    );
  return relation;
}
