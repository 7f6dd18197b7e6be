import { aggregate } from './aggregate.ts';
import { between } from './between.ts';
import { consistent } from './consistent.ts';
import type { CheckKind } from './definition.ts';
import { expect } from './expect.ts';
import { format } from './format.ts';
import { freshness } from './freshness.ts';
import { healthSql } from './health-sql.ts';
import { isIn } from './in.ts';
import { length } from './length.ts';
import { matches } from './matches.ts';
import { noDuplicateRows } from './no-duplicate-rows.ts';
import { notBlank } from './not-blank.ts';
import { notIn } from './not-in.ts';
import { notMatches } from './not-matches.ts';
import { notNull } from './not-null.ts';
import { outliers } from './outliers.ts';
import { primaryKey } from './primary-key.ts';
import { reconcile } from './reconcile.ts';
import { references } from './references.ts';
import { rowCount } from './row-count.ts';
import { schema } from './schema.ts';
import { sql } from './sql.ts';
import { type } from './type.ts';
import { unique } from './unique.ts';

/** Every kind of check, in the order of the reference. */
const REGISTERED = [
  notNull,
  notBlank,
  isIn,
  notIn,
  between,
  length,
  matches,
  notMatches,
  type,
  format,
  expect,
  outliers,
  unique,
  primaryKey,
  noDuplicateRows,
  references,
  consistent,
  reconcile,
  sql,
  rowCount,
  freshness,
  aggregate,
  schema,
  healthSql,
] as const;

export type RegisteredKind = (typeof REGISTERED)[number];

export const KINDS: ReadonlyMap<string, CheckKind> = new Map(REGISTERED.map((kind) => [kind.name, kind as CheckKind]));
