import type { DuckDBType } from '@duckdb/node-api';
import { AssayError } from '../../expression/errors.ts';
import { quoteText } from '../../expression/sql-text.ts';
import type { Dataset } from '../dataset.ts';
import { typedColumns } from '../duckdb/columns.ts';
import type { Session } from '../duckdb/session.ts';
import { QueryError } from '../query-error.ts';
import { type DataFile, pathsSql } from './locate.ts';

/** A position is the file's index, then the row's number in these low bits. */
const ROW_BITS = 40n;

/** A dictionary-encoded column takes under this many bytes a value; plain text takes at least five. */
const REPETITIVE_BYTES = 3;

export async function openParquet(session: Session, files: readonly DataFile[]): Promise<Dataset> {
  const paths = pathsSql(files);
  const isPartitioned = files.length > 1 && files.every(({ label }) => /(^|\/)[^/=]+=[^/]*\//.test(label));
  const reader = `read_parquet(${paths}, union_by_name = ${files.length > 1}, hive_partitioning = ${isPartitioned}${isPartitioned ? ', hive_types_autocast = false' : ''})`;
  const stored = await session.describe(reader).catch((error: unknown) => {
    if (!(error instanceof QueryError)) throw error;
    throw new AssayError(`not a whole Parquet file; it may be truncated: ${error.message}`);
  });
  if (files.length > 1) await refuseRounding(session, paths, stored);
  const reserved = stored.find(({ name }) => /^(file_row_number|file_index)$/i.test(name));
  const { columns, selectList } = typedColumns(stored, { mayHaveCollations: false });
  const dataset = { columns, files: files.map(({ label }) => label), notes: [] };

  // A column of that name hides the reader's own, so each file is read in order and its rows are counted.
  if (reserved) {
    const file =
      reserved.name.toLowerCase() === 'file_index'
        ? `list_position(${paths}, stored_rows.filename) - 1`
        : 'stored_rows.file_index';
    return {
      ...dataset,
      rows: `(select ${selectList}, cast(${file} as integer) as file from ${reader} as stored_rows)`,
    };
  }

  const file = files.length > 1 ? 'cast(stored_rows.file_index as bigint)' : '0';
  const pos =
    files.length > 1 ? `(${file} << ${ROW_BITS}) + stored_rows.file_row_number` : 'stored_rows.file_row_number';
  return {
    ...dataset,
    rows: `(select ${selectList}, ${file} as file, stored_rows.file_row_number as file_row, ${pos} as pos from ${reader} as stored_rows)`,
    columnar: {
      at(positions) {
        const among = (numbers: readonly bigint[]): string => `in (${[...new Set(numbers)].join(', ')})`;
        const inRows = `file_row ${among(positions.map((position) => position % (1n << ROW_BITS)))}`;
        if (files.length === 1) return inRows;
        return `${inRows} and file ${among(positions.map((position) => position >> ROW_BITS))} and pos ${among(positions)}`;
      },
      async repetitiveColumns() {
        const names = await session.query<[string]>(
          `select replace(path_in_schema, ', ', '.') from parquet_metadata(${pathsSql(files.slice(0, 1))})
           group by all having sum(total_uncompressed_size) < ${REPETITIVE_BYTES} * sum(num_values)`,
        );
        const repetitive = new Set(names.flat());
        return new Set(columns.filter(({ name }) => repetitive.has(name)).map(({ ref }) => ref));
      },
    },
  };
}

/** A column of integers in one file and floats in another is read as floats, which cannot hold every integer. */
async function refuseRounding(
  session: Session,
  paths: string,
  stored: readonly { name: string; type: DuckDBType }[],
): Promise<void> {
  const floats = stored.filter(({ type }) => /^(DOUBLE|FLOAT)$/.test(type.toString()));
  if (floats.length === 0) return;
  const exactUpTo = floats.map(
    ({ name, type }) => `when ${quoteText(name)} then ${type.toString() === 'FLOAT' ? 2 ** 24 : 2 ** 53}`,
  );
  const [[name, file] = []] = await session.query(`
    select path_in_schema, file_name from parquet_metadata(${paths}) where type like 'INT%' and
      greatest(abs(try_cast(stats_min_value as hugeint)), abs(try_cast(stats_max_value as hugeint))) > case path_in_schema ${exactUpTo.join(' ')} end
    limit 1`);
  if (name)
    throw new AssayError(
      `column "${name}" holds floats in some files, and in ${file} integers too large for them. Check those files apart`,
    );
}
