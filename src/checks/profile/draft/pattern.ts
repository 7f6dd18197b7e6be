import { type ColumnFacts, type Counted, rowsIn } from '../facts.ts';
import { FEWEST_TO_GENERALISE, listValues, type Proposal } from './proposal.ts';

const FEWEST_DISTINCT = 10;
const LONGEST_CODE = 30;
const CLASSES: Record<string, string> = { A: '[A-Z]', a: '[a-z]', '9': '\\d' };

/** A pattern for codes that nearly all have one shape. `values` and `present` leave out placeholders. */
export function draftPattern(
  column: ColumnFacts,
  values: readonly Counted<string>[],
  present: number,
): Proposal | undefined {
  const { name, shapes = [], distinct } = column;
  const [usual] = shapes;
  if (!usual || present < FEWEST_TO_GENERALISE || distinct < FEWEST_DISTINCT) return undefined;
  // Words have a shape only by chance.
  if (!/9|^A+$/.test(usual.value) || usual.value.length > LONGEST_CODE || /^\s|\s$/.test(usual.value)) return undefined;

  const outline = (shape: string): string => shape.replace(/9+/g, '9');
  const alike = shapes.filter(({ value }) => outline(value) === outline(usual.value));
  const isNearlyAll = (some: readonly Counted<string>[]): boolean =>
    rowsIn(some) >= 0.99 * (column.approximate.length > 0 ? rowsIn(shapes) : present);
  if (!isNearlyAll(alike)) return undefined;

  const runs = usual.value.match(/A+|a+|9+|./gsu) ?? [];
  const lengthsAt = (i: number): number[] => alike.map(({ value }) => value.match(/A+|a+|9+|./gsu)?.[i]?.length ?? 0);
  const isFixed = isNearlyAll([usual]);
  const parts = runs.map((run, i) => {
    const characters = CLASSES[run.charAt(0)];
    if (!characters) return run.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
    if (!isFixed && new Set(lengthsAt(i)).size > 1) return `${characters}+`;
    return run.length > 1 ? `${characters}{${run.length}}` : characters;
  });
  const matcher = new RegExp(`^${parts.join('')}$`);
  const fitting = values.filter(({ value }) => matcher.test(value));
  // A shape does not tell accented letters from plain ones.
  if (fitting.length < 0.8 * values.length || values.some(({ value }) => /[^\P{L}A-Za-z]/u.test(value)))
    return undefined;

  const [prefix, ...otherPrefixes] = new Set(fitting.map(({ value }) => /^([A-Z]+|[a-z]+)?/.exec(value)?.[0]));
  if (prefix && otherPrefixes.length === 0) parts[0] = prefix;
  return {
    kind: 'matches',
    options: { column: name, pattern: `^${parts.join('')}$` },
    evidence: `such as ${listValues(fitting.slice(0, 1))}`,
  };
}
