import { QueryError } from '../query-error.ts';
import type { TextRow } from '../warehouse/warehouse.ts';

/** Warnings that come with a wrong or null value in place of the right one. */
const HARMFUL = new Set([
  1139, // A pattern was given up on.
  1260, // group_concat was cut.
  1264, // Out of range.
  1301, // A result was larger than max_allowed_packet.
  1441, // A date or time overflowed.
  1690, // Out of range.
  1916, // A conversion overflowed.
  1931, // The result may be incomplete.
]);

/** The same words are used for text that is no number, or no whole number, which a view may well cast on purpose. */
const OVERFLOWS = [
  /^Truncated incorrect (DECIMAL|DOUBLE) value: '[-+]?\d+(\.\d*)?(e[-+]?\d+)?(\.\.\.)?'/i,
  /^Truncated incorrect INTEGER value: '[-+]?(\d{19}|[\d.]+e\+?\d\d)/i,
  /^Truncated incorrect time value: '-?\d{3,}:\d\d:\d\d/i,
];

/** Takes the rows of `show warnings`. */
export function refuseHarmfulWarnings(warnings: readonly TextRow[]): void {
  for (const [level, code, message] of warnings) {
    if (level === 'Error' || HARMFUL.has(Number(code)) || OVERFLOWS.some((words) => words.test(message ?? ''))) {
      throw new QueryError(`the server could not compute a value exactly (${message})`, 'data');
    }
  }
}
