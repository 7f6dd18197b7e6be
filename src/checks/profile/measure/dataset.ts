import { type DatasetLocation, labelOf } from '../../../sources/dataset.ts';
import type { Engine } from '../../../sources/engine.ts';
import { QueryError } from '../../../sources/query-error.ts';
import { withProgress } from '../../run/progress.ts';
import type { ColumnFacts, DatasetFacts } from '../facts.ts';
import type { ProfileOptions } from '../request.ts';
import { measureColumn } from './column.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';

/** The share of rows that repeat an earlier row's values in these columns. Estimated where rows are many. */
export type MeasureRepeats = (names: readonly string[]) => Promise<number>;

const MOST_COMPARED = 500_000;

/** Measures every column, and keeps the dataset open for `work`'s further questions. */
export function withFacts<T>(
  engine: Engine,
  location: DatasetLocation,
  { mask = [], onProgress }: ProfileOptions,
  work: (facts: DatasetFacts, measureRepeats: MeasureRepeats) => Promise<T>,
): Promise<T> {
  const dataset = labelOf(location);
  const measuring = engine.withSources((sources) =>
    withProgress(sources.local, dataset, onProgress, async (onStep) => {
      onStep('reading');
      const snapshot = await takeSnapshot(sources, location, mask);
      const columns: ColumnFacts[] = [];
      for (const column of snapshot.columns) {
        onStep(`column ${columns.length + 1} of ${snapshot.columns.length}`);
        columns.push(await measureColumn(snapshot, column));
      }
      const { rows, malformedLines, isText, notes } = snapshot;

      return work({ dataset, rows, malformedLines, notes: [...notes], isText, columns }, (names) => {
        onStep('looking for a key');
        return measureRepeats(snapshot, names);
      });
    }),
  );
  return measuring.catch((error: unknown) => {
    throw error instanceof QueryError && mask.length > 0 ? error.withoutValues() : error;
  });
}

async function measureRepeats(
  { session, columns, relationOf, rows }: Snapshot,
  names: readonly string[],
): Promise<number> {
  const compared = columns.filter(({ name }) => names.includes(name));
  const [[share] = []] = await session.query(`
    select 1 - count(distinct combined) / greatest(count(*), 1)
    from (select hash(${compared.map(({ ref }) => ref).join(', ')}) as combined
      from ${relationOf(compared)}) where combined % ${Math.ceil(rows / MOST_COMPARED)} = 0`);
  return Number(share);
}
