import Big from 'big.js';
import { measureDecimal, parseDecimal } from './decimal.ts';
import { parseDuration, parseTime } from './time.ts';
import type { Expression, Literal } from './tree.ts';
import { BOOLEAN, DURATION, decimal, FLOAT, MAX_PRECISION, NULL, TEXT, TIME, type Type, type Value } from './types.ts';

export const TRUE_WORDS: readonly string[] = ['true', 't', 'yes', 'y', '1'];
export const FALSE_WORDS: readonly string[] = ['false', 'f', 'no', 'n', '0'];

export function typedLiteral(type: Type, value: Value): Literal {
  return { kind: 'literal', type, value };
}

/** A JavaScript number is taken as the decimal that it prints as. What no decimal can hold becomes a float. */
export function literal(value: null | boolean | string | number | Big): Literal {
  if (value === null) return typedLiteral(NULL, null);
  if (typeof value === 'boolean') return typedLiteral(BOOLEAN, value);
  if (typeof value === 'string') return typedLiteral(TEXT, value);
  if (typeof value === 'number' && !Number.isFinite(value)) return typedLiteral(FLOAT, value);
  const exact = new Big(value);
  const { digits, scale } = measureDecimal(exact);
  if (digits + scale > MAX_PRECISION) return typedLiteral(FLOAT, Number(exact));
  return typedLiteral(decimal(digits, scale), exact);
}

export function parseBoolean(text: string): boolean | undefined {
  const word = text.toLowerCase();
  if (TRUE_WORDS.includes(word)) return true;
  return FALSE_WORDS.includes(word) ? false : undefined;
}

export type LiteralForm = 'number' | 'time' | 'boolean' | 'duration';

/** Undefined when the text is not of that form. */
export function parseLiteral(text: string, form: LiteralForm): Literal | undefined {
  if (form === 'number' || form === 'boolean') {
    const value = form === 'number' ? parseDecimal(text) : parseBoolean(text);
    return value === undefined ? undefined : literal(value);
  }
  const micros = form === 'time' ? parseTime(text) : parseDuration(text);
  return micros === undefined ? undefined : typedLiteral(form === 'time' ? TIME : DURATION, micros);
}

export function textOf(expression: Expression | undefined): string | undefined {
  return expression?.kind === 'literal' && typeof expression.value === 'string' ? expression.value : undefined;
}

export function integerOf(expression: Expression | undefined): number | undefined {
  const isInteger = expression?.kind === 'literal' && expression.type.kind === 'decimal' && expression.type.scale === 0;
  return isInteger ? Number(expression.value) : undefined;
}
