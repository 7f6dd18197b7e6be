import type Big from 'big.js';

export type Type =
  /** `other` is a value that can only be tested for equality and presence, such as a blob. */
  | { readonly kind: 'null' | 'boolean' | 'text' | 'float' | 'time' | 'duration' | 'other' }
  | DecimalType
  | { readonly kind: 'list'; readonly element: Type }
  | { readonly kind: 'record'; readonly members: ReadonlyMap<string, Type> };

/** An exact number, with at most `digits` digits before the point and `scale` after it. An integer has scale 0. */
export interface DecimalType {
  readonly kind: 'decimal';
  readonly digits: number;
  readonly scale: number;
  /** The engine holds it, and computes with it, past the usual 38 digits. Its shape is then only nominal. */
  readonly isUnbounded?: boolean;
}

/**
 * A value in the closure back end. A decimal is a `Big` and a float a `number`, never NaN. A time is a `bigint` of
 * microseconds since 1970 in UTC, and a duration a `bigint` of microseconds. In SQL too, a field must hold no NaN.
 */
export type Value = null | boolean | string | Big | number | bigint | Value[] | { [member: string]: Value };

export const NULL: Type = { kind: 'null' };
export const BOOLEAN: Type = { kind: 'boolean' };
export const TEXT: Type = { kind: 'text' };
export const FLOAT: Type = { kind: 'float' };
export const TIME: Type = { kind: 'time' };
export const DURATION: Type = { kind: 'duration' };
export const OTHER: Type = { kind: 'other' };

export const MAX_PRECISION = 38;

export function decimal(digits: number, scale: number): DecimalType {
  return { kind: 'decimal', digits: Math.max(0, Math.min(digits, MAX_PRECISION - scale)), scale };
}

export const INTEGER: DecimalType = decimal(19, 0);

/** The shape of a decimal argument, which may also be the null literal. */
export function shapeOf(type: Type | undefined): DecimalType {
  return type?.kind === 'decimal' ? type : decimal(1, 0);
}

/** The narrowest decimal that holds all of these. */
export function widest(types: readonly Type[]): DecimalType {
  return types
    .map(shapeOf)
    .reduce((a, b) => decimal(Math.max(a.digits, b.digits), Math.max(a.scale, b.scale)), shapeOf(undefined));
}

/** What text can be converted to. */
export type Family = 'number' | 'time' | 'boolean';

export function familyOf(kind: string): Family | undefined {
  if (kind === 'decimal' || kind === 'float') return 'number';
  return kind === 'time' || kind === 'boolean' ? kind : undefined;
}

/** A type's name in messages and docs. */
export function nameOf(kind: string): string {
  const names: Record<string, string> = {
    boolean: 'true or false',
    text: 'text',
    null: 'null',
    other: 'an opaque value',
  };
  return names[kind] ?? `a ${familyOf(kind) ?? kind}`;
}
