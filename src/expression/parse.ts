import { AssayError, ExpressionError } from './errors.ts';
import { parse } from './grammar.generated.js';
import type { Flavour, Syntax } from './syntax.ts';

export const MAX_LENGTH = 20_000;
export const MAX_DEPTH = 100;

interface ParserFault extends SyntaxError {
  expected: { type: string; text?: string; description?: string }[] | null;
  location: { start: { offset: number } };
}

/** Throws an `ExpressionError` that points at the fault. */
export function parseExpression(text: string, flavour: Flavour = 'assay'): Syntax {
  if (text.length > MAX_LENGTH) {
    throw new AssayError(`the expression has ${text.length} characters; the limit is ${MAX_LENGTH}`);
  }
  let syntax: Syntax;
  try {
    // Each level of brackets enters two of the grammar's counted rules.
    syntax = parse(text, { flavour, maxDepth: 2 * MAX_DEPTH + 2, tooDeep: TOO_DEEP }) as Syntax;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw describe(error as ParserFault, text);
  }
  refuseDepth(syntax, text, 0);
  return syntax;
}

const TOO_DEEP = `the expression is nested more than ${MAX_DEPTH} deep`;

function describe({ expected, location, message }: ParserFault, text: string): ExpressionError {
  const { offset } = location.start;
  if (!expected) return new ExpressionError(message, text, offset);
  const wanted = new Set(expected.map((item) => (item.text ? `"${item.text}"` : (item.description ?? ''))));
  const choices = [...wanted].filter((choice) => choice !== '' && choice !== 'space');
  const word = /^(?:\w+|\S)/u.exec(text.slice(offset))?.[0];
  const found = word === undefined ? 'the expression ends' : `found "${word}"`;
  const what = wanted.has('a value') ? 'a value' : choices.join(' or ');
  return new ExpressionError(`expected ${what || 'something else'}, but ${found}`, text, offset);
}

/** A long chain such as `a + b + …` is as deep as it is long, without any brackets. */
function refuseDepth(node: Syntax, text: string, depth: number): void {
  if (depth > MAX_DEPTH) throw new ExpressionError(TOO_DEEP, text, node.at);
  const children = node.kind === 'quantifier' ? [node.list, node.body] : 'args' in node ? node.args : [];
  for (const child of children) refuseDepth(child, text, depth + 1);
}
