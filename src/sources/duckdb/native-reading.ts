import type { DuckDBMaterializedResult } from '@duckdb/node-api';
import { decimalSql, quoteText } from '../../expression/sql-text.ts';
import type { DecimalType } from '../../expression/types.ts';
import type { NativeReading, Shortcut } from '../text/native.ts';
import { FAST_PRECISION } from '../text/sample.ts';

const QUICK_DIGITS = 12;

/**
 * A test that is much cheaper than a pattern, and that most positive values pass. Text that a cast rounded has more
 * digits than the result can hold, so a cast was exact if the text is no longer than the result's digits and places.
 * A power of ten is left out, since rounding up to one gains a digit.
 */
function quickNumber(text: string, shape: DecimalType): Shortcut | undefined {
  const { digits, scale } = shape;
  if (digits + scale > FAST_PRECISION) return undefined;
  const places = scale > 0 ? scale + 1 : 0;
  const leastByLength = Array.from(
    { length: Math.min(QUICK_DIGITS, FAST_PRECISION - scale) + places },
    (_, i) => 10 ** Math.max(0, i - places),
  );
  const least = `cast([${leastByLength.join(', ')}] as decimal(${FAST_PRECISION}, ${scale})[])[strlen(${text})]`;
  return {
    value: `try_cast(${text} as ${decimalSql(shape)})`,
    isRight: (cast) => `${cast} > ${least} and not contains(${text}, '_')`,
  };
}

const IN_UTC = /^\d{4}-\d\d-\d\d(?:([T ])\d\d:\d\d(:\d\d)?(\.\d{1,6})?(Z| UTC|\+00(?::?00)?)?)?$/;

/** Most values have the shape of the first, and parsing just that is much cheaper than the full pattern. */
function quickTime(text: string, values: Iterable<string>): Shortcut | undefined {
  const [usual, separator, seconds, fraction, zone = ''] =
    IN_UTC.exec([...values].find((value) => IN_UTC.test(value)) ?? '') ?? [];
  if (usual === undefined) return undefined;
  const format = `%Y-%m-%d${separator ? `${separator}%H:%M` : ''}${seconds ? ':%S' : ''}${fraction ? '.%f' : ''}${zone}`;
  return {
    value: `try_strptime(${text}, '${format}')`,
    // The parser alone would take a short year, and reads "infinity" as 1900.
    isRight: (parsed) => `strlen(${text}) = ${usual.length} and ${parsed} > timestamp '1900-01-01'`,
  };
}

export function nativeReading(run: (sql: string) => Promise<DuckDBMaterializedResult>): NativeReading {
  return {
    raise: (message) => `error(${quoteText(message)})`,
    strptime: (text, formats) => `cast(try_strptime(${text}, [${formats.map(quoteText).join(', ')}]) as timestamp)`,
    quickNumber,
    quickTime,
    async queryColumns(sql) {
      const chunks = await (await run(sql)).fetchAllChunks();
      return (index) => chunks.flatMap((chunk) => chunk.getColumnValues(index) as (string | null)[]);
    },
  };
}
