import { isSmall } from '../../../sources/dataset.ts';
import type { Plan } from '../plan.ts';
import type { SampledRow, ScanRequest } from '../scan.ts';
import { Slots } from '../verdicts.ts';
import { fetchRows, type NumberedRows, packedCells, printedRows } from './numbered-rows.ts';
import { stageRows, VerdictWords } from './stage.ts';
import { rowsWorthKeeping, skimRows } from './text-samples.ts';

/** Text files, which cost a whole parse on every read. They are read once, and the checks are counted from what that stored. */
export async function textRows(request: ScanRequest): Promise<NumberedRows> {
  const { local, table, plans, scope, focus } = request;
  const slots = new Slots(plans, table.dialect);
  const verdicts = new VerdictWords(plans);
  const keep = await rowsWorthKeeping(request, verdicts);
  const { table: stage, count } = await stageRows(request, slots, verdicts, keep);

  const { files } = table.dataset;
  const file = files.length > 1 ? 'file' : '0';
  const isInFocus = focus?.has('record_key') ?? 'true';
  const counting = `
    select ${file}, min(rowid), count(case when ${isInFocus} then 1 end),
      count(case when ${isInFocus} and ${scope ? 'in_scope' : 'true'} then 1 end)
    from ${stage} group by all`;
  const perFile = files.length > 1 || scope || focus ? await local.query<number[]>(counting) : [[0, 0, count, count]];
  const starts = new Map(perFile.map(([index, start]) => [Number(index), Number(start)]));
  const fileRow =
    files.length > 1 ? `pos - [${files.map((_, index) => starts.get(index) ?? 0).join(', ')}][file + 1]` : 'pos';
  const numbered = (limit = ''): string =>
    `(select *, ${fileRow} as file_row from (select row_number() over () - 1 as pos, * from ${table.dataset.rows} ${limit}))`;

  const verdictsOf = (some: readonly Plan[]): string[] =>
    some.map((plan) => `${verdicts.verdict(plan)} as ${slots.verdict(plan)}`);
  const place = `rowid as pos, ${isInFocus} as focus`;
  const gathered = local.newName('gathered');

  /** In a large file they are gathered first, or each aggregate would be called for every few rows. */
  async function unclean(word: string, some: readonly Plan[]): Promise<string> {
    const rows = `(select ${place}, ${word} from ${stage} where ${word} <> 0)`;
    if (!isSmall(table.dataset)) await local.run(`create or replace temp table ${gathered} as from ${rows}`);
    return `(select pos, focus, ${verdictsOf(some).join(', ')} from ${isSmall(table.dataset) ? rows : gathered})`;
  }

  async function fetch(positions: readonly bigint[]): Promise<Map<bigint, SampledRow>> {
    const keptRows = `(select rowid as pos, ${file} as file, kept from ${stage} where rowid in (${positions.join(', ')}) and kept is not null)`;
    const kept = keep ? await fetchRows(local, `select pos, file, ${fileRow}, kept from ${keptRows}`) : new Map();
    const missing = positions
      .filter((position) => !kept.has(position))
      .map(Number)
      .sort((a, b) => a - b);
    if (missing.length === 0) return kept;
    if (table.dataset.skimming) return new Map([...kept, ...(await skimRows(request, missing, starts))]);
    const reread = `(select * from ${numbered(`limit ${(missing.at(-1) as number) + 1}`)} where pos in (${missing.join(', ')}))`;
    return new Map([
      ...kept,
      ...(await fetchRows(local, `select pos, file, file_row, ${packedCells(request)} from ${table.relation(reread)}`)),
    ]);
  }

  return {
    slots,
    rowsOf: (some) =>
      `(select ${[place, ...verdictsOf(some), ...slots.valuesOf(some).keys()].join(', ')} from ${stage})`,
    fetch,
    batches: verdicts.words.map(({ name, plans: some }) => ({ plans: some, rows: () => unclean(name, some) })),
    counts: {
      inFocus: perFile.reduce((sum, [, , rows]) => sum + Number(rows), 0),
      inScope: perFile.reduce((sum, [, , , rows]) => sum + Number(rows), 0),
    },
    prefersNarrowQueries: false,
    printed: printedRows(request, numbered()),
  };
}
