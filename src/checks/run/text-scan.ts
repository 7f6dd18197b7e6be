import { toSql } from '../../expression/to-sql.ts';
import type { Plan } from './plan.ts';
import { fetchRows, PASSED, type Scan, type ScanRequest, Slots, testOf, verdictSql } from './scan.ts';

/** Two bits each, in a signed 64-bit word. */
const VERDICTS_PER_WORD = 31;
/** The low bit of every verdict in a word. */
const LOW_BITS = BigInt(`0b${'01'.repeat(VERDICTS_PER_WORD)}`);
/** How many values of bad rows are kept for samples. Rows past this are found by reading the file again. */
const KEPT_VALUES = 1_000_000;

/**
 * Text files, which cost a whole parse on every read. One parallel read stores, for each row, only its verdicts and
 * the values that later steps need, and bad rows whole. That table's `rowid` numbers the rows, which the reader could
 * only do on one thread.
 */
export async function scanText(request: ScanRequest): Promise<Scan> {
  const { session, table, plans, scope, focus, printedRow } = request;
  const slots = new Slots(request);
  const tested = plans.filter((plan) => plan.scope || plan.holds);
  const words = Array.from({ length: Math.ceil(tested.length / VERDICTS_PER_WORD) }, (_, i) =>
    tested.slice(i * VERDICTS_PER_WORD, (i + 1) * VERDICTS_PER_WORD),
  );

  const tests = tested.flatMap((plan) => {
    const { scope: isInScope, holds } = testOf(plan);
    return [
      `${holds} as holds_${slots.verdict(plan)}`,
      ...(isInScope ? [`${isInScope} as scope_${slots.verdict(plan)}`] : []),
    ];
  });
  const packed = words.map((word, i) => {
    const names = word.map((plan) => ({
      holds: `holds_${slots.verdict(plan)}`,
      scope: plan.scope && `scope_${slots.verdict(plan)}`,
    }));
    const bits = names.map((test, at) => `(cast(${verdictSql(test)} as bigint) << ${2 * at})`);
    const type = word.length < 16 ? 'integer' : 'bigint';
    return `case when ${names.map(({ holds }) => holds).join(' and ')} then 0 else cast(${bits.join(' | ')} as ${type}) end as word${i}`;
  });
  const isBreached = words.map((_, i) => `word${i} & ~(word${i} >> 1) & ${LOW_BITS} <> 0`).join(' or ') || 'false';
  const kept = session.newName('kept');
  const keeping = `case when ${isBreached} then case when nextval('${kept}') <= ${Math.ceil(KEPT_VALUES / Math.max(1, table.columns.length))} then ${printedRow} end end as kept`;
  const hasFiles = table.dataset.files.length > 1;
  const stored = [
    ...slots.selectList(plans),
    ...words.map((_, i) => `word${i}`),
    ...(hasFiles ? ['file'] : []),
    ...(focus ? [`${focus} as focus`] : []),
    ...(scope ? [`${toSql(scope)} as in_scope`] : []),
    keeping,
  ];
  const layered = [tests, packed].reduce(
    (rows, layer) => (layer.length > 0 ? `(select *, ${layer.join(', ')} from ${rows})` : rows),
    table.relation(),
  );
  await session.run(`create temp sequence ${kept}`);
  const stage = await session.store(`select ${stored.join(', ')} from ${layered}`);

  const isInFocus = focus ? 'focus' : 'true';
  const perFile = await session.query<[number, bigint, bigint, bigint]>(`
    select ${hasFiles ? 'file' : '0'}, ${hasFiles ? 'min(rowid)' : '0'}, count(case when ${isInFocus} then 1 end), count(case when ${isInFocus} and ${scope ? 'in_scope' : 'true'} then 1 end)
    from ${stage} group by all`);
  const starts = new Map(perFile.map(([file, start]) => [file, start]));
  const fileRow = hasFiles
    ? `pos - [${table.dataset.files.map((_, file) => starts.get(file) ?? 0).join(', ')}][file + 1]`
    : 'pos';
  const numbered = (limit = ''): string =>
    `(select *, ${fileRow} as file_row from (select row_number() over () - 1 as pos, * from ${table.dataset.rows} ${limit}))`;

  const verdictOf = (plan: Plan): string => {
    const at = tested.indexOf(plan);
    return `${at < 0 ? PASSED : `(word${Math.floor(at / VERDICTS_PER_WORD)} >> ${2 * (at % VERDICTS_PER_WORD)}) & 3`} as ${slots.verdict(plan)}`;
  };
  const rowsOf = (some: readonly Plan[], condition = 'true'): string =>
    `(select ${['rowid as pos', `${isInFocus} as focus`, ...some.map(verdictOf), ...slots.valuesOf(some).keys()].join(', ')} from ${stage} where ${condition})`;

  return {
    slots,
    rowsOf,
    batches: words.map((word, i) => ({ plans: word, rows: rowsOf(word, `word${i} <> 0`) })),
    counts: {
      inFocus: perFile.reduce((sum, [, , rows]) => sum + Number(rows), 0),
      inScope: perFile.reduce((sum, [, , , rows]) => sum + Number(rows), 0),
    },
    prefersNarrowQueries: false,
    numbered: numbered(),
    async fetch(positions) {
      const found = await fetchRows(
        session,
        `
        select pos, file, ${fileRow}, kept from (select rowid as pos, ${hasFiles ? 'file' : '0 as file'}, kept from ${stage})
        where pos in (${positions.join(', ')}) and kept is not null`,
      );
      const missing = positions.filter((position) => !found.has(position));
      if (missing.length === 0) return found;
      const last = missing.reduce((a, b) => (a > b ? a : b));
      const wanted = `(select * from ${numbered(`limit ${last + 1n}`)} where pos in (${missing.join(', ')}))`;
      return new Map([
        ...found,
        ...(await fetchRows(session, `select pos, file, file_row, ${printedRow} from ${table.relation(wanted)}`)),
      ]);
    },
  };
}
