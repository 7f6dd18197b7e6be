import { quoteName } from '../../expression/sql-text.ts';
import { BOOLEAN, decimal, FLOAT, TEXT, type Type } from '../../expression/types.ts';

/** The shape of JSON values: a scalar's type, an array's element, or the columns of an object. */
export type Structure = 'null' | 'boolean' | 'integer' | 'number' | 'text' | [Structure] | Map<string, Structure>;

const SCALARS: Record<string, Structure> = {
  NULL: 'null',
  BOOLEAN: 'boolean',
  BIGINT: 'integer',
  UBIGINT: 'integer',
  HUGEINT: 'integer',
  DOUBLE: 'number',
};
const MAX_NESTING = 32;

/** From what the engine's `json_structure` prints. What is nested deeper than the limit stays JSON text. */
export function parseStructure(printed: unknown, depth = 0): Structure {
  if (typeof printed === 'string') return SCALARS[printed] ?? 'text';
  if (depth >= MAX_NESTING) return 'text';
  if (Array.isArray(printed)) return [parseStructure(printed[0], depth + 1)];
  return new Map(Object.entries(printed as object).map(([key, member]) => [key, parseStructure(member, depth + 1)]));
}

/** A structure that holds both. Values of unlike kinds are read as text, but one stray scalar does not hide an object's members. */
export function mergeStructures(a: Structure, b: Structure, isInArray = false): Structure {
  if (a === 'null' || a === b) return b;
  if (b === 'null') return a;
  if (Array.isArray(a) && Array.isArray(b)) return [mergeStructures(a[0], b[0], true)];
  if (a instanceof Map && b instanceof Map) {
    for (const [key, member] of b) a.set(key, mergeStructures(a.get(key) ?? 'null', member, isInArray));
    return a;
  }
  if (!isInArray && (a instanceof Map || b instanceof Map)) return a instanceof Map ? a : b;
  return [a, b].every((kind) => kind === 'integer' || kind === 'number') ? 'number' : 'text';
}

/** The type of what is inside an array, in the expression language and in SQL. */
export function nestedType(structure: Structure): { type: Type; sql: string } {
  if (Array.isArray(structure)) {
    const { type, sql } = nestedType(structure[0]);
    return { type: { kind: 'list', element: type }, sql: `${sql}[]` };
  }
  if (structure instanceof Map) {
    const members = [...structure].map(([name, member]) => ({ name, ...nestedType(member) }));
    const fitsStruct =
      members.length > 0 && new Set(['', ...members.map(({ name }) => name.toLowerCase())]).size > members.length;
    if (!fitsStruct) return { type: TEXT, sql: 'varchar' };
    return {
      type: { kind: 'record', members: new Map(members.map(({ name, type }) => [name, type])) },
      sql: `struct(${members.map(({ name, sql }) => `${quoteName(name)} ${sql}`).join(', ')})`,
    };
  }
  if (structure === 'boolean') return { type: BOOLEAN, sql: 'boolean' };
  if (structure === 'integer') return { type: decimal(20, 0), sql: 'decimal(20, 0)' };
  return structure === 'number' ? { type: FLOAT, sql: 'double' } : { type: TEXT, sql: 'varchar' };
}
