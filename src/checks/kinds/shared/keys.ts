import { call } from '../../../expression/call.ts';
import { literal } from '../../../expression/literals.ts';
import { toSql } from '../../../expression/to-sql.ts';
import type { Expression, Field } from '../../../expression/tree.ts';
import { INTEGER } from '../../../expression/types.ts';
import type { Column } from '../../../sources/dataset.ts';
import { orHash, type Table } from '../../../sources/table.ts';
import type { Measure } from '../definition.ts';

/** True where the condition is, and otherwise unknown: the verdict of a row that is either tested further or skipped. */
export const orSkipped = (condition: Expression): Expression => call('if', condition, literal(true));

export const allPresent = (values: readonly Expression[]): Expression =>
  call('and', ...values.map((value) => call('exists', value)));
export const anyPresent = (values: readonly Expression[]): Expression =>
  call('or', ...values.map((value) => call('exists', value)));

/** A join condition on columns that both sides have, in which missing equals missing. */
export function sameColumns(left: string, right: string, columns: readonly string[]): string {
  return columns.map((column) => `${left}.${column} is not distinct from ${right}.${column}`).join(' and ') || 'true';
}

/** A number that equal keys share, and the values that tell whether keys which share it are equal. */
function fingerprint(table: Table, columns: readonly Column[]): { inputs: Field[]; isDense: boolean } {
  const keys = columns.map((column) => table.identity(column));
  const [[column], [key]] = [columns, keys] as [[Column], [Field]];
  const numbered = (ref: string): Field[] => [{ kind: 'field', name: key.name, type: INTEGER, ref }, ...keys];
  if (keys.length === 1 && key.type.kind === 'decimal' && key.type.scale === 0) {
    return {
      inputs: numbered(orHash(`try_cast(${key.ref} as bigint)`, key.ref)),
      isDense: true,
    };
  }
  if (keys.length === 1 && /number|code/.test(key.convertible?.guess() ?? '')) {
    const inputs = table.asIntegerKey(column);
    return { inputs: [inputs[0], ...inputs], isDense: true };
  }
  return { inputs: numbered(`hash(${keys.map(toSql).join(', ')})`), isDense: false };
}

/**
 * Every row that shares its key with another is a breach. Grouping by whole keys takes much time and memory, so
 * suspects are found first from one number per row, and only they are compared exactly. Integer keys are taken 64 to
 * a bitmap, which has a repeat if it has fewer bits than rows.
 */
export function duplicates(table: Table, columns: readonly Column[], holds: Expression): Measure {
  const { inputs, isDense } = fingerprint(table, columns);
  return {
    holds,
    inputs,
    needs: inputs,
    compare({ passed, inputs: [n, ...values], groups }) {
      const isBitmap = isDense && groups.length === 0;
      const bucket = isBitmap ? `${n} >> 6` : groups.length > 0 ? `hash(${[n, ...groups].join(', ')})` : n;
      const distinct = isBitmap ? `bit_count(bit_or(cast(1 as ubigint) << cast(${n} & 63 as ubigint)))` : '1';
      const whole = [...groups, ...values];
      return {
        from: `(
          with suspects as materialized (
            select * from ${passed} where ${bucket} in (select ${bucket} from ${passed} group by 1 having count(*) > ${distinct}))
          select suspects.*, shared.times from suspects
          join (select ${whole.join(', ')}, count(*) as times from suspects group by all having times > 1) as shared
          on ${sameColumns('suspects', 'shared', whole)}) as r`,
        note: `'appears ' || r.times || ' times'`,
      };
    },
  };
}
