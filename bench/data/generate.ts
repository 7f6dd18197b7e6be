import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import writeWorkbook from 'write-excel-file/node';
import { inWork } from '../paths.ts';
import { formatCount, progress } from '../report.ts';

export type Format = 'csv' | 'parquet' | 'jsonl' | 'csv.gz' | 'xlsx';

export interface Data {
  /** The file's name without its extension. */
  readonly name: string;
  /** A DuckDB query, which reads its size from the variable `rows`. */
  readonly query: string;
  readonly rows: number;
  /** How many files to spread the rows over. Default: 1. */
  readonly files?: number;
}

/** The path or glob of this data. It is written once, to a folder named after all that decides its content. */
export async function generate(data: Data, format: Format): Promise<string> {
  const digest = createHash('sha256').update(JSON.stringify(data)).digest('hex').slice(0, 8);
  const folder = inWork('data', `${data.name}-${data.rows}-${digest}-${format}`);
  if (!existsSync(folder)) {
    progress(`writing ${formatCount(data.rows)} rows of ${data.name} as ${format}`);
    const unfinished = `${folder}.unfinished`;
    rmSync(unfinished, { recursive: true, force: true });
    mkdirSync(unfinished, { recursive: true });
    await write(data, format, path.join(unfinished, data.name));
    renameSync(unfinished, folder);
  }
  return path.join(folder, `${data.name}${data.files ? '-*' : ''}.${format}`);
}

async function write({ query, rows, files }: Data, format: Format, stem: string): Promise<void> {
  const instance = await DuckDBInstance.create(':memory:', { temp_directory: inWork('spill') });
  const connection = await instance.connect();
  try {
    await connection.run(`set variable rows = ${rows}`);
    if (format === 'xlsx') return await writeSheet(connection, query, `${stem}.xlsx`);
    if (!files) return await copy(connection, query, `${stem}.${format}`);
    await connection.run(`create table whole as ${query}`);
    for (let i = 0; i < files; i++) {
      const [first, next] = [i, i + 1].map((part) => Math.floor((part * rows) / files));
      const file = `${stem}-${String(i).padStart(4, '0')}.${format}`;
      await copy(connection, `from whole where rowid >= ${first} and rowid < ${next}`, file);
    }
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** DuckDB takes the format and the compression from the extension. */
async function copy(connection: DuckDBConnection, query: string, file: string): Promise<void> {
  await connection.run(`copy (${query}) to '${file.replaceAll("'", "''")}'`);
}

async function writeSheet(connection: DuckDBConnection, query: string, file: string): Promise<void> {
  const result = await connection.runAndReadAll(query);
  const rows = result
    .getRowsJS()
    .map((row) => row.map((value) => (typeof value === 'bigint' ? Number(value) : (value as string | Date | null))));
  await writeWorkbook([result.columnNames(), ...rows], { dateFormat: 'yyyy-mm-dd hh:mm:ss' }).toFile(file);
}
