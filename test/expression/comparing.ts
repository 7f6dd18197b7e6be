import Big from 'big.js';
import { divideDecimals } from '../../src/expression/decimal.ts';
import { AssayError, messageOf } from '../../src/expression/errors.ts';
import type { Row } from '../../src/expression/functions/definition.ts';
import { toClosure } from '../../src/expression/to-closure.ts';
import { type Call, type Expression, operandsOf } from '../../src/expression/tree.ts';
import { shapeOf, type Value } from '../../src/expression/types.ts';
import { packed } from '../../src/sources/transfer.ts';
import { type AwkwardTable, asValue } from './awkward-table.ts';
import { show } from './harness.ts';

/** Whether the result of a call is past what an engine can hold, so that it may raise an error instead. */
export type IsOutOfRange = (call: Call, operands: readonly Value[], result: Value) => boolean;

export interface Case {
  readonly text: string;
  readonly expression: Expression;
}

export const nodesOf = (node: Expression): Expression[] => [node, ...operandsOf(node).flatMap(nodesOf)];

/** The same expression, made to compute the operands that `and` and `if` would pass over, and to fail out of range. */
function eager(node: Expression, isOutOfRange: IsOutOfRange): Expression {
  const again = (operand: Expression): Expression => eager(operand, isOutOfRange);
  if (node.kind === 'each') return { ...node, list: again(node.list), body: again(node.body) };
  if (node.kind === 'let') {
    return { ...node, bindings: node.bindings.map(([name, value]) => [name, again(value)]), body: again(node.body) };
  }
  if (node.kind !== 'call') return node;
  const { js } = node.definition;
  const eagerJs: typeof js = (args, site) => {
    let values: Value[] = [];
    const compute = js(args.map((_, i) => () => values[i] ?? null) as never, site);
    return (row) => {
      values = args.map((arg) => arg(row));
      const result = compute(row);
      if (isOutOfRange(node, values, result)) throw new AssayError('out of range');
      return result;
    };
  };
  return { ...node, args: node.args.map(again), definition: { ...node.definition, js: eagerJs } };
}

/** Each row's answer, or undefined where it overflows. */
function answersOf(expression: Expression, rows: readonly Row[]): (Value | undefined)[] {
  const closure = toClosure(expression);
  return rows.map((row) => {
    try {
      return closure(row);
    } catch (error) {
      if (error instanceof AssayError) return undefined;
      throw error;
    }
  });
}

/** The rows on which nothing overflows. Either back end may skip an operand, and so miss its overflow. */
export function safeRows(expression: Expression, rows: readonly Row[], isOutOfRange: IsOutOfRange): number[] {
  return answersOf(eager(expression, isOutOfRange), rows).flatMap((answer, row) => (answer === undefined ? [] : row));
}

/** What a call on decimals comes to, given room for any number of digits. */
function unboundedAnswer({ definition, args, type }: Call, row: Row): Value | undefined {
  const [a, b] = args.map((arg) => toClosure(arg)(row)) as [Big, Big];
  if (type.kind !== 'decimal') return undefined;
  if (Array.isArray(a)) return a.reduce((sum: Big, item) => sum.plus(item ?? 0), new Big(0));
  if (a === null || b === null || ('/%'.includes(definition.name) && b.eq(0))) return null;
  const answers: Record<string, () => Big> = {
    '+': () => a.plus(b),
    '-': () => a.minus(b),
    '*': () => a.times(b),
    '/': () => divideDecimals(a, b, shapeOf(type).scale),
    '%': () => a.mod(b),
  };
  return answers[definition.name]?.();
}

/** The last digit of a power depends on the library that computes it. */
function agrees(actual: Value, expected: Value, expression: Expression): boolean {
  if (show(actual, expression.type) === show(expected, expression.type)) return true;
  const isPower = nodesOf(expression).some((node) => node.kind === 'call' && node.definition.name === '^');
  if (!isPower || typeof actual !== 'number' || typeof expected !== 'number' || !Number.isFinite(expected))
    return false;
  return Math.abs(actual - expected) <= Math.abs(expected) * 2 * Number.EPSILON;
}

/** Runs expressions on an engine, many to a query, and describes each way in which it differs from the closure. */
export class Comparer {
  readonly #data: AwkwardTable;
  readonly #isOutOfRange: IsOutOfRange;

  constructor(data: AwkwardTable, isOutOfRange: IsOutOfRange) {
    this.#data = data;
    this.#isOutOfRange = isOutOfRange;
  }

  async differences(cases: readonly Case[]): Promise<string[]> {
    const found = await this.#inRange(cases);
    for (const one of cases) found.push(...(await this.#outOfRange(one)));
    return found;
  }

  /** By expression, then by row. A row that is not among an expression's `rows` is not computed. */
  async ask(asked: readonly { expression: Expression; rows: readonly number[] }[]): Promise<Value[][]> {
    const { table, id } = this.#data;
    const { dialect } = table;
    const cells = asked.map(({ expression, rows }) => {
      const text = packed(dialect.sql(expression), expression.type, dialect);
      if (rows.length === 0) return 'null';
      return rows.length === this.#data.rows.length ? text : `case when ${id} in (${rows}) then ${text} end`;
    });
    const result = await table.database.query<(string | null)[]>(
      `select ${cells.join(', ')} from ${table.relation()} as awkward order by ${id}`,
    );
    // An engine's NaN is a fault here, where the data's stands for a missing value.
    return asked.map(({ expression }, i) =>
      result.map(({ [i]: text = null }) => (/^-?nan$/i.test(text ?? '') ? text : asValue(text, expression.type))),
    );
  }

  async #inRange(cases: readonly Case[]): Promise<string[]> {
    const asked = cases.map((one) => ({
      ...one,
      rows: safeRows(one.expression, this.#data.rows, this.#isOutOfRange),
      expected: answersOf(one.expression, this.#data.rows),
    }));
    try {
      const answers = await this.ask(asked);
      const wrong = asked.flatMap(({ text, expression, rows, expected }, i) =>
        rows.flatMap((row) => this.#mismatch({ text, expression }, row, answers[i]?.[row], expected[row])).slice(0, 1),
      );
      const filters = asked.filter(
        ({ expression, rows }) => expression.type.kind === 'boolean' && rows.length === this.#data.rows.length,
      );
      return [...wrong, ...(await this.#asFilters(filters))];
    } catch (error) {
      // A constant that is out of range stops the planner, even if it is only asked of rows where the rest is null.
      const isNullOrOverflow = asked.every(
        ({ expected }) => expected.includes(undefined) && expected.every((answer) => (answer ?? null) === null),
      );
      if (isNullOrOverflow && /out of range/.test(messageOf(error))) return [];
      if (cases.length === 1) return [`${cases[0]?.text}: ${messageOf(error)}`];
      const half = Math.ceil(cases.length / 2);
      return [...(await this.#inRange(cases.slice(0, half))), ...(await this.#inRange(cases.slice(half)))];
    }
  }

  /** Planners rewrite a condition in WHERE in ways that they do not elsewhere. */
  async #asFilters(filters: readonly (Case & { expected: readonly unknown[] })[]): Promise<string[]> {
    if (filters.length === 0) return [];
    const { table, id } = this.#data;
    const selects = filters.map(
      ({ expression }, i) =>
        `select ${i}, ${id} from ${table.relation()} as awkward where ${table.dialect.sql(expression)}`,
    );
    const kept = new Set((await table.database.query(selects.join(' union all '))).map(String));
    return filters.flatMap(({ text, expected }, i) => {
      const row = expected.findIndex((answer, at) => kept.has(`${i},${at}`) !== (answer === true));
      return row < 0 ? [] : `${text}: as a filter, it is wrong for row ${row}`;
    });
  }

  /** Where the outermost call overflows, the engine must raise an error or give the exact answer. */
  async #outOfRange({ text, expression }: Case): Promise<string[]> {
    if (expression.kind !== 'call') return [];
    const { rows } = this.#data;
    const [safe = [], ...operands] = [expression, ...expression.args].map((node) =>
      safeRows(node, rows, this.#isOutOfRange),
    );
    const row = rows.findIndex((_, at) => !safe.includes(at) && operands.every((operand) => operand.includes(at)));
    if (row < 0) return [];
    const [answers] = await this.ask([{ expression, rows: [row] }]).catch(() => []);
    if (!answers) return [];
    const bounded = answersOf(expression, rows)[row];
    const exact = bounded === undefined ? unboundedAnswer(expression, rows[row] as Row) : bounded;
    return this.#mismatch({ text, expression }, row, answers[row], exact);
  }

  #mismatch({ text, expression }: Case, row: number, actual: Value = null, expected: Value | undefined): string[] {
    if (expected !== undefined && agrees(actual, expected, expression)) return [];
    const wanted = expected === undefined ? 'an error' : show(expected, expression.type);
    return [`${text}: row ${row} gave ${show(actual, expression.type)}, not ${wanted}`];
  }
}
