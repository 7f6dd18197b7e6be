import { call } from '../../../expression/call.ts';
import { literal } from '../../../expression/literals.ts';
import { printed } from '../../../expression/overloads.ts';
import type { Expression, Field } from '../../../expression/tree.ts';
import { familyOf } from '../../../expression/types.ts';
import type { QueryDialect } from '../../../sources/dialect.ts';
import { parseSignature, signatureOf, signatureSql } from '../../../sources/signature.ts';
import type { Breach } from '../../results.ts';
import type { Allowance } from '../../suite/options.ts';
import type { Operand } from '../definition.ts';
import { refsOf } from './keys.ts';
import { fold } from './near-misses.ts';

/** How a row differs from its counterpart in another dataset. */

export type Pair = [here: Field, there: Field];

/** One column on both sides. */
interface Sides {
  name: string;
  isMasked: boolean;
  stored: Pair;
  /** Converted to one type. */
  values: Pair;
}

/** Fewer than any engine's limit on a function's arguments. */
const MOST_JOINED = 50;

/** Whether a note may say what the other side has. */
const isShown = ({ isMasked, stored: [, there] }: Sides): boolean =>
  !isMasked && !/^(other|duration)$/.test(there.type.kind);

/** SQL for text that has, for each column that differs, its number and its value there. It is empty if none does. */
export function differencesSql(
  columns: readonly Sides[],
  tolerance: Allowance | undefined,
  dialect: QueryDialect,
): string {
  const parts = columns.map((sides, i) => {
    const value = isShown(sides) ? dialect.sql(printed(sides.stored[1])) : "''";
    const entry = dialect.concat(dialect.quoteText(signatureOf([String(i)])), signatureSql([value], dialect));
    return `case when ${dialect.sql(differs(sides, tolerance))} then ${entry} end`;
  });
  const joined = (some: readonly string[]): string => {
    const rest = some.length > MOST_JOINED ? joined(some.slice(MOST_JOINED)) : "''";
    return `concat_ws('', ${[...some.slice(0, MOST_JOINED), rest].join(', ')})`;
  };
  return joined(parts);
}

/** A phrase for each entry of what `differencesSql` gave. `values` are the row's own. */
export function describeDifferences(
  differences: string,
  columns: readonly Sides[],
  values: Breach['values'],
): string[] {
  const parts = parseSignature(differences);
  return Array.from({ length: parts.length / 2 }, (_, i) => {
    const [sides, there = null] = [columns[Number(parts[2 * i])] as Sides, parts[2 * i + 1]];
    const here = values[sides.name];
    if (!isShown(sides)) return `${sides.name} differs`;
    if (there === null) return `${sides.name} is missing there`;
    const isNearMiss = sides.stored[1].type.kind === 'text' && typeof here === 'string' && fold(here) === fold(there);
    return `${sides.name} is "${there}" there${isNearMiss ? ', which differs only by outer spaces, letter case or Unicode form' : ''}`;
  });
}

/** The keys that both sides have, but not equally often, as after a load that ran twice. */
export function unevenKeys(ours: string, theirs: string, key: readonly Operand[], dialect: QueryDialect): string {
  const listed = refsOf(key).join(', ');
  return `(${dialect.selectManyGroups} ${listed}, sum(is_ours) as here, sum(1 - is_ours) as there
    from (select ${listed}, 1 as is_ours from ${ours} as ours union all select ${listed}, 0 from ${theirs} as theirs) as sides
    group by ${listed} having count(*) > 2 and min(is_ours) < max(is_ours) and 2 * sum(is_ours) <> count(*))`;
}

function differs({ stored, values: [a, b] }: Sides, tolerance: Allowance | undefined): Expression {
  let isEqual = call('=', a, b);
  if (tolerance && familyOf(a.type.kind) === 'number') {
    const allowed = tolerance.isPercentage
      ? call('*', call('abs', b), literal(tolerance.amount.times(0.01)))
      : literal(tolerance.amount);
    isEqual = call('or', isEqual, call('<=', call('abs', call('-', a, b)), allowed));
  }
  // Where either side is missing or does not convert, only the same text, or none, agrees.
  const areTexts = stored.every(({ type }) => type.kind === 'text');
  const otherwise = areTexts ? call('differs', ...stored) : call('or', ...stored.map((side) => call('exists', side)));
  return call('coalesce', call('not', isEqual), otherwise);
}
