import { type Characters, charactersMatching, complementOf, includes } from './characters.ts';
import { nodesOf, type Pattern, type Place, type Repeat } from './tree.ts';

/** A state of a pattern's nondeterministic automaton. A fork lists its ways in the order that RE2 prefers them. */
export type State =
  | { readonly kind: 'read'; readonly among: Characters; readonly next: State }
  | { readonly kind: 'accept' }
  | { readonly kind: 'check'; readonly at: Place; readonly next: State }
  | { readonly kind: 'mark'; readonly next: State }
  | { readonly kind: 'fork'; readonly ways: State[] };

/** One way through the automaton, which has passed `marks` of the capture's two ends. */
export interface Path {
  readonly state: State;
  readonly marks: number;
}

/** All that an anchor can tell about what is on one side of it. */
export type Side = 'nothing' | 'newline' | 'word' | 'other';
export const SIDES: readonly Side[] = ['nothing', 'newline', 'word', 'other'];

const NEWLINE = 0x0a;

export function sideOf(point: number | undefined): Side {
  if (point === undefined) return 'nothing';
  if (point === NEWLINE) return 'newline';
  return /\w/.test(String.fromCodePoint(point)) ? 'word' : 'other';
}

const HOLDS: Record<Place, (before: Side, after: Side) => boolean> = {
  textStart: (before) => before === 'nothing',
  textEnd: (_, after) => after === 'nothing',
  lineStart: (before) => before === 'nothing' || before === 'newline',
  lineEnd: (_, after) => after === 'nothing' || after === 'newline',
  wordEdge: (before, after) => (before === 'word') !== (after === 'word'),
  notWordEdge: (before, after) => (before === 'word') === (after === 'word'),
};

function repeated({ item, min, max, lazy }: Repeat, next: State): State {
  const ways = (again: State): State[] => (lazy ? [next, again] : [again, next]);
  let start = next;
  if (max === Infinity) {
    start = { kind: 'fork', ways: [] };
    start.ways.push(...ways(build(item, start)));
  } else {
    for (let turn = min; turn < max; turn++) start = { kind: 'fork', ways: ways(build(item, start)) };
  }
  for (let turn = 0; turn < min; turn++) start = build(item, start);
  return start;
}

function build(node: Pattern, next: State): State {
  switch (node.kind) {
    case 'character':
      return { kind: 'read', among: node.among, next };
    case 'anchor':
      return { kind: 'check', at: node.at, next };
    case 'sequence':
      return node.items.reduceRight((rest: State, item) => build(item, rest), next);
    case 'choice':
      return { kind: 'fork', ways: node.items.map((item) => build(item, next)) };
    case 'capture':
      return { kind: 'mark', next: build(node.item, { kind: 'mark', next }) };
    case 'repeat':
      return repeated(node, next);
  }
}

export function automatonOf(pattern: Pattern): State {
  return build(pattern, { kind: 'accept' });
}

/** Every way in which a path goes on, between two characters, until it reads or accepts. The preferred come first. */
export function advance(path: Path, before: Side, after: Side): Path[] {
  const seen = [new Set<State>(), new Set<State>(), new Set<State>()];
  function follow(state: State, marks: number): Path[] {
    if (seen[marks]?.has(state)) return [];
    seen[marks]?.add(state);
    if (state.kind === 'fork') return state.ways.flatMap((way) => follow(way, marks));
    if (state.kind === 'mark') return follow(state.next, marks + 1);
    if (state.kind === 'check') return HOLDS[state.at](before, after) ? follow(state.next, marks) : [];
    return [{ state, marks }];
  }
  return follow(path.state, path.marks);
}

/** One character of each kind that the pattern can tell apart. */
export function alphabetOf(pattern: Pattern): number[] {
  const own = nodesOf(pattern).flatMap((node) => (node.kind === 'character' ? [node.among] : []));
  const sets = [...own, charactersMatching('\\w'), charactersMatching('\\n')];
  const firsts = new Set(sets.flatMap((set) => [...set, ...complementOf(set)].map(([first]) => first)));
  const kinds = [...firsts].map((point) => [sets.map((set) => Number(includes(set, point))).join(''), point] as const);
  return [...new Map(kinds).values()];
}
