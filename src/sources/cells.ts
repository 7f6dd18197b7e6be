/**
 * A relation with a row for each of `texts` in each of `rows`: `nth` is the text's key, and `cell` its value. It reads
 * `rows` once, as an outer join leaves a planner no other order.
 */
export function cellsSql(rows: string, texts: ReadonlyMap<number, string>): string {
  const keys = [...texts.keys()].map((key) => `select ${key} as nth`).join(' union all ');
  const cell = `case nth ${[...texts].map(([key, text]) => `when ${key} then ${text}`).join(' ')} end`;
  return `(select nth, ${cell} as cell from ${rows} as scanned left join (${keys}) as places on true)`;
}
