import { AssayError } from '../../expression/errors.ts';
import type { MalformedLines } from '../dataset.ts';
import type { Session } from '../duckdb/session.ts';
import { linesAt, notEncodedAs } from './bytes.ts';
import type { DataFile } from './locate.ts';

export const MAX_LINE_BYTES = 2_000_000;

type Reject = [file: string, offset: bigint, type: string, text: string, message: string];

/** The lines that the CSV reader set aside, which it records in a pair of tables. */
export class Rejects {
  readonly #session: Session;
  readonly #errors: string;
  readonly #scans: string;

  constructor(session: Session) {
    this.#session = session;
    this.#errors = session.newName('rejects');
    this.#scans = session.newName('scans');
  }

  get readerOptions(): string {
    return `store_rejects = true, rejects_table = '${this.#errors}', rejects_scan = '${this.#scans}', max_line_size = ${MAX_LINE_BYTES}`;
  }

  async malformedLines(files: readonly DataFile[]): Promise<MalformedLines> {
    const [[any] = []] = await this.#session.query(`select 1 from ${this.#errors} limit 1`);
    if (!any) return { count: 0, lines: async () => [] };

    // A line is recorded once for each scan and each missing field. Its text may begin with the line ends before it,
    // and for a quote that runs into the next buffer it is the line before, so the fault's own offset counts too.
    const isRagged = "error_type in ('MISSING COLUMNS', 'TOO MANY COLUMNS')";
    const rejects = await this.#session.store(`
      select file_path,
        cast(greatest(line_byte_position + length(regexp_extract(csv_line, '^[\\r\\n]*')), case when not ${isRagged} then byte_position - 1 end) as bigint) as start,
        max(case when ${isRagged} then '' else cast(error_type as varchar) end) as fault,
        trim(any_value(csv_line), chr(10) || chr(13)) as text,
        coalesce(arg_max(error_message, byte_position) filter (error_type = 'TOO MANY COLUMNS'), min(error_message)) as message
      from ${this.#errors} join ${this.#scans} using (scan_id, file_id)
      where not ${isRagged} or trim(csv_line, delimiter || ' ' || chr(9) || chr(10) || chr(13)) <> ''
      group by all order by 1, 2`);
    const located = async (
      condition: string,
      limit: number,
    ): Promise<{ file: number; line: number; reject: Reject }[]> => {
      const found = await this.#session.query<Reject>(
        `select * from ${rejects} where ${condition} ${Number.isFinite(limit) ? `limit ${limit}` : ''}`,
      );
      const lines = [];
      for (const [file, data] of files.entries()) {
        const own = found.filter(([path]) => path === data.path);
        const numbers =
          own.length > 0
            ? await linesAt(
                data,
                own.map(([, offset]) => Number(offset)),
              )
            : [];
        lines.push(own.map((reject, i) => ({ file, line: numbers[i] as number, reject })));
      }
      return lines.flat();
    };

    const [fatal] = await located("fault <> ''", 1);
    if (fatal) throw unreadable(files[fatal.file] as DataFile, fatal.line, fatal.reject[2]);
    const [[count] = []] = await this.#session.query(`select count(*) from ${rejects}`);
    return {
      count: Number(count),
      lines: async (limit) =>
        (await located('true', limit)).map(({ file, line, reject: [, , , text, message] }) => {
          const [, expected, found] = /(\d+) Found: (\d+)/.exec(message) ?? [];
          return { file, line, text, problem: `has ${found} ${found === '1' ? 'field' : 'fields'}, not ${expected}` };
        }),
    };
  }
}

function unreadable(file: DataFile, line: number, fault: string): AssayError {
  if (fault === 'INVALID ENCODING') return notEncodedAs('UTF-8', file, line);
  const problem = fault.includes('SIZE')
    ? `is longer than the limit of ${MAX_LINE_BYTES / 1e6} MB, or has a quote that is not closed`
    : 'has a quote that is not closed, or text after a closing quote';
  return new AssayError(`${file.label} line ${line} ${problem}`);
}
