import { REFERENCE_ROWS } from '../data/orders.ts';

/** The breaches of each reference check, under Assay's name for it. A dataset check that fails counts as 1. */
export type Counts = Readonly<Record<string, number>>;

const RIGHT_AT_REFERENCE_ROWS: Counts = {
  row_count: 0,
  'not_null(order_id)': 0,
  'not_null(customer_id)': 10_042,
  'not_null(email)': 20_096,
  'not_null(status)': 0,
  'unique(order_id)': 200,
  'matches(email)': 19_788,
  'matches(sku)': 0,
  'in(status)': 4_957,
  'in(country)': 0,
  'between(quantity)': 3_338,
  'between(amount)': 2_546,
  'expect(shipped_at >= ordered_at)': 1_933,
  'aggregate(amount, mean)': 0,
  'freshness(ordered_at)': 0,
};

export const NO_BREACHES: Counts = Object.fromEntries(Object.keys(RIGHT_AT_REFERENCE_ROWS).map((name) => [name, 0]));

export type Referee = (counts: Counts) => void;

/** Holds every answer to the known counts or, at a size for which none are known, to the first answer. */
export function referee(rows: number | undefined): Referee {
  let right = rows === REFERENCE_ROWS ? RIGHT_AT_REFERENCE_ROWS : undefined;
  return (counts) => {
    right ??= counts;
    const differences = Object.keys({ ...NO_BREACHES, ...counts }).flatMap((name) =>
      name in counts && counts[name] === right?.[name] ? [] : [`${name} is ${counts[name]}, not ${right?.[name]}`],
    );
    if (differences.length > 0) throw new Error(`the counts disagree: ${differences.join('; ')}`);
  };
}
