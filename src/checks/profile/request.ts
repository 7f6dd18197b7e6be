import { AssayError } from '../../expression/errors.ts';
import type { DatasetLocation, ReadOptions } from '../../sources/dataset.ts';
import { isWarehouseUrl } from '../../sources/warehouse/schemes.ts';
import type { OnProgress } from '../run/progress.ts';
import { readOptions } from '../suite/options.ts';
import { Problems } from '../suite/problems.ts';
import { resolveSource, type Source } from '../suite/sources.ts';

export interface ProfileOptions {
  /** A source named in the nearest `assay.yml`, or a server's URL, or `duckdb:FILE`. The dataset is then a table. */
  source?: string;
  read?: ReadOptions;
  /** Columns of which only counts are given. */
  mask?: readonly string[];
  /** What paths are relative to. Default: the working folder. */
  folder?: string;
  onProgress?: OnProgress;
}

/** Throws a `DefinitionError` for read settings that a suite would refuse. */
export function locate(dataset: string, { source, read = {}, folder = '.' }: ProfileOptions): DatasetLocation {
  if (isWarehouseUrl(dataset))
    throw new AssayError("a server's URL is the source, not the dataset: write TABLE --source URL");
  const problems = new Problems(() => 'read settings');
  const validated = problems.validate(readOptions(), read, [], 'read');
  problems.throwIfAny();
  const { url, mask } = source === undefined ? ({} as Partial<Source>) : resolveSource(source, folder);
  return { dataset, folder, read: validated, source: url, mask };
}
