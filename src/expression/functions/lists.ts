import Big from 'big.js';
import { integerOf, textOf } from '../literals.ts';
import { quoteText, using, withoutNaN } from '../sql-text.ts';
import type { Expression } from '../tree.ts';
import { BOOLEAN, decimal, INTEGER, NULL, type Type, type Value } from '../types.ts';
import { notNaN } from './arithmetic.ts';
import { comparator, extreme } from './comparison.ts';
import { type FunctionDefinition, native, strict, strictAt } from './definition.ts';

export function elementType(list: Expression | undefined): Type {
  return list?.type.kind === 'list' ? list.type.element : NULL;
}

const present = (sql: string, type: Type): string => (type.kind === 'float' ? withoutNaN(sql) : sql);
const presentElements = (list: string, type: Type): string =>
  type.kind === 'float' ? `list_filter(${list}, lambda item: not isnan(item))` : list;

/** `or` and `and` over a list of truth values. */
function quantifier(name: 'any' | 'all', description: string): FunctionDefinition {
  const decisive = name === 'any';
  return {
    name,
    docs: [`list ${name} (condition)`, description],
    parameters: ['list'],
    returns: (args) => (elementType(args[0]).kind === 'boolean' ? BOOLEAN : undefined),
    sql: ([list]) =>
      using(
        list,
        (truths) =>
          `case when list_contains(${truths}, ${decisive}) then ${decisive} when list_count(${truths}) = len(${truths}) then ${!decisive} end`,
      ),
    js: strict((truths: Value[]) => (truths.includes(decisive) ? decisive : truths.includes(null) ? null : !decisive)),
  };
}

function extremeElement(name: 'min' | 'max', sign: 1 | -1): FunctionDefinition {
  return {
    name,
    parameters: ['list'],
    returns: ([list]) => elementType(list),
    sql: ([list], { type }) => `list_${name}(${presentElements(list, type)})`,
    js: strictAt(
      ({ type }) =>
        (list: Value[]) =>
          extreme(list, comparator(type), sign),
    ),
  };
}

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
    sql: native('len'),
    js: strict((list: Value[]) => new Big(list.length)),
  },
  {
    name: 'count',
    docs: ['count(list)', 'How many elements have a value.'],
    parameters: ['list'],
    returns: INTEGER,
    sql: ([list], { args }) => `list_count(${presentElements(list, elementType(args[0]))})`,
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
    sql: ([list], { type }) => present(`list_sum(${presentElements(list, type)})`, type),
    js: strictAt(({ type }) => (list: Value[]) => {
      const numbers = list.filter((element) => element !== null);
      if (numbers.length === 0) return null;
      if (type.kind === 'float') return notNaN((numbers as number[]).reduce((a, b) => a + b));
      return (numbers as Big[]).reduce((a, b) => a.plus(b));
    }),
  },
  {
    name: '[]',
    docs: ['list[0], record.name, record[key]', 'An element, counted from 0, or a member. Null if it is absent.'],
    parameters: ['list', 'decimal'],
    returns: ([list]) => elementType(list),
    sql: ([list], { args, type }) => present(`${list}[${(integerOf(args[1]) ?? 0) + 1}]`, type),
    js: strict((list: Value[], index: Big) => list[Number(index)]),
  },
  {
    name: '[]',
    parameters: ['record', 'text'],
    returns: ([record, name]) =>
      record?.type.kind === 'record' ? record.type.members.get(textOf(name) ?? '') : undefined,
    sql: ([record], { args, type }) => present(`struct_extract(${record}, ${quoteText(textOf(args[1]) ?? '')})`, type),
    js: strict((record: Record<string, Value>, name: string) => (Object.hasOwn(record, name) ? record[name] : null)),
  },
];
