import { call } from '../../../expression/call.ts';
import { literal } from '../../../expression/literals.ts';
import { printed } from '../../../expression/overloads.ts';
import type { Expression, Field } from '../../../expression/tree.ts';
import { familyOf, TEXT } from '../../../expression/types.ts';
import type { QueryDialect } from '../../../sources/dialect.ts';
import type { Allowance } from '../../suite/options.ts';
import type { Operand } from '../definition.ts';
import { refsOf } from './keys.ts';
import { folded } from './near-misses.ts';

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

/** SQL for text that lists the differences, and then `more`. It is empty where there is nothing to say. */
export function differenceSql(
  columns: readonly Sides[],
  tolerance: Allowance | undefined,
  more: string,
  dialect: QueryDialect,
): string {
  const joined = (parts: readonly string[]): string => {
    const rest = parts.length > MOST_JOINED ? [`nullif(${joined(parts.slice(MOST_JOINED))}, '')`] : [];
    return `concat_ws('; ', ${[...parts.slice(0, MOST_JOINED), ...rest].join(', ')})`;
  };
  return joined([
    ...columns.map((sides) => dialect.sql(call('if', differs(sides, tolerance), describe(sides, dialect)))),
    more,
  ]);
}

/** The keys that both sides have, but not equally often, as after a load that ran twice. */
export function unevenKeys(ours: string, theirs: string, key: readonly Operand[], dialect: QueryDialect): string {
  const listed = refsOf(key).join(', ');
  const [here, there] = ['sum(here)', 'sum(1 - here)'].map((count) => dialect.cast(count, TEXT)) as [string, string];
  return `(${dialect.selectManyGroups} ${listed}, ${dialect.concat("'rows with this key: '", here, "' here, '", there, "' there'")} as note
    from (select ${listed}, 1 as here from ${ours} as ours union all select ${listed}, 0 from ${theirs} as theirs) as sides
    group by ${listed} having count(*) > 2 and min(here) < max(here) and 2 * sum(here) <> count(*))`;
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

function describe({ name, isMasked, stored: [a, b] }: Sides, dialect: QueryDialect): Expression {
  if (isMasked || ['other', 'duration'].includes(b.type.kind)) return literal(`${name} differs`);
  const areTexts = a.type.kind === 'text' && b.type.kind === 'text';
  const isNearMiss = areTexts && call('=', folded(a, dialect), folded(b, dialect));
  const hint = ', which differs only by outer spaces, letter case or Unicode form';
  const parts = [
    literal(`${name} is `),
    call('coalesce', call('||', call('||', literal('"'), printed(b)), literal('"')), literal('missing')),
    isNearMiss ? call('if', isNearMiss, literal(` there${hint}`), literal(' there')) : literal(' there'),
  ];
  return parts.reduce((text, part) => call('||', text, part));
}
