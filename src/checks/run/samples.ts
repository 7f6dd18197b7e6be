import { AssayError } from '../../expression/errors.ts';
import { toSql } from '../../expression/to-sql.ts';
import type { Field } from '../../expression/tree.ts';
import { nameOf } from '../../expression/types.ts';
import type { Column } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import { printSql, report } from '../../sources/reported.ts';
import type { Table } from '../../sources/table.ts';
import type { Breach } from '../results.ts';
import type { Measured } from './measure.ts';
import type { Plan } from './plan.ts';
import type { FetchedRow, Scan } from './scan.ts';

/** How a row leaves the engine: its unmasked columns, then whether each converted field failed to convert. */
export class RowPrinter {
  readonly columns: readonly Column[];
  readonly #table: Table;
  readonly #converted: readonly Field[];

  constructor(table: Table, plans: readonly Plan[]) {
    this.columns = table.columns.filter((column) => !table.isMasked(column));
    this.#table = table;
    this.#converted = [...new Set(plans.flatMap(({ converted }) => converted))];
  }

  get sql(): string {
    const flags = this.#converted.flatMap(({ unconvertible }) =>
      unconvertible ? `cast(${toSql(unconvertible)} as varchar)` : [],
    );
    return `cast(to_json(cast([${[...this.columns.map(printSql), ...flags].join(', ')}] as varchar[])) as varchar)`;
  }

  breach({ file, row, printed }: FetchedRow, { converted }: Plan): Breach {
    const { files } = this.#table.dataset;
    const cells: (string | null)[] = JSON.parse(printed);
    const failed = converted.filter((field) => cells[this.columns.length + this.#converted.indexOf(field)] === 'true');
    const wanted = (field: Field): string =>
      this.#table.declaration(this.#table.column(field.name))?.type === 'integer'
        ? 'an integer'
        : nameOf(field.type.kind);
    return {
      row: files.length > 0 ? row : null,
      ...(files.length > 1 && { file: files[file] }),
      values: valuesOf(this.columns, cells),
      ...(failed.length > 0 && {
        note: failed
          .map((field) => `${field.name} is not ${wanted(field).replace('a time', 'a date or time')}`)
          .join('; '),
      }),
    };
  }
}

function valuesOf(columns: readonly Column[], cells: readonly (string | null)[]): Breach['values'] {
  return Object.fromEntries(columns.map((column, i) => [column.name, report(cells[i] ?? null, column)]));
}

function firstBreaches({ tally, compared }: Measured, size: number): NonNullable<Measured['compared']>['first'] {
  return [...tally.positions.map((pos) => ({ pos })), ...(compared?.first ?? [])]
    .sort((a, b) => Number(a.pos - b.pos))
    .slice(0, size);
}

/** Fetches the sampled rows of all checks at once. */
export async function fetchSampledRows(all: readonly Measured[], size: number): Promise<Map<bigint, FetchedRow>> {
  const wanted = new Map<Scan, Set<bigint>>();
  for (const measured of all)
    for (const { pos } of firstBreaches(measured, size))
      wanted.set(measured.scan, (wanted.get(measured.scan) ?? new Set<bigint>()).add(pos));
  const rows = new Map<bigint, FetchedRow>();
  for (const [scan, positions] of wanted) for (const [pos, row] of await scan.fetch([...positions])) rows.set(pos, row);
  return rows;
}

/** The columns of a check's strays, without the groups that lead them. */
export function strayColumns({ strays, plan }: Measured): Column[] {
  return strays?.dataset.columns.filter(({ isHidden }) => !isHidden).slice(plan.groups.length) ?? [];
}

export async function sampleOf(
  measured: Measured,
  fetched: Map<bigint, FetchedRow>,
  printer: RowPrinter,
  session: Session,
  size: number,
): Promise<Breach[]> {
  const { plan, strays } = measured;
  const sample = firstBreaches(measured, size).map(({ pos, note, suggestion }): Breach => {
    const row = fetched.get(pos);
    if (!row) throw new AssayError('the data changed while it was being checked');
    return { ...printer.breach(row, plan), ...(note && { note }), ...(suggestion !== undefined && { suggestion }) };
  });
  if (sample.length > 0) await plan.measure.explain?.(sample);
  if (!strays || strays.isMasked || strays.count === 0) return sample;

  const columns = strayColumns(measured);
  const rows = await session.query<(string | null)[]>(
    `select ${columns.map(printSql).join(', ')} from ${strays.dataset.rows} order by pos limit ${size - sample.length}`,
  );
  return [
    ...sample,
    ...rows.map((cells) => ({
      row: null,
      values: valuesOf(columns, cells),
      ...(strays.note && { note: strays.note }),
    })),
  ];
}
