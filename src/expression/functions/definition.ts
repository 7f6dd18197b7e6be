import type { Dialect } from '../dialect.ts';
import type { Expression } from '../tree.ts';
import type { Type, Value } from '../types.ts';

/**
 * What an argument must be. The arguments marked `same` are converted to one type; `ordered` does the same for a
 * function that ranks them. `printed` takes any single value, as text.
 */
export type Parameter = Exclude<Type['kind'], 'null' | 'other'> | 'same' | 'ordered' | 'printed' | 'any';

/** The call that is being printed or compiled. */
export interface Site {
  readonly args: readonly Expression[];
  readonly type: Type;
}

export interface SqlSite extends Site {
  readonly dialect: Dialect;
}

/** Values by field `ref`. An absent one is null. */
export type Row = Readonly<Record<string, Value | undefined>>;
export type Closure = (row: Row) => Value;

/** Arguments by position. Only those that `parameters` declares are present. */
type Arguments<T> = readonly [T, T, T, ...T[]];

export type Printer = (args: Arguments<string>, site: SqlSite) => string;

/** One function or operator, for one set of argument types. Its two implementations must give the same answers. */
export interface FunctionDefinition {
  readonly name: string;
  /** How it is written, and what it means. Further overloads and internal helpers have none. */
  readonly docs?: readonly [usage: string, description: string];
  readonly parameters: readonly Parameter[] | ((count: number) => readonly Parameter[] | undefined);
  /** May throw an `AssayError` to refuse the arguments, or return undefined to leave them to another overload. */
  readonly returns: Type | ((args: readonly Expression[]) => Type | undefined);
  /** For any engine whose dialect lists no exception. Absent where engines have no SQL in common. */
  readonly sql?: Printer;
  readonly js: (args: Arguments<Closure>, site: Site) => Closure;
}

export function atLeast(minimum: number, parameter: Parameter): (count: number) => Parameter[] | undefined {
  return (count) => (count >= minimum ? new Array(count).fill(parameter) : undefined);
}

/** An implementation that is null when any argument is. */
export function strict(compute: (...values: never[]) => Value | undefined): FunctionDefinition['js'] {
  const apply = compute as (...values: Value[]) => Value | undefined;
  return (args) => (row) => {
    const values = args.map((arg) => arg(row));
    return values.includes(null) ? null : (apply(...values) ?? null);
  };
}

/** As `strict`, for an implementation that depends on the call's types or constants. */
export function strictAt(prepare: (site: Site) => (...values: never[]) => Value | undefined): FunctionDefinition['js'] {
  return (args, site) => strict(prepare(site))(args, site);
}

/** SQL that calls the engine's function of this name with the same arguments. */
export function native(name: string): Printer {
  return (args) => `${name}(${args.join(', ')})`;
}
