import { type Dataset, type DatasetLocation, labelOf } from '../../../sources/dataset.ts';
import type { Session } from '../../../sources/duckdb/session.ts';
import type { Engine } from '../../../sources/engine.ts';
import { openTable } from '../../../sources/open.ts';
import { QueryError } from '../../../sources/query-error.ts';
import { Attempts } from '../../../sources/reread.ts';
import { Table } from '../../../sources/table.ts';
import { withProgress } from '../../run/progress.ts';
import type { ColumnFacts, DatasetFacts } from '../facts.ts';
import type { ProfileOptions } from '../request.ts';
import { measureColumns } from './column.ts';
import { localSnapshot } from './local/snapshot.ts';
import { remoteSnapshot } from './remote/snapshot.ts';
import type { Snapshot } from './snapshot.ts';

/** For each set of columns, the share of rows that repeat an earlier row's values. It may be an estimate. */
export type MeasureRepeats = (sets: readonly (readonly string[])[]) => Promise<number[]>;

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
      const table = await openTable(sources, location, mask);
      const snapshot = await takeSnapshot(sources.local, table, location);
      const columns: ColumnFacts[] = [];
      for (const part of snapshot.parts) {
        onStep(`column ${columns.length + 1} of ${table.columns.length}`);
        columns.push(...(await measureColumns(sources.local, snapshot, part)));
      }
      const { malformed, isText = false } = table.dataset;
      const notes = [...table.dataset.notes, ...sources.notes];
      const facts = { dataset, rows: snapshot.rows, malformedLines: malformed?.count ?? 0, notes, isText, columns };

      return work(facts, (sets) => {
        onStep('looking for a key');
        return snapshot.repeats(sets.map((names) => names.map((name) => table.column(name))));
      });
    }),
  );
  return measuring.catch((error: unknown) => {
    const hasMask = mask.length > 0 || Boolean(location.mask?.length);
    throw error instanceof QueryError && hasMask ? error.withoutValues() : error;
  });
}

function takeSnapshot(local: Session, table: Table, location: DatasetLocation): Promise<Snapshot> {
  const partOf = (part: Dataset): Table => {
    const masked = part.columns.flatMap((column) => (table.isMasked(column) ? column.name : []));
    return new Table(table.database, part, location, masked);
  };
  const attempts = new Attempts();
  attempts.watch(table);
  return attempts.settle(() => {
    table.startPlan();
    return (table.dataset.isRemote ? remoteSnapshot : localSnapshot)(local, table, partOf);
  });
}
