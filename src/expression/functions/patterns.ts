import { RE2JS } from 're2js';
import { AssayError, messageOf } from '../errors.ts';
import { integerOf, textOf } from '../literals.ts';
import { escapePattern } from '../sql-text.ts';
import type { Expression } from '../tree.ts';
import { BOOLEAN, TEXT, type Type } from '../types.ts';
import { type FunctionDefinition, strictAt } from './definition.ts';

/** Users' patterns run on RE2, in linear time. */
const compile = (pattern: string): RE2JS => RE2JS.compile(pattern);

/** Why a pattern is not valid RE2, if it is not. */
export function patternFault(pattern: string): string | undefined {
  try {
    compile(pattern);
    return undefined;
  } catch (error) {
    const hint = /\(\?<?[=!]|\\[1-9]/.test(pattern)
      ? '. Patterns are RE2, which has no look-around or back-references'
      : '';
    return messageOf(error).replace(/^error parsing regexp: /, '') + hint;
  }
}

function patternOf(args: readonly Expression[]): string {
  const pattern = textOf(args[1]);
  if (pattern === undefined) throw new AssayError('a pattern must be constant text');
  return pattern;
}

function givenValidPattern(type: Type): (args: readonly Expression[]) => Type {
  return (args) => {
    const fault = patternFault(patternOf(args));
    if (fault) throw new AssayError(`the pattern is not valid: ${fault}`);
    return type;
  };
}

function groupOf(args: readonly Expression[]): number {
  const group = args.length > 2 ? integerOf(args[2]) : 0;
  const groups = Math.min(9, compile(patternOf(args)).groupCount());
  if (group === undefined || group < 0 || group > groups) {
    throw new AssayError(`extract needs a constant group, from 0 to ${groups}`);
  }
  return group;
}

/** The pattern that means the same as a `like` pattern. */
export function likeToPattern(like: string): string {
  const parts = Array.from(like, (character) => ({ '%': '.*', _: '.' })[character] ?? escapePattern(character));
  return `(?s)^${parts.join('')}$`;
}

export const patternFunctions: FunctionDefinition[] = [
  {
    name: 'matches',
    docs: [
      "text matches 'pattern', matches(text, 'pattern'), text like 'a%'",
      'Whether an RE2 pattern is found anywhere in the text. `like` matches all of it, with `%` and `_`.',
    ],
    parameters: ['text', 'text'],
    returns: givenValidPattern(BOOLEAN),
    sql: ([text], { args, dialect }) => dialect.patterns.matches(text, patternOf(args)),
    js: strictAt(({ args }) => {
      const pattern = compile(patternOf(args));
      return (text: string) => pattern.matcher(text).find();
    }),
  },
  {
    name: 'extract',
    docs: [
      "extract(text, 'pattern'), extract(text, 'pattern', group)",
      'The first match, or one of its groups. Null if that is absent or empty.',
    ],
    parameters: (count) => (count === 2 || count === 3 ? ['text', 'text', 'decimal'] : undefined),
    returns: (args) => {
      givenValidPattern(TEXT)(args);
      groupOf(args);
      return TEXT;
    },
    sql: ([text], { args, dialect }) => dialect.patterns.extract(text, patternOf(args), groupOf(args)),
    js: strictAt(({ args }) => {
      const [pattern, group] = [compile(patternOf(args)), groupOf(args)];
      return (text: string) => {
        const matcher = pattern.matcher(text);
        return (matcher.find() && matcher.group(group)) || null;
      };
    }),
  },
];
