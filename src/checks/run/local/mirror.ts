import { TEXT } from '../../../expression/types.ts';
import { DUCKDB } from '../../../sources/duckdb/dialect.ts';
import { signatureOf, signatureSql } from '../../../sources/signature.ts';
import { packed, transfer, unpacked } from '../../../sources/transfer.ts';
import { inFocusSql } from '../focus.ts';
import type { Plan } from '../plan.ts';
import { judgedSql } from '../remote/filters.ts';
import type { SampledRow, ScanRequest, Texts } from '../scan.ts';
import { Slots, testOf, verdictSql } from '../verdicts.ts';
import type { NumberedRows } from './numbered-rows.ts';

/**
 * A server's rows in the local engine, for one check that compares them with another source. Only the values that the
 * check needs are brought over. The rest of a sampled row is fetched afterwards by those values, as rows that agree in
 * them are alike to the check.
 */
export async function mirrorRows(request: ScanRequest, plan: Plan): Promise<NumberedRows> {
  const { local, table, focus, cells, listed } = request;
  const { database, dialect } = table;
  const slots = new Slots([plan], dialect);
  const values = [...slots.valuesOf([plan])];
  const texts = [
    `(case when ${inFocusSql(focus)} then '1' else '0' end)`,
    dialect.cast(verdictSql(testOf(plan, dialect)), TEXT),
    ...values.map(([, value]) => packed(dialect.sql(value), value.type, dialect)),
  ];
  const scanned = `${table.relation()} as scanned`;
  const judged = judgedSql(request, plan.scope);
  // Breaches that are not rows of the dataset are found by their absence from all of it.
  const from = plan.measure.strays ? `from ${scanned}` : `from ${scanned} where ${judged}`;
  const copy = await transfer(database, [...texts, ...listed.map((column) => dialect.print(column))], from, local);

  const typed = values.map(([name, { type }], i) => `${unpacked(`t${i + 2}`, type)} as ${name}`);
  const rows = `(select ${['pos', "t0 = '1' as focus", `${DUCKDB.integer('t1')} as ${slots.verdict(plan)}`, ...typed].join(', ')} from ${copy})`;
  const [[count = 0] = []] = await local.query(`select count(*) from ${rows} where focus`);

  async function fetch(positions: readonly bigint[]): Promise<Map<bigint, SampledRow>> {
    const waiting = new Map<string, bigint[]>();
    const sought = `select pos, [${texts.map((_, i) => `t${i}`).join(', ')}] from ${copy} where pos in (${positions.join(', ')})`;
    for (const [pos, own] of await local.query<[bigint, Texts]>(sought))
      waiting.set(signatureOf(own), [...(waiting.get(signatureOf(own)) ?? []), pos]);

    const signature = signatureSql(texts, dialect);
    const names = cells.map((_, i) => `p${i}`);
    const most = Math.max(...[...waiting.values()].map(({ length }) => length));
    const found = await database.query<[string, ...Texts]>(
      `select ${['signature', ...names].join(', ')} from (
        select ${[`${signature} as signature`, ...cells.map((cell, i) => `${cell} as ${names[i]}`)].join(', ')},
          row_number() over (partition by ${signature}) as nth
        from ${scanned} where ${judged} and ${dialect.among(signature, [...waiting.keys()].map(dialect.quoteText))}
      ) as sought where nth <= ${most}`,
    );
    return new Map(
      found.flatMap(([own, ...row]) => {
        const pos = waiting.get(own)?.pop();
        return pos === undefined ? [] : [[pos, { cells: row }]];
      }),
    );
  }

  return {
    slots,
    rowsOf: () => rows,
    counts: { inFocus: Number(count), inScope: Number(count) },
    batches: [{ plans: [plan], rows: () => rows }],
    prefersNarrowQueries: false,
    printed: `(select ${['pos', ...listed.map((_, i) => `t${texts.length + i} as p${i}`)].join(', ')} from ${copy})`,
    fetch,
  };
}
