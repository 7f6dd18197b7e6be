import { ANY, type Characters, complementOf, soleMember } from '../../expression/patterns/characters.ts';
import { type Pattern, type Place, stepsOf } from '../../expression/patterns/tree.ts';
import { quoteText } from '../../expression/sql-text.ts';

/** So many characters of one set, or at least so many if it is open. */
interface Run {
  readonly among: Characters;
  readonly length: number;
  readonly isOpen: boolean;
}

/** Past these, the pattern itself is as fast. */
const MOST_EXCLUDED = 6;
const LEAST_CHARACTERS_PER_RUN = 2;

const ANYTHING: Run = { among: ANY, length: 0, isOpen: true };

function runOf(step: Pattern): Run | undefined {
  if (step.kind === 'character') return { among: step.among, length: 1, isOpen: false };
  if (step.kind !== 'repeat' || step.item.kind !== 'character') return undefined;
  const isOpen = step.max === Infinity;
  return isOpen || step.max === step.min ? { among: step.item.among, length: step.min, isOpen } : undefined;
}

/** The runs that make up the whole of a matching text, if the pattern is no more than that. */
function runsOf(pattern: Pattern): Run[] | undefined {
  const steps = stepsOf(pattern);
  const isAt = (step: Pattern | undefined, place: Place): boolean => step?.kind === 'anchor' && step.at === place;
  const [starts, ends] = [isAt(steps[0], 'textStart'), isAt(steps.at(-1), 'textEnd')];
  const runs = steps.slice(starts ? 1 : 0, ends ? -1 : undefined).map(runOf);
  if (!runs.every((run) => run !== undefined)) return undefined;
  return [...(starts ? [] : [ANYTHING]), ...runs, ...(ends ? [] : [ANYTHING])];
}

/** The character that a run spells out. A NUL cannot be written in a query. */
function literalOf({ among, isOpen }: Run): string | undefined {
  const point = soleMember(among);
  return point && !isOpen ? String.fromCodePoint(point) : undefined;
}

const escapeLike = (text: string): string => text.replace(/[\\%_]/g, '\\$&');

function likeOf(run: Run): string {
  const literal = literalOf(run);
  return (literal === undefined ? '_' : escapeLike(literal)).repeat(run.length) + (run.isOpen ? '%' : '');
}

const sizeOf = (characters: Characters): number => characters.reduce((sum, [first, last]) => sum + last - first + 1, 0);

/** All but NUL, which no text holds. */
function membersOf(characters: Characters): string[] {
  return characters
    .flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, n) => String.fromCodePoint(first + n)))
    .filter((member) => member !== '\0');
}

/** Where every class leaves out the same few characters, the text has no more of those than the literals spell out. */
function exclusionTests(text: string, runs: readonly Run[]): string[] | undefined {
  const [among = ANY, ...others] = runs.filter((run) => literalOf(run) === undefined).map((run) => run.among);
  const excluded = complementOf(among);
  if (sizeOf(excluded) > MOST_EXCLUDED || others.some((other) => String(other) !== String(among))) return undefined;
  const surpluses = membersOf(excluded).map((character) => {
    const spelled = runs.reduce((sum, run) => sum + (literalOf(run) === character ? run.length : 0), 0);
    return quoteText(`%${`${escapeLike(character)}%`.repeat(spelled + 1)}`);
  });
  return surpluses.length === 0 ? [] : [`${text} not like all (array[${surpluses.join(', ')}])`];
}

/** In an ASCII code of fixed length, each class has its own bytes. Bytes are trimmed twice as fast as text. */
function codeTests(text: string, runs: readonly Run[]): string[] | undefined {
  if (runs.some(({ among, isOpen }) => isOpen || among.some(([, last]) => last > 0x7f))) return undefined;
  const tests = [];
  let before = 0;
  for (const run of runs) {
    if (literalOf(run) === undefined) {
      const members = quoteText(membersOf(run.among).join('').replace('\\', '\\\\'));
      tests.push(`btrim(substr(textsend(${text}), ${before + 1}, ${run.length}), ${members}) = ''`);
    }
    before += run.length;
  }
  return tests.length * LEAST_CHARACTERS_PER_RUN <= before ? tests : undefined;
}

/**
 * Tests that all hold exactly when the pattern matches, if it has a shape that allows them. PostgreSQL builds a
 * pattern's automaton afresh for each row, so these are two to five times as fast. LIKE checks the literals and the
 * lengths, and the other tests check the classes.
 */
export function shortcutTests(text: string, pattern: Pattern): string[] | undefined {
  const runs = runsOf(pattern);
  if (!runs) return undefined;
  const classTests = exclusionTests(text, runs) ?? codeTests(text, runs);
  return classTests && [`${text} like ${quoteText(runs.map(likeOf).join(''))}`, ...classTests];
}
