import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call } from '../../src/expression/call.ts';
import { AssayError, ExpressionError, messageOf } from '../../src/expression/errors.ts';
import { DEFINITIONS } from '../../src/expression/functions/catalogue.ts';
import { changesTo } from '../../src/expression/letter-case.ts';
import type { Flavour } from '../../src/expression/syntax.ts';
import { toClosure } from '../../src/expression/to-closure.ts';
import { overloadName, printerOf } from '../../src/expression/to-sql.ts';
import type { Expression } from '../../src/expression/tree.ts';
import { FLOAT, TEXT, type Type, type Value } from '../../src/expression/types.ts';
import { packed } from '../../src/sources/transfer.ts';
import type { AwkwardTable } from './awkward-table.ts';
import { type Case, Comparer, type IsOutOfRange, nodesOf } from './comparing.ts';
import { ALL_FORMS, expressions, plainest } from './generators.ts';

/** For a longer search: ASSAY_TEST_RUNS=20000 ASSAY_TEST_SEED=2 npx vitest run agreement */
export const RUNS = Number(process.env.ASSAY_TEST_RUNS ?? 150);
export const SEED = Number(process.env.ASSAY_TEST_SEED ?? 1);

const BATCH = 12;

export const flavours = fc.constantFrom<Flavour>('assay', 'lusid-filter', 'lusid-formula');

/** Values at the edge of some engine's range. Each engine must raise an error for one, or give its answer. */
const EDGES = {
  floatOverflow: 'to_float(1e308) * 10',
  floatUnderflow: 'to_float(1e-308) * 1e-308',
  zeroToNegativePower: '0 ^ (-1)',
  yearZero: "to_time('0000-02-29')",
  monthsIntoYearZero: 'add_months(0001-01-31, -11)',
  yearTenThousand: 'to_text(9999-12-31 + 1d)',
  beforeChrist: 'to_text(add_months(2000-03-15, -24516)) || year(add_months(2000-03-15, -24516))',
  beforeJulianDays: 'year(add_months(2000-01-01, -90000))',
};

/** Every way in which an engine falls short of the closure back end. The suite fails if it does more, or less. */
export interface Shortfall {
  /** Overloads, as their name and first parameter. */
  readonly refuses: readonly string[];
  readonly refusesConstant?: (value: Value) => boolean;
  /** It may refuse an expression whose SQL would nest too deeply. */
  readonly limitsDepth?: boolean;
  readonly raisesOn: readonly (keyof typeof EDGES)[];
  readonly isOutOfRange: IsOutOfRange;
  /** What it needs before each row of `values`. */
  readonly rowKeyword?: string;
}

function batches<T>(items: readonly T[], size = BATCH): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/** Seeded, and as many as `RUNS` that `isWanted`. */
export function generated(data: AwkwardTable, isWanted: (one: Case) => boolean = () => true): Case[] {
  const bound = fc.tuple(expressions, flavours).map(([text, flavour]) => {
    try {
      return [{ text: `${text} (${flavour})`, expression: data.bind(text, flavour) }];
    } catch (error) {
      // A bare null cannot stand everywhere, and a long fraction becomes a float, so a few are ill-typed.
      if (error instanceof ExpressionError && /cannot take|does not go with|comparison with null/.test(error.message))
        return [];
      throw error;
    }
  });
  const wanted = bound.filter((cases) => cases.some(isWanted));
  return fc.sample(wanted, { numRuns: RUNS, seed: SEED }).flat();
}

/** The tests that hold an engine to the closure back end's answers. */
export function testAgreement(data: AwkwardTable, shortfall: Shortfall): void {
  const comparer = new Comparer(data, shortfall.isOutOfRange);

  /** Also checks that the engine refuses just what is listed. */
  function isAccepted({ text, expression }: Case): boolean {
    const isListed = nodesOf(expression).some((node) =>
      node.kind === 'call'
        ? shortfall.refuses.includes(overloadName(node.definition))
        : node.kind === 'literal' && shortfall.refusesConstant?.(node.value),
    );
    const print = (): string => data.table.dialect.sql(expression);
    if (isListed) expect(print, text).toThrow(/cannot run/);
    else expect(print, text).not.toThrow();
    return !isListed;
  }

  function isTooDeep({ expression }: Case): boolean {
    try {
      data.table.dialect.sql(expression);
      return false;
    } catch (error) {
      return shortfall.limitsDepth === true && messageOf(error).includes('nests too deeply');
    }
  }

  async function expectAgreement(cases: readonly Case[]): Promise<void> {
    const differences: string[] = [];
    for (const batch of batches(cases)) differences.push(...(await comparer.differences(batch)));
    expect(differences, differences.join('\n')).toEqual([]);
  }

  /** Applies a function to many values, which reach it as columns. */
  async function expectAgreementOn(type: Type, rows: readonly Value[][], name: string): Promise<void> {
    const { database, dialect } = data.table;
    const fields = (rows[0] ?? []).map((_, i): Expression => ({ kind: 'field', name: '', type, ref: `v${i}` }));
    const expression = call(name, ...fields);
    const closure = toClosure(expression);
    const listed = rows.map((row, i) => {
      const cells = [i, ...row.map((value) => dialect.literal(type, value))];
      return `${shortfall.rowKeyword ?? ''}(${cells})`;
    });
    const names = ['id', ...fields.map((_, i) => `v${i}`)];
    // The limit keeps Trino from planning a copy of the expression for each row.
    const answers = await database.query<[string]>(
      `with given (${names}) as (values ${listed})
       select ${packed(dialect.sql(expression), expression.type, dialect)}
       from (select * from given order by id limit ${rows.length}) as listed order by id`,
    );
    const differences = rows.flatMap((row, i) => {
      const [answer = null] = answers[i] ?? [];
      const expected = closure(Object.fromEntries(row.map((value, at) => [`v${at}`, value])));
      const actual = typeof expected === 'number' ? Number(answer) + 0 : answer;
      return actual === expected ? [] : `${name}(${row}) gave ${answer}, not ${expected}`;
    });
    expect(differences, differences.join('\n')).toEqual([]);
  }

  test('it refuses the overloads that are listed, and no others', () => {
    const refused = DEFINITIONS.filter((overload) => typeof printerOf(overload, data.table.dialect) !== 'function');
    expect(refused.map(overloadName).sort()).toEqual(shortfall.refuses.toSorted());
  });

  test.each(batches(ALL_FORMS.map(plainest), 4 * BATCH).map((texts) => [texts]))(
    'it agrees on every overload, part %$',
    (texts) => expectAgreement(texts.map((text) => ({ text, expression: data.bind(text) })).filter(isAccepted)),
  );

  test('it agrees on generated expressions', { timeout: 120_000 + RUNS * 1000 }, () => {
    const cases = generated(data, (one) => isTooDeep(one) || isAccepted(one));
    const shallow = cases.filter((one) => !isTooDeep(one));
    expect(shallow.length / cases.length, 'the share that is not too deep').toBeGreaterThan(0.99);
    return expectAgreement(shallow);
  });

  test('it raises an error at the edges that are listed, and agrees at the others', async () => {
    const raised: string[] = [];
    for (const [edge, text] of Object.entries(EDGES)) {
      const expression = data.bind(text);
      const [answers] = await comparer.ask([{ expression, rows: [0] }]).catch((error) => {
        if (!(error instanceof AssayError)) throw error;
        raised.push(edge);
        return [];
      });
      if (answers) expect(answers[0], text).toEqual(toClosure(expression)({}));
    }
    expect(raised).toEqual(shortfall.raisesOn);
  });

  test.each(['upper', 'lower', 'title'])('%s agrees on every letter that has a case', (name) => {
    const letters = [...changesTo('upper'), ...changesTo('lower')].map(([letter]) => `${letter}${letter} `);
    return expectAgreementOn(
      TEXT,
      batches(letters, 50).map((some) => [some.join('')]),
      name,
    );
  });

  const floats = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.double({ noNaN: true, min: 1e-6, max: 1e40 }),
    fc.tuple(fc.integer(), fc.integer({ min: -30, max: 30 })).map((parts) => Number(parts.join('e'))),
  );

  test('to_text agrees on every power of two, whose neighbours are unevenly spaced', () =>
    expectAgreementOn(
      FLOAT,
      Array.from({ length: 2098 }, (_, i) => [2 ** (i - 1074)]),
      'to_text',
    ));

  test.each([
    ['to_text', 1],
    ['%', 2],
  ])('%s agrees on floats of every size', async (name, count) => {
    const rows = fc.sample(fc.array(floats, { minLength: count, maxLength: count }), { numRuns: RUNS * 5, seed: SEED });
    for (const batch of batches(rows, 1000)) await expectAgreementOn(FLOAT, batch, name);
  });
}
