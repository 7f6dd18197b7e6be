import { AssayError } from '../errors.ts';
import { ANY } from './characters.ts';
import { parsePattern } from './parse.ts';
import { canBeEmpty, choiceOf, greedy, isLoop, nodesOf, type Pattern, sequenceOf, stepsOf } from './tree.ts';

const LONGEST_SHOWN = 100;

export function refusal(engine: string, source: string, reason: string): AssayError {
  const shown = source.length > LONGEST_SHOWN ? `${source.slice(0, LONGEST_SHOWN)}…` : source;
  return new AssayError(`${engine} cannot run the pattern '${shown}' exactly: ${reason}`);
}

/** The steps from one end of a pattern inward, without the turns of a repeat that only lengthen a match at that end. */
function trimmed(steps: readonly Pattern[]): Pattern[] {
  const needed = steps.findIndex((step) => step.kind !== 'repeat' || step.min > 0);
  if (needed < 0) return [];
  return steps
    .slice(needed)
    .map((step, index) => (index === 0 && step.kind === 'repeat' ? { ...step, max: step.min } : step));
}

/**
 * For asking whether there is a match, where neither its extent nor its rank matters. So `\w+@.*` becomes `\w@`, which
 * a backtracking engine rules out in linear time.
 */
export function forTesting(source: string): Pattern {
  const steps = stepsOf(greedy(parsePattern(source)));
  return sequenceOf(trimmed(trimmed(steps).reverse()).reverse());
}

/** For finding the first match, or one of its groups. A backtracking engine finds the same one as RE2. */
export function forFinding(engine: string, source: string, group = 0): Pattern {
  const pattern = parsePattern(source, group);
  if (nodesOf(pattern).some((node) => isLoop(node) && canBeEmpty(node.item))) {
    throw refusal(
      engine,
      source,
      'it repeats a part that can match empty text, and engines differ on where that stops. ' +
        'Make the repeated part match at least one character, as in (a+)* for (a*)*',
    );
  }
  return pattern;
}

/** Matches any text once and whole. Replacing that with the capture leaves what `pattern` captures, or else nothing. */
export function spanningText(pattern: Pattern): Pattern {
  const anything = (lazy: boolean): Pattern => ({
    kind: 'repeat',
    item: { kind: 'character', among: ANY },
    min: 0,
    max: Infinity,
    lazy,
  });
  const perhaps = choiceOf([sequenceOf([anything(true), pattern]), sequenceOf([])]);
  return sequenceOf([{ kind: 'anchor', at: 'textStart' }, perhaps, anything(false)]);
}
