import { computed, type Expression, type Field } from '../../../../expression/tree.ts';
import { decimal, FLOAT, MAX_PRECISION, TEXT, type Type } from '../../../../expression/types.ts';
import { cellsSql } from '../../../../sources/cells.ts';
import type { Column } from '../../../../sources/dataset.ts';
import type { QueryDialect } from '../../../../sources/dialect.ts';
import { DUCKDB } from '../../../../sources/duckdb/dialect.ts';
import type { Session } from '../../../../sources/duckdb/session.ts';
import type { Table } from '../../../../sources/table.ts';
import { packed, transfer, unpacked } from '../../../../sources/transfer.ts';
import { isOrdered, LONGEST_VALUE } from '../aggregates.ts';
import type { Subject } from '../snapshot.ts';

/** Counting the values of many columns on a server in one scan, and bringing the counts to the local engine. */

/** What tells a column's values apart: a number or a time itself, and anything else as text. */
export function storedValue(column: Column, table: Table): Field {
  const { name, type } = column;
  if (isOrdered(type) || type.kind === 'text') return table.field(column);
  return { kind: 'field', name, type: TEXT, ref: table.dialect.print(column) };
}

function sent(value: Field, dialect: QueryDialect): string {
  const sql = dialect.sql(value);
  return value.type.kind === 'text' ? sql : packed(sql, value.type, dialect);
}

export interface Counting {
  /** One row in this many is counted, at random. */
  readonly step: number;
  /** Whether any value must be cut. */
  readonly hasLongValues: boolean;
}

/** A local relation for `countedSql`. Text is converted on the server, once for each distinct value. */
export function fetchValues(
  local: Session,
  part: Table,
  subjects: readonly Subject[],
  { step, hasLongValues }: Counting,
): Promise<string> {
  const { dialect, dataset, columns } = part;
  const isDrawn = `${dialect.random} < ${dialect.literal(FLOAT, 1 / step)}`;
  const rows = step > 1 ? `(select * from ${dataset.rows} as drawn where ${isDrawn})` : dataset.rows;
  const texts = subjects.map(
    ({ column }) => [columns.indexOf(column), sent(storedValue(column, part), dialect)] as const,
  );
  const cells = cellsSql(rows, new Map(texts));
  // Long values that start alike are still counted apart.
  const whole = dialect.sql(dialect.keyFor(computed(TEXT, 'cell')));
  const cut = `(select nth, substr(cell, 1, ${LONGEST_VALUE}) as cell,
    case when ${dialect.length('cell')} > ${LONGEST_VALUE} then ${whole} end as whole from ${cells} as cells)`;
  const counted = `(select nth, cell, count(*) as n from ${hasLongValues ? cut : cells} as seen
    group by nth, cell${hasLongValues ? ', whole' : ''})`;
  const spread = columns.map(({ ref }, i) => `case when nth = ${i} then cell end as ${ref}`);
  const converted = part.relation(`(select nth, cell, n, ${spread.join(', ')} from ${counted} as counted)`);

  const whereConverted = (sqlOf: (field: Field, unconvertible: Expression) => string): string => {
    const arms = subjects.flatMap(({ column, field }) =>
      field.unconvertible ? `when ${columns.indexOf(column)} then ${sqlOf(field, field.unconvertible)}` : [],
    );
    return arms.length > 0 ? `case nth ${arms.join(' ')} end` : dialect.cast('null', TEXT);
  };
  const selected = [
    dialect.cast('nth', TEXT),
    dialect.cast('n', TEXT),
    'cell',
    whereConverted((field) => sent(field, dialect)),
    whereConverted((_, unconvertible) => `case when ${dialect.sql(unconvertible)} then 'y' end`),
  ];
  return transfer(part.database, selected, `from ${converted} as converted`, local);
}

/** One subject's share of what was fetched, as a query of `typed`, `v`, `is_stray` and `n`, and the type of `v`. */
export async function countedSql(
  local: Session,
  fetched: string,
  part: Table,
  { column, field }: Subject,
  step: number,
): Promise<{ sql: string; type: Type }> {
  const own = `(select cast(t1 as bigint) * ${step} as n, t2 as cell, t3 as converted, t4 is not null as is_stray
    from ${fetched} where t0 = '${part.columns.indexOf(column)}')`;
  if (!isOrdered(column.type)) {
    const v = field.unconvertible ? unpacked('converted', field.type) : 'cell';
    return { sql: `(select cell as typed, ${v} as v, is_stray, n from ${own})`, type: field.type };
  }
  const type = field.type.kind === 'decimal' && field.type.isUnbounded ? await typeToHold(local, own) : field.type;
  // A server may print equal numbers differently, as in 1.0 and 1.00.
  const sql = `(select ${DUCKDB.print({ ...column, type, ref: 'v' })} as typed, v, false as is_stray, sum(n) as n
    from (select ${unpacked('cell', type)} as v, n from ${own}) group by v)`;
  return { sql, type };
}

/** For numbers of a type that has no limits. */
async function typeToHold(local: Session, own: string): Promise<Type> {
  const [row = []] = await local.query(`
    select max(length(ltrim(split_part(cell, '.', 1), '-'))), max(length(rtrim(split_part(cell, '.', 2), '0'))),
      count_if(cell like '%Infinity') from ${own}`);
  const [digits = 0, scale = 0, infinite = 0] = row.map(Number);
  return infinite > 0 || digits + scale > MAX_PRECISION ? FLOAT : decimal(Math.max(1, digits), scale);
}
