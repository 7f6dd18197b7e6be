import { AssayError } from '../errors.ts';
import { ANY } from './characters.ts';
import { parsePattern } from './parse.ts';
import { canBeEmpty, choiceOf, greedy, isLoop, nodesOf, type Pattern, sequenceOf } from './tree.ts';

export function refusal(engine: string, source: string, reason: string): AssayError {
  return new AssayError(`${engine} cannot run the pattern '${source}' exactly: ${reason}`);
}

/** For asking whether there is a match. Which match is preferred makes no difference to that. */
export function forTesting(source: string): Pattern {
  return greedy(parsePattern(source));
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
