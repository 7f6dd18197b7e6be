import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AssayError, ExpressionError } from '../../src/expression/errors.ts';
import { DEFINITIONS } from '../../src/expression/functions/catalogue.ts';
import type { Flavour } from '../../src/expression/syntax.ts';
import { toClosure } from '../../src/expression/to-closure.ts';
import { type Expression, operandsOf } from '../../src/expression/tree.ts';
import type { Value } from '../../src/expression/types.ts';
import { DUCKDB } from '../../src/sources/duckdb/dialect.ts';
import { COLUMNS, ROW_COUNT } from './awkward-data.ts';
import { ALL_FORMS, expressions, plainest } from './generators.ts';
import { Fixture, show } from './harness.ts';

/** For a longer search: ASSAY_TEST_RUNS=20000 ASSAY_TEST_SEED=2 npx vitest run agreement */
const numRuns = Number(process.env.ASSAY_TEST_RUNS ?? 150);
const seed = Number(process.env.ASSAY_TEST_SEED ?? 1);

const data = new Fixture(COLUMNS, ROW_COUNT);
const flavours = fc.constantFrom<Flavour>('assay', 'lusid-filter', 'lusid-formula');

const nodesOf = (node: Expression): Expression[] => [node, ...operandsOf(node).flatMap(nodesOf)];

/** The same expression, made to compute the operands that `and`, `if` and their like would pass over. */
function eager(node: Expression): Expression {
  if (node.kind === 'each') return { ...node, list: eager(node.list), body: eager(node.body) };
  if (node.kind === 'let') {
    return { ...node, bindings: node.bindings.map(([name, value]) => [name, eager(value)]), body: eager(node.body) };
  }
  if (node.kind !== 'call') return node;
  const { js } = node.definition;
  const eagerJs: typeof js = (args, site) => {
    let values: Value[] = [];
    const compute = js(args.map((_, i) => () => values[i] ?? null) as never, site);
    return (row) => {
      values = args.map((arg) => arg(row));
      return compute(row);
    };
  };
  return { ...node, args: node.args.map(eager), definition: { ...node.definition, js: eagerJs } };
}

/** Each row's answer, or undefined where it overflows. */
function answersOf(expression: Expression): (Value | undefined)[] {
  const closure = toClosure(expression);
  return data.rows.map((row) => {
    try {
      return closure(row);
    } catch (error) {
      if (error instanceof AssayError) return undefined;
      throw error;
    }
  });
}

function isLastDigitApart(a: Value | undefined, b: Value): boolean {
  return (
    typeof a === 'number' &&
    typeof b === 'number' &&
    Math.abs(a - b) <= Math.abs(b) * 2 * Number.EPSILON &&
    Number.isFinite(b)
  );
}

async function expectAgreement(expression: Expression): Promise<void> {
  const { type } = expression;
  const answers = answersOf(expression);
  // Either back end may skip an operand that cannot change the answer, and so miss its overflow.
  const safe = answersOf(eager(expression)).flatMap((answer, row) => (answer === undefined ? [] : [row]));
  const isFloatPower = nodesOf(expression).some((node) => node.kind === 'call' && node.definition.name === '^');
  const fromSql = safe.length > 0 ? await data.query(expression, safe) : [];
  for (const [i, row] of safe.entries()) {
    const [actual = null, expected = null] = [fromSql[i], answers[row]];
    if (isFloatPower && isLastDigitApart(actual, expected)) continue;
    expect(show(actual, type), `row ${row}`).toBe(show(expected, type));
  }

  if (type.kind === 'boolean' && safe.length === answers.length) {
    const kept = await data.session.query(`select rowid from ${data.table} where ${DUCKDB.sql(expression)}`);
    expect(kept.map(Number), 'as a filter').toEqual(safe.filter((row) => answers[row]));
  }

  const overflowing = answers.indexOf(undefined);
  const isOwnOverflow =
    expression.kind === 'call' &&
    overflowing >= 0 &&
    expression.args.every((arg) => answersOf(eager(arg))[overflowing] !== undefined);
  if (isOwnOverflow) {
    const outcome = await data.query(expression, [overflowing]).catch(() => [null]);
    expect(
      outcome.map((value) => show(value, type)),
      `row ${overflowing} overflows`,
    ).toEqual(['null']);
  }
}

async function expectNoJoin(expression: Expression): Promise<void> {
  const sql = DUCKDB.sql(expression);
  const filtered = expression.type.kind === 'boolean' ? ` union all select null from ${data.table} where ${sql}` : '';
  const plan = await data.session.query(`explain (format json) select ${sql} from ${data.table}${filtered}`);
  expect(String(plan)).not.toMatch(/JOIN|CROSS_PRODUCT/i);
}

async function expectSound(text: string, flavour: Flavour): Promise<void> {
  const expression = data.bind(text, flavour);
  await expectAgreement(expression);
  // A constant that overflows may stop the planner.
  if (answersOf(eager(expression)).some((answer) => answer !== undefined)) await expectNoJoin(expression);
}

test('every overload in the catalogue has a generator', () => {
  const nodes = ALL_FORMS.flatMap((form) => nodesOf(data.bind(plainest(form))));
  const used = new Set(nodes.map((node) => node.kind === 'call' && node.definition));
  const missed = DEFINITIONS.filter((definition) => !used.has(definition));
  expect(missed.map(({ name, parameters }) => `${name}(${parameters})`)).toEqual([]);
});

test.each(ALL_FORMS.map(plainest))('the back ends agree on %s', (text) => expectSound(text, 'assay'));

test('the back ends agree on generated expressions, and the SQL has no join', { timeout: 60_000 + numRuns * 100 }, () =>
  fc.assert(
    fc.asyncProperty(expressions, flavours, async (text, flavour) => {
      try {
        await expectSound(text, flavour);
      } catch (error) {
        // A bare null takes the first type that fits, and a long fraction becomes a float, so a few are ill-typed.
        fc.pre(!(error instanceof ExpressionError && /cannot take|does not go with/.test(error.message)));
        throw error;
      }
    }),
    { numRuns, seed, maxSkipsPerRun: 0.1 },
  ),
);

test('any text is either bound or refused with an AssayError', () => {
  const tokens =
    '( ) [ ] , : = \' " . ~ $ - ^ * 1 1e999 1d 2026-03-01 if then else case when end in not is null and between any map replace default like negate average power round extract text int lines owner interval \\ 😀'.split(
      ' ',
    );
  const soup = fc.array(fc.constantFrom(...tokens, ' ')).map((parts) => parts.join(' '));
  const damaged = fc
    .tuple(expressions, fc.nat(60), fc.nat(8), fc.constantFrom('', ...tokens))
    .map(([text, at, cut, token]) => text.slice(0, at) + token + text.slice(at + cut));
  const names = [...DEFINITIONS.map(({ name }) => name).filter((name) => /^\w/.test(name)), 'power', 'like', 'average'];
  const miscalled = fc
    .tuple(
      fc.constantFrom(...names),
      fc.array(fc.constantFrom(...Object.keys(COLUMNS), 'null', '1', "'a'"), { maxLength: 3 }),
    )
    .map(([name, args]) => `${name}(${args})`);
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), soup, damaged, miscalled), flavours, (text, flavour) => {
      try {
        DUCKDB.sql(data.bind(text, flavour));
      } catch (error) {
        if (!(error instanceof AssayError)) throw error;
      }
    }),
    { numRuns: numRuns * 10, seed },
  );
});
