import type { Expression } from '../../expression/tree.ts';
import { TEXT } from '../../expression/types.ts';
import type { QueryDialect } from '../../sources/dialect.ts';
import type { Plan } from './plan.ts';

/** A check's verdict on a row, in SQL. */
export const PASSED = 0;
export const BREACHED = 1;
export const SKIPPED = 2;
export const OUTSIDE = 3;

/** SQL for what a check finds in a row. `holds` is unknown outside the scope, where computing it might fail for nothing. */
export interface Test {
  readonly scope?: string;
  readonly holds: string;
}

export function testOf({ scope, holds }: Pick<Plan, 'scope' | 'holds'>, dialect: QueryDialect): Test {
  const verdict = holds ? dialect.sql(holds) : 'true';
  if (!scope) return { holds: verdict };
  return { scope: dialect.sql(scope), holds: `(case when ${dialect.sql(scope)} then ${verdict} end)` };
}

/** The verdict, times `weight` to move it to its place in a word. */
export function verdictSql({ scope, holds }: Test, weight = 1n): string {
  const [breached, skipped, outside] = [BREACHED, SKIPPED, OUTSIDE].map((verdict) => BigInt(verdict) * weight);
  const otherwise = scope ? `when ${scope} then ${skipped} else ${outside}` : `else ${skipped}`;
  return `(case when ${holds} then ${PASSED} when not ${holds} then ${breached} ${otherwise} end)`;
}

/** A check's aggregates as text. `passed` is SQL for whether a row passed, and `sqlOf` gives SQL for an input. */
export function aggregatesOf(
  { scope, measure }: Pick<Plan, 'scope' | 'measure'>,
  passed: string,
  sqlOf: (input: Expression) => string,
  dialect: QueryDialect,
): string[] {
  const inputs = (measure.inputs ?? []).map((input) =>
    scope ? `(case when ${passed} then ${sqlOf(input)} end)` : sqlOf(input),
  );
  return (measure.aggregates?.(inputs) ?? []).map((aggregate) => dialect.cast(aggregate, TEXT));
}

/** Names for the per-row values that checks ask for. A value that several ask for is computed once. */
export class Slots {
  readonly #dialect: QueryDialect;
  readonly #values = new Map<string, string>();
  readonly #verdicts: Map<Plan, string>;

  constructor(plans: readonly Plan[], dialect: QueryDialect) {
    this.#dialect = dialect;
    this.#verdicts = new Map(plans.map((plan, i) => [plan, `v${i}`]));
  }

  verdict(plan: Plan): string {
    return this.#verdicts.get(plan) as string;
  }

  readonly value = (expression: Expression): string => {
    const sql = this.#dialect.sql(expression);
    const name = this.#values.get(sql) ?? `x${this.#values.size}`;
    this.#values.set(sql, name);
    return name;
  };

  /** The inputs and groups of these checks, by name. */
  valuesOf(plans: readonly Plan[]): Map<string, Expression> {
    const values = plans.flatMap(({ measure, groups }) => [
      ...(measure.inputs ?? []),
      ...groups.map(({ field }) => field),
    ]);
    return new Map(values.map((value) => [this.value(value), value]));
  }

  selectList(plans: readonly Plan[]): string[] {
    return [...this.valuesOf(plans)].map(([name, value]) => `${this.#dialect.sql(value)} as ${name}`);
  }
}
