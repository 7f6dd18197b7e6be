import { type DecimalType, MAX_PRECISION } from './types.ts';

/** Standard SQL's quoting. These, and a dialect's own versions of them, are the only ways for a user's text into a query. */
export function quoteText(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  // A NUL would end the statement.
  return text.includes('\0') ? `(${quoted.replaceAll('\0', "' || chr(0) || '")})` : quoted;
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""').replaceAll('\0', '')}"`;
}

export function decimalSql({ digits, scale }: DecimalType): string {
  return `decimal(${Math.min(MAX_PRECISION, Math.max(1, digits + scale))}, ${scale})`;
}

/** A pattern that matches only this text. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** A pattern that must match all of a text. */
export const whole = (pattern: string): string => `^(?:${pattern})$`;
