import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { AssayError, messageOf } from '../../expression/errors.ts';
import { quoteName, quoteText } from '../../expression/sql-text.ts';
import type { Column, Dataset } from '../../sources/dataset.ts';
import type { Session } from '../../sources/duckdb/session.ts';
import { transfer } from '../../sources/transfer.ts';
import type { BreachedRows } from './breaches.ts';
import type { Measured } from './measure.ts';
import { strayColumns } from './samples.ts';
import type { ScanRequest } from './scan.ts';

export interface Destination {
  readonly folder: string;
  /** Unique in the run, and safe in a file name. */
  readonly stem: string;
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
export async function exportBreaches(
  { folder, stem }: Destination,
  { local, table, listed }: ScanRequest,
  breached: BreachedRows | undefined,
  measured: readonly Measured[],
): Promise<string[]> {
  const { dataset } = table;
  const queries = new Map<string, string>();
  if (breached) {
    const names = breached.checks.map(({ name, flag }) => `case when ${flag} then ${quoteText(name)} end`);
    const selected = [
      ...(dataset.files.length > 1
        ? [`${asText(`[${dataset.files.map(quoteText).join(', ')}][file + 1]`)} as assay_file`]
        : []),
      ...(dataset.files.length > 0 ? ['file_row + 1 as assay_row'] : []),
      `${asText(`concat_ws('; ', ${names.join(', ')})`)} as assay_checks`,
      ...listed.map((column, i) => cell(`breached.p${i}`, column)),
    ];
    const order = dataset.isRemote ? '' : 'order by breached.pos';
    queries.set(stem, `select ${selected.join(', ')} from ${breached.rows} as breached ${order}`);
  }
  const taken = new Set(['well_formed']);
  for (const one of measured)
    if (one.strays?.count && !one.strays.isMasked)
      queries.set(`${stem}.${fileStem(one.plan.check.name, taken)}`, await straysQuery(one, one.strays.dataset, local));
  if (dataset.malformed) {
    const text = table.hasMask ? '' : `, ${asText('text')} as text`;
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
    await local.run(`copy (${query}) to ${quoteText(path.resolve(file))} (format csv, header, use_tmp_file)`);
    files.push(file);
  }
  return files;
}

async function straysQuery(measured: Measured, { rows, isRemote }: Dataset, local: Session): Promise<string> {
  const { database } = measured.scan;
  const columns = strayColumns(measured);
  const texts = columns.map((column) => database.dialect.print(column));
  const from = isRemote ? await transfer(database, texts, `from ${rows} as strays`, local) : rows;
  return `select ${columns.map((column, i) => cell(isRemote ? `strays.t${i}` : (texts[i] as string), column)).join(', ')} from ${from} as strays`;
}

/** Engines spell floats differently, so the local one spells them all. */
function cell(text: string, { name, type }: Column): string {
  return `${asText(type.kind === 'float' ? `cast(cast(${text} as double) as varchar)` : text)} as ${heading(name)}`;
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
