import type { ProfileOptions } from '../checks/profile/request.ts';
import type { ReadOptions } from '../sources/dataset.ts';

/** The flags that say where a dataset is and how to read it. */
export interface DatasetFlags {
  source?: string;
  delimiter?: string;
  encoding?: string;
  decimal?: string;
  nulls?: string[];
  skip?: string;
  sheet?: string;
  records?: string;
  header: boolean;
  mask?: string[];
  memory?: string;
  timeout?: string;
}

/** The read settings are validated where they are used, by the schema that suites have. */
export function profileOptions(flags: DatasetFlags): ProfileOptions {
  const { source, mask, delimiter, encoding, decimal, nulls, skip, sheet, records, header } = flags;
  const read = {
    delimiter,
    encoding,
    decimal,
    nulls,
    skip,
    sheet: sheet !== undefined && /^[1-9]\d{0,3}$/.test(sheet) ? Number(sheet) : sheet,
    records,
    header: header ? undefined : false,
  };
  return { source, mask, read: read as ReadOptions };
}
