import type { Expression } from '../../expression/tree.ts';
import type { DatasetLocation } from '../../sources/dataset.ts';
import type { CheckKind } from '../kinds/definition.ts';
import type { Severity } from '../results.ts';
import type { Allowance, DatasetReference } from './options.ts';

/** A suite that has been validated and given its parameters. */
export interface Suite {
  readonly name: string;
  readonly location: DatasetLocation;
  readonly owner?: string;
  readonly key: readonly string[];
  readonly where?: string;
  /** The watermark column. */
  readonly since?: string;
  readonly sample: number;
  readonly mask: readonly string[];
  readonly named: Readonly<Record<string, DatasetReference>>;
  readonly parameters: ReadonlyMap<string, Expression>;
  readonly checks: readonly Check[];
  /** Whether it sets its own limits on the number of rows, whichever of its checks are chosen to run. */
  readonly countsRows: boolean;
  /** Where a dataset that one of its checks names is. */
  locate(reference: DatasetReference): DatasetLocation;
}

export interface Check {
  readonly name: string;
  readonly kind: CheckKind;
  /** The kind's own options, as its schema parsed them. */
  readonly options: Record<string, unknown>;
  /** Such as `orders.yml:12`. Absent for a suite given as an object. */
  readonly origin?: string;
  readonly description?: string;
  readonly owner?: string;
  /** Its own and the suite's. */
  readonly tags: readonly string[];
  readonly severity: Severity;
  readonly where?: string;
  readonly by: readonly string[];
  readonly allow?: Allowance;
  readonly warn?: Allowance;
}

/** The columns that the suite masks, and those that its source does. */
export const masksOf = ({ mask, location }: Suite): string[] => [...mask, ...(location.mask ?? [])];
