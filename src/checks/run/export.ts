import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { AssayError, messageOf } from '../../expression/errors.ts';
import { quoteName, quoteText } from '../../expression/sql-text.ts';
import type { Column, Dataset } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import { printSql } from '../../sources/reported.ts';
import { breachCount, breachedRows, hasFailed } from './breaches.ts';
import type { Measured } from './measure.ts';
import { strayColumns } from './samples.ts';
import type { Scan } from './scan.ts';

export interface Export {
  readonly session: Session;
  readonly folder: string;
  /** Unique in the run, and safe in a file name. */
  readonly stem: string;
  readonly dataset: Dataset;
  readonly columns: readonly Column[];
  readonly scan: Scan;
  readonly measured: readonly Measured[];
  readonly isMasked: boolean;
}

/** The ending is Assay's own, so an export never replaces or removes a user's data. */
const ENDING = '.breaches.csv';

export function fileStem(name: string, taken: Set<string>): string {
  const safe = name.replace(/[^\p{L}\p{N}_-]+/gu, '_').slice(0, 60);
  let stem = safe;
  for (let number = 2; taken.has(stem.toLowerCase()); number++) stem = `${safe}_${number}`;
  taken.add(stem.toLowerCase());
  return stem;
}

/** Writes every breach as CSV, in place of the suite's earlier exports. Returns the files. */
export async function exportBreaches({
  session,
  folder,
  stem,
  dataset,
  columns,
  scan,
  measured,
  isMasked,
}: Export): Promise<string[]> {
  const queries = new Map<string, string>();
  const cells = (listed: readonly Column[]): string[] =>
    listed.map((column) => `${asText(printSql(column))} as ${heading(column.name)}`);

  const rows = breachedRows(scan, measured);
  if (rows) {
    const names = measured.flatMap((one, i) =>
      breachCount(one) > 0 ? `case when ${hasFailed(i)} then ${quoteText(one.plan.check.name)} end` : [],
    );
    const place = [
      ...(dataset.files.length > 1
        ? [`${asText(`[${dataset.files.map(quoteText).join(', ')}][file + 1]`)} as assay_file`]
        : []),
      ...(dataset.files.length > 0 ? ['file_row + 1 as assay_row'] : []),
    ];
    queries.set(
      stem,
      `select ${[...place, `${asText(`concat_ws('; ', ${names.join(', ')})`)} as assay_checks`, ...cells(columns)].join(', ')} from ${rows} as breached order by breached.pos`,
    );
  }
  const taken = new Set(['well_formed']);
  for (const one of measured) {
    if (!one.strays?.count || one.strays.isMasked) continue;
    queries.set(
      `${stem}.${fileStem(one.plan.check.name, taken)}`,
      `select ${cells(strayColumns(one)).join(', ')} from ${one.strays.dataset.rows}`,
    );
  }
  if (dataset.malformed) {
    const text = isMasked ? '' : `, ${asText('text')} as text`;
    queries.set(
      `${stem}.well_formed`,
      `select ${asText('file')} as file, line, problem${text} from ${dataset.malformed.rows}`,
    );
  }

  const inputs = new Set(dataset.files.map((file) => path.basename(file)));
  const earlier = existsSync(folder)
    ? readdirSync(folder).filter((name) => name.startsWith(`${stem}.`) && name.endsWith(ENDING))
    : [];
  if (earlier.some((name) => inputs.has(name)))
    throw new AssayError(`the dataset includes an earlier export in ${folder}. Export to another folder`);
  try {
    mkdirSync(folder, { recursive: true });
    for (const name of earlier) rmSync(path.join(folder, name));
  } catch (error) {
    throw new AssayError(`cannot export breaches to ${folder}: ${messageOf(error)}`);
  }
  const files: string[] = [];
  for (const [name, query] of queries) {
    const file = path.join(folder, name + ENDING);
    await session.run(`copy (${query}) to ${quoteText(path.resolve(file))} (format csv, header, use_tmp_file)`);
    files.push(file);
  }
  return files;
}

const FORMULA_STARTS = '=+-@\t\r';

/** A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text; a plain number needs none. */
function asText(cell: string): string {
  const starts = Array.from(FORMULA_STARTS, (character) => character.charCodeAt(0));
  return `case when ascii(${cell}) in (${starts.join(', ')}) and not regexp_full_match(${cell}, '[-+][0-9][0-9.,]*([eE][-+]?[0-9]+)?') then '''' || ${cell} else ${cell} end`;
}

function heading(name: string): string {
  return quoteName(FORMULA_STARTS.includes(name.charAt(0)) ? `'${name}` : name);
}
