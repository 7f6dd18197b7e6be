import { printed } from '../../expression/overloads.ts';
import type { Field } from '../../expression/tree.ts';
import { nameOf } from '../../expression/types.ts';
import type { Column } from '../../sources/dataset.ts';
import { report } from '../../sources/reported.ts';
import type { Table } from '../../sources/table.ts';
import type { Breach } from '../results.ts';
import type { Measured } from './measure.ts';
import type { Plan } from './plan.ts';
import type { SampledRow, Texts } from './scan.ts';

/** How a row leaves the engine: its unmasked columns, then whether each converted field failed to convert. */
export class RowPrinter {
  readonly columns: readonly Column[];
  readonly #table: Table;
  readonly #converted: readonly Field[];

  constructor(table: Table, plans: readonly Plan[]) {
    this.columns = table.columns.filter((column) => !table.isMasked(column));
    this.#table = table;
    this.#converted = [...new Map(plans.flatMap(({ converted }) => converted).map((one) => [one.ref, one])).values()];
  }

  get cells(): string[] {
    const { dialect } = this.#table;
    const flags = this.#converted.flatMap(({ unconvertible }) =>
      unconvertible ? dialect.sql(printed(unconvertible)) : [],
    );
    return [...this.columns.map((column) => dialect.print(column)), ...flags];
  }

  breach({ place, cells }: SampledRow, { converted }: Plan): Breach {
    const { files } = this.#table.dataset;
    const failed = converted.filter(
      (field) => cells[this.columns.length + this.#converted.findIndex(({ ref }) => ref === field.ref)] === 'true',
    );
    const wanted = (field: Field): string =>
      this.#table.declaration(this.#table.column(field.name))?.type === 'integer'
        ? 'an integer'
        : nameOf(field.type.kind);
    return {
      row: place && files.length > 0 ? place.row : null,
      ...(place && files.length > 1 && { file: files[place.file] }),
      values: valuesOf(this.columns, cells),
      ...(failed.length > 0 && {
        note: failed
          .map((field) => `${field.name} is not ${wanted(field).replace('a time', 'a date or time')}`)
          .join('; '),
      }),
    };
  }
}

function valuesOf(columns: readonly Column[], cells: Texts): Breach['values'] {
  return Object.fromEntries(columns.map((column, i) => [column.name, report(cells[i] ?? null, column)]));
}

/** The columns of a check's strays, without the groups that lead them. */
export function strayColumns({ strays, plan }: Measured): Column[] {
  return strays?.dataset.columns.filter(({ isHidden }) => !isHidden).slice(plan.groups.length) ?? [];
}

export async function sampleOf(
  measured: Measured,
  rows: readonly SampledRow[],
  printer: RowPrinter,
  size: number,
): Promise<Breach[]> {
  const { plan, scan, compared, strays } = measured;
  const sample = rows.map((row): Breach => {
    const breach = printer.breach(row, plan);
    return { ...breach, ...(row.details && compared?.describe?.(row.details, breach.values)) };
  });
  if (sample.length > 0) await plan.measure.explain?.(sample);
  if (!strays || strays.isMasked || strays.count === 0 || sample.length >= size) return sample;

  const { database } = scan;
  const columns = strayColumns(measured);
  const order = strays.dataset.isRemote ? '' : 'order by pos';
  const found = await database.query<Texts>(
    `select ${columns.map((column) => database.dialect.print(column)).join(', ')}
    from ${strays.dataset.rows} as strays ${order} limit ${size - sample.length}`,
  );
  return [
    ...sample,
    ...found.map((cells) => ({
      row: null,
      values: valuesOf(columns, cells),
      ...(strays.note && { note: strays.note }),
    })),
  ];
}
