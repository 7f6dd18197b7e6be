import { call } from '../../expression/call.ts';
import { AssayError } from '../../expression/errors.ts';
import { printed } from '../../expression/overloads.ts';
import type { Expression, Field } from '../../expression/tree.ts';
import { decimal, MAX_PRECISION, TEXT, type Type } from '../../expression/types.ts';
import type { Column } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import type { Table } from '../../sources/table.ts';
import { packed, transfer, unpacked } from '../../sources/transfer.ts';
import type { Meeting } from '../kinds/definition.ts';
import { filterSql } from './remote/filters.ts';

/** Two tables in one database are compared there. Otherwise what is needed of them comes to the local engine. */
export function meet(table: Table, other: Table, local: Session): Meeting {
  const isShared = table.database === other.database;
  const database = isShared ? table.database : local;
  const { dialect } = other;

  async function select(values: readonly Expression[], where?: Expression): Promise<string> {
    const from = `from ${other.relation()} as scanned where ${filterSql(where, dialect)}`;
    if (other.database !== database) {
      const texts = values.map((value) => packed(dialect.sql(value), value.type, dialect));
      const typed = values.map(({ type }, i) => `${unpacked(`t${i}`, type)} as i${i}`);
      return `(select ${typed.join(', ')} from ${await transfer(other.database, texts, from, local)})`;
    }
    const query = `select ${values.map((value, i) => `${dialect.sql(value)} as i${i}`).join(', ')} ${from}`;
    if (other.dataset.columnar || other.dataset.isRemote) return `(${query})`;
    const stored = await local.store(query);
    const { malformed } = other.dataset;
    const [first] = malformed
      ? await local.query(`select file, 'line', line, problem from ${malformed.rows} limit 1`)
      : [];
    if (first) throw new AssayError(first.join(' '));
    return stored;
  }

  return {
    database,
    select,
    async field(owner, column, field) {
      if (field && owner.database === database) return field;
      return isShared && !/^(list|record)$/.test(column.type.kind) ? owner.field(column) : portable(owner, column);
    },
  };
}

/** A column as a value that means the same on any engine, and that the local one can hold. */
async function portable(owner: Table, column: Column): Promise<Field> {
  const field = owner.field(column);
  const { type } = field;
  if (type.kind === 'decimal' && type.isUnbounded) return { ...field, type: await measuredShape(owner, field) };
  if (!/^(list|record|other)$/.test(type.kind)) return field;
  const isBytes = column.typeName === 'blob' && !owner.dataset.isRemote;
  return { ...field, type: TEXT, ref: isBytes ? `hex(${column.ref})` : owner.dialect.print(column) };
}

async function measuredShape({ database, dialect, label, dataset }: Table, field: Field): Promise<Type> {
  const point = `position('.' in ${dialect.concat('digits', "'.'")})`;
  const [row = []] = await database.query(
    `select max(${point} - 1), max(${dialect.length('digits')} - ${point})
from (select ${dialect.sql(printed(call('abs', field)))} as digits from ${dataset.rows} as scanned) as printed`,
  );
  const [digits = 1, scale = 0] = row.map((count) => Math.max(0, Number(count)));
  if (digits + scale <= MAX_PRECISION) return decimal(Math.max(1, digits), scale);
  throw new AssayError(
    `column "${field.name}" of ${label} needs ${digits + scale} digits, and at most ${MAX_PRECISION} can be compared across sources`,
  );
}
