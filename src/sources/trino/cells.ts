import type { QueryResult } from 'trino-client';
import { QueryError } from '../query-error.ts';
import type { TextRow } from '../warehouse/warehouse.ts';

/** Results spell a few types differently from `information_schema`. */
export const typeName = (type: string): string =>
  type.replace(/"[^"]*"|INTERVAL \w+ TO \w+|decimal\(\d+, /g, (part) =>
    part.startsWith('"') ? part : part.toLowerCase().trimEnd(),
  );

/** A `bigint` arrives as a JSON number, which has been rounded by now if it was wide. */
function refuseRounded(_key: string, value: unknown): unknown {
  if (!Number.isInteger(value) || Number.isSafeInteger(value)) return value;
  throw new QueryError(
    'a whole number beyond 2^53 would be rounded on its way from Trino. Cast it to varchar',
    'query',
  );
}

function textOf(value: unknown, hasBigint: boolean): string | null {
  if (value === null || typeof value === 'string') return value;
  return Object.is(value, -0) ? '-0' : JSON.stringify(value, hasBigint ? refuseRounded : undefined);
}

export function textRows({ columns = [], data = [] }: QueryResult): TextRow[] {
  const hasBigint = columns.map(({ type }) => /\bbigint\b/.test(type));
  return data.map((row) => row.map((value, index) => textOf(value, hasBigint[index] ?? true)));
}
