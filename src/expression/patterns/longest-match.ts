import { advance, alphabetOf, automatonOf, type Path, SIDES, type Side, type State, sideOf } from './automaton.ts';
import { includes } from './characters.ts';
import { type Pattern, stepsOf } from './tree.ts';

/** A path that RE2 follows, and whether it passed an end of the capture before or after the rival first did. */
interface Thread extends Path {
  readonly timing: 'same' | 'earlier' | 'later';
}

/** After reading some text: the paths that RE2 still follows, best first, and any one path at all. */
interface Race {
  readonly threads: readonly Thread[];
  readonly rival: Path;
  readonly before: Side;
}

/** Bounds the search to a fraction of a second. */
const MOST_THREADS = 100_000;

/** RE2 keeps the best thread in each state, and drops all that are worse than one that accepts. */
function survivors(threads: readonly Thread[], before: Side, after: Side): Thread[] {
  const best = new Map<State, Thread>();
  for (const thread of threads) {
    for (const path of advance(thread, before, after)) {
      if (!best.has(path.state)) best.set(path.state, { ...path, timing: thread.timing });
      if (path.state.kind === 'accept') return [...best.values()];
    }
  }
  return [...best.values()];
}

function timed(thread: Thread, rival: Path): Thread {
  if (thread.timing !== 'same' || thread.marks === rival.marks) return thread;
  return { ...thread, timing: thread.marks > rival.marks ? 'earlier' : 'later' };
}

function reading<Kind extends Path>(path: Kind, point: number | undefined): Kind[] {
  const { state } = path;
  const reads = point !== undefined && state.kind === 'read' && includes(state.among, point);
  return reads ? [{ ...path, state: state.next }] : [];
}

/**
 * Whether RE2 is proved to find, in every text, what an engine finds that takes the longest match, and within it the
 * latest start and then the latest end for the capture. Such engines settle the parts around a capture first, so one
 * that is inside a choice or is optional must have only one possible place.
 *
 * The proof runs RE2 beside every other path, over all texts at once, and looks for a rival that would be preferred.
 * No loop in the pattern may hold the capture or match empty text.
 */
export function firstIsLongest(pattern: Pattern): boolean {
  const isOutermost = stepsOf(pattern).some(({ kind }) => kind === 'capture');
  const beats = (thread: Thread | undefined): boolean =>
    thread?.state.kind === 'accept' && (thread.timing === 'same' || (thread.timing === 'later' && isOutermost));

  const ids = new Map<State, number>();
  const keyOf = ({ state, marks, timing }: Path & Partial<Thread>): string =>
    `${ids.get(state) ?? ids.set(state, ids.size).size - 1} ${marks} ${timing}`;
  const races = new Map<string, Race>();
  const enter = (race: Race): void => {
    races.set([race.before, ...[race.rival, ...race.threads].map(keyOf)].join(), race);
  };

  const start: Path = { state: automatonOf(pattern), marks: 0 };
  for (const before of SIDES) enter({ threads: [{ ...start, timing: 'same' }], rival: start, before });
  const alphabet = [undefined, ...alphabetOf(pattern)];
  let work = 0;
  // A map's iterator also visits what is added on the way.
  for (const race of races.values()) {
    for (const after of SIDES) {
      const alive = survivors(race.threads, race.before, after);
      for (const rival of advance(race.rival, race.before, after)) {
        const threads = alive.map((thread) => timed(thread, rival));
        work += threads.length;
        if (work > MOST_THREADS || (rival.state.kind === 'accept' && !beats(threads.at(-1)))) return false;
        for (const point of alphabet.filter((point) => sideOf(point) === after)) {
          for (const next of reading(rival, point)) {
            enter({ threads: threads.flatMap((thread) => reading(thread, point)), rival: next, before: after });
          }
        }
      }
    }
  }
  return true;
}
