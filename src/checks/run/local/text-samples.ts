import { isSmall } from '../../../sources/dataset.ts';
import type { SampledRow, ScanRequest } from '../scan.ts';
import { testOf } from '../verdicts.ts';
import { packedCells } from './numbered-rows.ts';
import type { VerdictWords } from './stage.ts';

/** Getting the sampled rows of a text file without parsing it twice. */

const PROBED_ROWS = 10_000;

/** SQL for the rows that the one read should store whole, if any. */
export async function rowsWorthKeeping(
  { local, table, plans, sample }: ScanRequest,
  verdicts: VerdictWords,
): Promise<string | undefined> {
  if (isSmall(table.dataset)) return 'true';
  const tested = plans.filter(({ holds }) => holds && sample > 0);
  if (tested.length === 0 || table.dataset.skimming?.isQuick()) return undefined;

  // A check that fills its sample in the first rows is left out: those are quick to read again, and it may well fail
  // on every row.
  const head = table.relation(`(select * from ${table.dataset.rows} limit ${PROBED_ROWS})`);
  const [counts = []] = await local.query(
    `select ${tested.map((plan) => `count(case when not ${testOf(plan, table.dialect).holds} then 1 end)`).join(', ')} from ${head}`,
  );
  return verdicts.anyBreached(tested.filter((_, i) => Number(counts[i]) < sample));
}

/** The rows at these ascending positions. `starts` has the position of each file's first row. */
export async function skimRows(
  request: ScanRequest,
  positions: readonly number[],
  starts: ReadonlyMap<number, number>,
): Promise<[bigint, SampledRow][]> {
  const { local, table } = request;
  const files = [...starts].sort((a, b) => a[1] - b[1]);
  const rowsByFile = new Map<number, number[]>();
  const places = positions.map((position) => {
    const [file, start] = files.findLast(([, first]) => first <= position) as [number, number];
    if (!rowsByFile.has(file)) rowsByFile.set(file, []);
    rowsByFile.get(file)?.push(position - start);
    return { file, row: position - start + 1 };
  });
  const rows = await table.dataset.skimming?.rowsAt(rowsByFile);
  const found = await local.query<[string]>(`select ${packedCells(request)} from ${table.relation(rows)}`);
  return found.length === places.length
    ? places.map((place, i) => [BigInt(positions[i] as number), { place, cells: JSON.parse(found[i]?.[0] as string) }])
    : [];
}
