import type { Expression } from '../tree.ts';
import { BOOLEAN, NULL, type Type, widest } from '../types.ts';
import { atLeast, type FunctionDefinition, type Parameter, strict } from './definition.ts';

/** The type of arguments that were converted to one type. */
export function sharedType(args: readonly Expression[]): Type {
  const types = args.map((arg) => arg.type).filter((type) => type.kind !== 'null');
  return types[0]?.kind === 'decimal' ? widest(types) : (types[0] ?? NULL);
}

function junction(name: 'and' | 'or', description: string): FunctionDefinition {
  const decisive = name === 'or';
  return {
    name,
    docs: [`a ${name} b`, description],
    parameters: atLeast(1, 'boolean'),
    returns: BOOLEAN,
    sql: (args) => args.join(` ${name} `),
    js: (args) => (row) => {
      let result: boolean | null = !decisive;
      for (const arg of args) {
        const value = arg(row);
        if (value === decisive) return decisive;
        if (value === null) result = null;
      }
      return result;
    },
  };
}

/** `if` takes condition and result pairs, and then perhaps a default. */
const isCondition = (index: number, count: number): boolean => index % 2 === 0 && index < count - 1;

export const logicFunctions: FunctionDefinition[] = [
  junction('and', 'False if any side is false, else unknown if any is unknown.'),
  junction('or', 'True if any side is true, else unknown if any is unknown.'),
  {
    name: 'not',
    docs: ['not a', 'The opposite. Unknown stays unknown.'],
    parameters: ['boolean'],
    returns: BOOLEAN,
    sql: ([a]) => `not ${a}`,
    js: strict((a: boolean) => !a),
  },
  {
    name: 'exists',
    docs: ['a exists, a is not null, a is null', 'Whether there is a value. Never unknown.'],
    parameters: ['any'],
    returns: BOOLEAN,
    sql: ([a]) => `${a} is not null`,
    js:
      ([a]) =>
      (row) =>
        a(row) !== null,
  },
  {
    name: 'if',
    docs: [
      "if c then a else b, case when c then a … else b end, map(v: 'k'=a, …, default=b)",
      'The result of the first true condition, else the default, else null.',
    ],
    parameters: (count) =>
      count < 2
        ? undefined
        : Array.from({ length: count }, (_, i): Parameter => (isCondition(i, count) ? 'boolean' : 'same')),
    returns: (args) => sharedType(args.filter((_, i) => !isCondition(i, args.length))),
    sql: (args) => {
      const keyword = (i: number): string => (i % 2 ? 'then' : isCondition(i, args.length) ? 'when' : 'else');
      return `case ${args.map((arg, i) => `${keyword(i)} ${arg}`).join(' ')} end`;
    },
    js: (args) => (row) => {
      let at = 0;
      while (isCondition(at, args.length)) {
        if (args[at]?.(row) === true) return args[at + 1]?.(row) ?? null;
        at += 2;
      }
      return args[at]?.(row) ?? null;
    },
  },
  {
    name: 'coalesce',
    docs: ['coalesce(a, b, …)', 'The first argument that has a value.'],
    parameters: atLeast(1, 'same'),
    returns: sharedType,
    sql: (args) => (args.length > 1 ? `coalesce(${args.join(', ')})` : args[0]),
    js: (args) => (row) => {
      for (const arg of args) {
        const value = arg(row);
        if (value !== null) return value;
      }
      return null;
    },
  },
];
