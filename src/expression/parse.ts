import { AssayError, ExpressionError } from './errors.ts';
import { parse } from './grammar.generated.js';
import { childrenOf, type Flavour, type Syntax } from './syntax.ts';

export const MAX_LENGTH = 20_000;
export const MAX_DEPTH = 100;
const TOO_DEEP = `the expression is nested more than ${MAX_DEPTH} deep`;

interface ParserFault extends SyntaxError {
  expected: [{ description: string }] | null;
  location: { start: { offset: number } };
}

/** Throws an `ExpressionError` that points at the fault. */
export function parseExpression(text: string, flavour: Flavour = 'assay'): Syntax {
  if (text.length > MAX_LENGTH) {
    throw new AssayError(`the expression has ${text.length} characters; the limit is ${MAX_LENGTH}`);
  }
  let syntax: Syntax;
  try {
    syntax = parse(text, { flavour, maxDepth: MAX_DEPTH, tooDeep: TOO_DEEP }) as Syntax;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw describe(error as ParserFault, text);
  }
  refuseDepth(syntax, text, 0);
  return syntax;
}

function describe({ expected, location, message }: ParserFault, text: string): ExpressionError {
  const { offset } = location.start;
  if (!expected) return new ExpressionError(message, text, offset);
  const word = /^(?:\w+|.)/su.exec(text.slice(offset))?.[0];
  const found = word === undefined ? 'the expression ends' : `found "${word}"`;
  return new ExpressionError(`expected ${expected[0].description}, but ${found}`, text, offset);
}

/** A long chain such as `a + b + …` is as deep as it is long, without any brackets. */
function refuseDepth(node: Syntax, text: string, depth: number): void {
  if (depth > MAX_DEPTH) throw new ExpressionError(TOO_DEEP, text, node.at);
  for (const child of childrenOf(node)) refuseDepth(child, text, depth + 1);
}
