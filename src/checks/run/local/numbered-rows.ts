import type { Session } from '../../../sources/duckdb/session.ts';
import type { Plan } from '../plan.ts';
import type { SampledRow, Scan, ScanRequest } from '../scan.ts';
import type { Slots } from '../verdicts.ts';

/** Checks whose verdicts are counted by one query. */
export interface Batch {
  readonly plans: readonly Plan[];
  /** At least the rows that any of them did not pass, with `focus` and each verdict. */
  rows(): string | Promise<string>;
  /** Set where a row of the batch stands for `weight` rows of the dataset, and has no `pos`. */
  readonly isWeighted?: boolean;
}

/** A dataset in the local engine, where every row has a number, `pos`, by which it can be fetched later. */
export interface NumberedRows {
  readonly slots: Slots;
  /** Every row: `pos`, `focus`, and these checks' verdicts and values, as `slots` names them. */
  rowsOf(plans: readonly Plan[]): string;
  readonly counts: Scan['counts'];
  readonly batches: readonly Batch[];
  /** Whether a query for each check's aggregates is cheaper than one for all. */
  readonly prefersNarrowQueries: boolean;
  /** Every row: `pos`, the `listed` columns as `p0`, `p1` and so on, and for files `file` and `file_row`. */
  readonly printed: string;
  fetch(positions: readonly bigint[]): Promise<Map<bigint, SampledRow>>;
}

/** SQL for a sampled row as one value, a JSON array. */
export const packedCells = ({ cells }: ScanRequest): string =>
  `cast(to_json(cast([${cells.join(', ')}] as varchar[])) as varchar)`;

/** `rows` has the dataset's columns, and a row's place. */
export function printedRows({ table, listed }: ScanRequest, rows: string): string {
  const cells = listed.map((column, i) => `${table.dialect.print(column)} as p${i}`);
  return `(select ${['pos', 'file', 'file_row', ...cells].join(', ')} from ${rows})`;
}

/** The query gives `pos`, `file`, `file_row` and the packed cells. */
export async function fetchRows(local: Session, query: string): Promise<Map<bigint, SampledRow>> {
  const rows = await local.query<[bigint, number | bigint, bigint, string]>(query);
  return new Map(
    rows.map(([pos, file, row, cells]) => [
      pos,
      { place: { file: Number(file), row: Number(row) + 1 }, cells: JSON.parse(cells) },
    ]),
  );
}
