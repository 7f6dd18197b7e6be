import Big from 'big.js';
import { withinPrecision } from '../decimal.ts';
import { integerOf, textOf } from '../literals.ts';
import type { Expression } from '../tree.ts';
import { BOOLEAN, decimal, INTEGER, NULL, shapeOf, type Type, type Value } from '../types.ts';
import { notNaN } from './arithmetic.ts';
import { comparator, extreme } from './comparison.ts';
import { type FunctionDefinition, strict, strictAt } from './definition.ts';

export function elementType(list: Expression | undefined): Type {
  return list?.type.kind === 'list' ? list.type.element : NULL;
}

/** Which element `list[index]` means, counted from 1 as SQL does. */
export const elementNumber = (args: readonly Expression[]): number => (integerOf(args[1]) ?? 0) + 1;

/** `or` and `and` over a list of truth values. */
function quantifier(name: 'any' | 'all', description: string): FunctionDefinition {
  const decisive = name === 'any';
  return {
    name,
    docs: [`list ${name} (condition)`, description],
    parameters: ['list'],
    returns: (args) => (elementType(args[0]).kind === 'boolean' ? BOOLEAN : undefined),
    js: strict((truths: Value[]) => (truths.includes(decisive) ? decisive : truths.includes(null) ? null : !decisive)),
  };
}

function extremeElement(name: 'min' | 'max', sign: 1 | -1): FunctionDefinition {
  return {
    name,
    parameters: ['list'],
    returns: ([list]) => {
      const type = elementType(list);
      return type.kind === 'list' || type.kind === 'record' ? undefined : type;
    },
    js: strictAt(
      ({ type }) =>
        (list: Value[]) =>
          extreme(list, comparator(type), sign),
    ),
  };
}

/** Engines have no SQL for lists in common, so each dialect gives its own. */
export const listFunctions: FunctionDefinition[] = [
  quantifier(
    'any',
    "Whether the condition holds for some element. Inside it, `~` is the element, and a record's members are names.",
  ),
  quantifier('all', 'Whether the condition holds for every element. True for an empty list.'),
  extremeElement('min', -1),
  extremeElement('max', 1),
  {
    name: 'length',
    parameters: ['list'],
    returns: INTEGER,
    js: strict((list: Value[]) => new Big(list.length)),
  },
  {
    name: 'count',
    docs: ['count(list)', 'How many elements have a value.'],
    parameters: ['list'],
    returns: INTEGER,
    js: strict((list: Value[]) => new Big(list.filter((element) => element !== null).length)),
  },
  {
    name: 'sum',
    docs: [
      'sum(a, b, …), sum(list), average(a, b, …), average(list)',
      'Of the numbers that are present. Null if none is.',
    ],
    parameters: ['list'],
    returns: ([list]) => {
      const type = elementType(list);
      if (type.kind === 'decimal') return decimal(type.digits + 9, type.scale);
      return type.kind === 'float' ? type : undefined;
    },
    js: strictAt(({ type }) => (list: Value[]) => {
      const numbers = list.filter((element) => element !== null);
      if (numbers.length === 0) return null;
      if (type.kind === 'float') return notNaN((numbers as number[]).reduce((a, b) => a + b));
      const total = (numbers as Big[]).reduce((a, b) => a.plus(b));
      return withinPrecision(total, shapeOf(type).scale);
    }),
  },
  {
    name: '[]',
    docs: ['list[0], record.name, record[key]', 'An element, counted from 0, or a member. Null if it is absent.'],
    parameters: ['list', 'decimal'],
    returns: ([list]) => elementType(list),
    js: strict((list: Value[], index: Big) => list[Number(index)]),
  },
  {
    name: '[]',
    parameters: ['record', 'text'],
    returns: ([record, name]) =>
      record?.type.kind === 'record' ? record.type.members.get(textOf(name) ?? '') : undefined,
    js: strict((record: Record<string, Value>, name: string) => (Object.hasOwn(record, name) ? record[name] : null)),
  },
];
