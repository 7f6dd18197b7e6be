import { isSmall } from '../../sources/dataset.ts';
import type { Plan } from './plan.ts';
import { type FetchedRow, fetchRows, type Scan, type ScanRequest, Slots, testOf } from './scan.ts';
import { stageRows, VerdictWords } from './stage.ts';

const PROBED_ROWS = 10_000;

/** Text files, which cost a whole parse on every read. They are read once, and the checks are counted from what that stored. */
export async function scanText(request: ScanRequest): Promise<Scan> {
  const { session, table, plans, scope, focus, printedRow } = request;
  const slots = new Slots(request);
  const verdicts = new VerdictWords(plans);
  const keep = isSmall(table.dataset) ? 'true' : verdicts.anyBreached(await withoutEarlySample(request));
  const { table: stage, count } = await stageRows(request, slots, verdicts, keep);

  const { files } = table.dataset;
  const file = files.length > 1 ? 'file' : '0';
  const isInFocus = focus?.has('record_key') ?? 'true';
  const counting = `
    select ${file}, min(rowid), count(case when ${isInFocus} then 1 end),
      count(case when ${isInFocus} and ${scope ? 'in_scope' : 'true'} then 1 end)
    from ${stage} group by all`;
  const perFile = files.length > 1 || scope || focus ? await session.query<number[]>(counting) : [[0, 0, count, count]];
  const starts = new Map(perFile.map(([index, start]) => [index, start]));
  const fileRow =
    files.length > 1 ? `pos - [${files.map((_, index) => starts.get(index) ?? 0).join(', ')}][file + 1]` : 'pos';
  const numbered = (limit = ''): string =>
    `(select *, ${fileRow} as file_row from (select row_number() over () - 1 as pos, * from ${table.dataset.rows} ${limit}))`;

  function rowsOf(some: readonly Plan[], condition = 'true'): string {
    const own = some.map((plan) => `${verdicts.verdict(plan)} as ${slots.verdict(plan)}`);
    return `(select ${['rowid as pos', `${isInFocus} as focus`, ...own, ...slots.valuesOf(some).keys()].join(', ')} from ${stage} where ${condition})`;
  }

  async function fetch(positions: readonly bigint[]): Promise<Map<bigint, FetchedRow>> {
    const keptRows = `(select rowid as pos, ${file} as file, kept from ${stage} where rowid in (${positions.join(', ')}) and kept is not null)`;
    const kept = await fetchRows(session, `select pos, file, ${fileRow}, kept from ${keptRows}`);
    const missing = positions.filter((position) => !kept.has(position)).map(Number);
    if (missing.length === 0) return kept;
    const last = missing.reduce((a, b) => Math.max(a, b));
    const reread = `(select * from ${numbered(`limit ${last + 1}`)} where pos in (${missing.join(', ')}))`;
    return new Map([
      ...kept,
      ...(await fetchRows(session, `select pos, file, file_row, ${printedRow} from ${table.relation(reread)}`)),
    ]);
  }

  return {
    slots,
    rowsOf,
    fetch,
    batches: verdicts.words.map(({ name, plans: some }) => ({ plans: some, rows: rowsOf(some, `${name} <> 0`) })),
    counts: {
      inFocus: perFile.reduce((sum, [, , rows]) => sum + Number(rows), 0),
      inScope: perFile.reduce((sum, [, , , rows]) => sum + Number(rows), 0),
    },
    prefersNarrowQueries: false,
    numbered: numbered(),
  };
}

/**
 * The checks whose bad rows are worth storing whole. One that fills its sample in the first rows is left out: those
 * are quick to read again, and it may well fail on every row.
 */
async function withoutEarlySample({ session, table, plans, sample }: ScanRequest): Promise<Plan[]> {
  const tested = plans.filter(({ holds }) => holds && sample > 0);
  if (tested.length === 0) return [];
  const head = table.relation(`(select * from ${table.dataset.rows} limit ${PROBED_ROWS})`);
  const [counts = []] = await session.query(
    `select ${tested.map((plan) => `count(case when not ${testOf(plan).holds} then 1 end)`).join(', ')} from ${head}`,
  );
  return tested.filter((_, i) => Number(counts[i]) < sample);
}
