import { fieldsOf } from '../../../expression/tree.ts';
import type { Dataset } from '../../../sources/dataset.ts';
import { inFocusSql } from '../focus.ts';
import type { Plan } from '../plan.ts';
import type { ScanRequest } from '../scan.ts';
import { Slots, testOf, verdictSql } from '../verdicts.ts';
import { type Batch, fetchRows, type NumberedRows, packedCells, printedRows } from './numbered-rows.ts';

/** Planning a query takes time for each file and column. Below this many rows for each, narrow queries do not pay. */
const ROWS_WORTH_NARROW_QUERIES = 20_000;
const CHECKS_PER_SHARED_QUERY = 100;

/**
 * Parquet and tables, where a query pays only for the columns that it reads. Large ones get a query for each set of
 * columns, whose filter the reader can often answer from statistics.
 */
export async function columnarRows(
  request: ScanRequest,
  columnar: NonNullable<Dataset['columnar']>,
): Promise<NumberedRows> {
  const { local, table, plans, scope } = request;
  const { dialect } = table;
  const focus = inFocusSql(request.focus);
  const slots = new Slots(plans, dialect);
  const source = table.relation();
  const verdicts = (some: readonly Plan[]): string[] =>
    some.map((plan) => `${verdictSql(testOf(plan, dialect))} as ${slots.verdict(plan)}`);

  const count = (condition: string): string =>
    condition === 'true' ? 'count(*)' : `count(case when ${condition} then 1 end)`;
  const [[all = 0, inFocus = 0, inScope = 0] = []] = await local.query(
    `select count(*), ${count(focus)}, ${count(scope ? `${focus} and ${dialect.sql(scope)}` : focus)} from ${source}`,
  );
  const { files, columns } = table.dataset;
  const isLarge = Number(all) >= ROWS_WORTH_NARROW_QUERIES * Math.max(1, files.length) * columns.length;
  const repetitive = isLarge && !request.focus ? await columnar.repetitiveColumns?.() : undefined;

  const sets = new Map<string, Plan[]>();
  for (const [i, plan] of plans.entries()) {
    if (!plan.scope && !plan.holds) continue;
    const names = fieldsOf([plan.scope ?? [], plan.holds ?? []].flat()).map(({ name }) => name);
    const id = JSON.stringify(isLarge ? [...new Set(names)].sort() : Math.floor(i / CHECKS_PER_SHARED_QUERY));
    sets.set(id, [...(sets.get(id) ?? []), plan]);
  }

  const batches = [...sets].map(([id, some]): Batch => {
    const names: string[] = isLarge ? JSON.parse(id) : [];
    const column = names.length === 1 ? table.column(names[0] as string) : undefined;
    if (column?.type.kind === 'text' && repetitive?.has(column.ref)) {
      // Each distinct value is tested once.
      const values = table.relation(
        `(select ${column.ref}, count(*) as weight from ${table.dataset.rows} group by 1)`,
        column,
      );
      return {
        plans: some,
        isWeighted: true,
        rows: () => `(select weight, true as focus, ${verdicts(some).join(', ')} from ${values})`,
      };
    }
    const allPass = some.map((plan) => testOf(plan, dialect).holds).join(' and ');
    return {
      plans: some,
      rows: () =>
        `(select pos, ${focus} as focus, ${verdicts(some).join(', ')} from ${source} where (${allPass}) is not true)`,
    };
  });

  return {
    slots,
    batches,
    rowsOf: (some) =>
      `(select ${['pos', `${focus} as focus`, ...verdicts(some), ...slots.selectList(some)].join(', ')} from ${source})`,
    counts: { inScope: Number(inScope), inFocus: Number(inFocus) },
    prefersNarrowQueries: isLarge,
    printed: printedRows(request, table.dataset.rows),
    fetch: (positions) =>
      fetchRows(
        local,
        `select pos, file, file_row, ${packedCells(request)} from ${table.relation(`(select * from ${table.dataset.rows} where ${columnar.at(positions)})`)}`,
      ),
  };
}
