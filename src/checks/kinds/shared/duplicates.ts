import { computed, type Expression, type Field } from '../../../expression/tree.ts';
import { INTEGER, TEXT } from '../../../expression/types.ts';
import type { Column } from '../../../sources/dataset.ts';
import type { Fingerprints } from '../../../sources/dialect.ts';
import type { Table } from '../../../sources/table.ts';
import type { Comparison, Measure, Operand, Rows } from '../definition.ts';
import { combinedSql, equalColumns, groupBy, refsOf, sameColumns } from './keys.ts';

/** A key of more parts is joined into one, as engines index only so many. */
const MOST_KEY_PARTS = 15;

/** Every row that shares its key with another is a breach. `holds` must pass no row whose key is wholly missing. */
export function duplicates(table: Table, columns: readonly Column[], holds: Expression): Measure {
  const keys = columns.map((column) => table.identity(column));
  if (isEnforced(table, columns) && !keys.some(({ asTyped }) => asTyped)) return { holds, inputs: keys };

  const { fingerprints } = table.dialect;
  if (!fingerprints) {
    const { dialect } = table;
    const parts = keys.length > MOST_KEY_PARTS ? [computed(TEXT, combinedSql(keys, dialect))] : keys;
    const inputs = parts.map((key) => dialect.keyFor(key));
    return { holds, inputs, needs: keys, compare: (rows) => repeated(rows, rows.inputs) };
  }
  const { inputs, isDense } = fingerprint(table, columns, fingerprints);
  return {
    holds,
    inputs,
    needs: inputs,
    compare(rows) {
      const values = rows.inputs.slice(1);
      // A server can look the few keys in focus up in an index.
      if (rows.isFocused && !rows.isNumbered) return repeated(rows, values);
      const { from, ...rest } = repeated({ ...rows, passed: 'suspects', candidates: 'suspects' }, values);
      const suspects = suspectsSql(rows, isDense, fingerprints);
      return { ...rest, from: `(with suspects as materialized ${suspects} select * from ${from}) as r` };
    },
  };
}

/** Whether a constraint already proves it. One lets nulls repeat, which only a key of one column skips. */
function isEnforced({ dataset }: Table, columns: readonly Column[]): boolean {
  const proves = (name: string): boolean =>
    columns.some(
      (column) =>
        column.name === name && column.type.kind !== 'float' && (columns.length === 1 || column.isRequired === true),
    );
  return dataset.uniqueKeys?.some((key) => key.every(proves)) ?? false;
}

/** The rows whose `keys` another in their group shares. */
function repeated({ dialect, passed, candidates, groups, isFocused }: Rows, keys: readonly Operand[]): Comparison {
  const whole = [...groups, ...keys];
  const matches = (left: string, right: string): string =>
    whole.length === 1 ? equalColumns(left, right, whole) : sameColumns(left, right, whole, dialect);
  const listed = whole.map(({ ref }) => `counted.${ref}`).join(', ');
  const wanted = `(select ${refsOf(whole).join(', ')} from ${passed} as fresh where focus ${groupBy(whole)})`;
  const shared = `(${dialect.selectManyGroups} ${listed}, count(*) as times
    from ${passed} as counted ${isFocused ? `join ${wanted} as wanted on ${matches('counted', 'wanted')}` : ''}
    group by ${listed} having ${isRare('count(*) - 1')})`;
  return {
    from: `(select sharer.*, repeats.times from ${candidates} as sharer join ${shared} as repeats on ${matches('sharer', 'repeats')}) as r`,
    isByKey: true,
    details: ['r.times'],
    describe: ([times]) => ({ note: `appears ${times} times` }),
  };
}

/** Whether a number is positive, put as an equality so that planners expect few rows to meet it. */
const isRare = (number: string): string => `sign(${number}) = 1`;

/**
 * Grouping by whole keys takes much time and memory, so suspects are found first from one number per row, and only
 * they are compared exactly. Integer keys are taken 64 to a bitmap, which has a repeat if it has fewer bits than rows.
 */
function suspectsSql(
  { passed, candidates, inputs, groups }: Rows,
  isDense: boolean,
  { hash, countLowBits }: Fingerprints,
): string {
  const [n = ''] = refsOf(inputs);
  const isBitmap = isDense && groups.length === 0;
  const bucket = isBitmap ? `${n} >> 6` : groups.length > 0 ? hash([n, ...refsOf(groups)]) : n;
  const hasRepeats = isRare(`count(*) - ${isBitmap ? countLowBits(n) : '1'}`);
  return `(select * from ${candidates} as suspect
    where ${bucket} in (select ${bucket} from ${passed} as bucketed group by 1 having ${hasRepeats}))`;
}

/** A number that equal keys share, then the values that tell whether keys which share it are equal. */
function fingerprint(
  table: Table,
  columns: readonly Column[],
  { hash }: Fingerprints,
): { inputs: Field[]; isDense: boolean } {
  const { dialect } = table;
  const keys = columns.map((column) => table.identity(column));
  const [[column], [key]] = [columns, keys] as [[Column], [Field]];
  const numbered = (ref: string): Field => ({ kind: 'field', name: key.name, type: INTEGER, ref });
  const orHash = (integer: string): Field =>
    numbered(`coalesce(${integer}, ${dialect.integer(`${hash([key.ref])} >> 1`)})`);

  if (keys.length === 1) {
    const integer = dialect.tryCast?.(key.ref, 'bigint');
    const isWhole = key.type.kind === 'decimal' && key.type.scale === 0;
    if (isWhole && integer) return { inputs: [orHash(integer), key], isDense: true };
    if (isWhole && column.typeName === 'integer')
      return { inputs: [numbered(dialect.integer(key.ref)), key], isDense: true };
    if (integer && !table.dataset.isRemote && /number|code/.test(key.convertible?.guess() ?? '')) {
      const [number, remainder] = table.asIntegerKey(column, integer);
      return { inputs: [orHash(number.ref), orHash(number.ref), remainder], isDense: true };
    }
  }
  return { inputs: [numbered(hash(refsOf(keys))), ...keys], isDense: false };
}
