import { afterAll, describe, expect, test } from 'vitest';
import { parseTime } from '../../src/expression/time.ts';
import { toClosure } from '../../src/expression/to-closure.ts';
import type { Value } from '../../src/expression/types.ts';
import { openTable } from '../../src/sources/open.ts';
import { TRINO } from '../../src/sources/trino/dialect.ts';
import { type Shortfall, testAgreement } from '../expression/agreement.ts';
import { AwkwardTable } from '../expression/awkward-table.ts';
import { type Scratch, scratchSchema } from './administer.ts';
import { STORAGE, storeAwkward } from './functions-data.ts';
import type { Server } from './services.ts';

const isInfinite = (value: Value): boolean => typeof value === 'number' && !Number.isFinite(value);
const isOrdinary = (value: Value): boolean => !isInfinite(value) && value !== 0;

const JULIAN_DAY_ZERO = -210_866_803_200_000_000n;
const [FIRST_DAY, LAST_INSTANT] = ['0001-01-01', '9999-12-31T23:59:59.999999'].map(parseTime) as [bigint, bigint];

const MYSQL: Shortfall = {
  refuses: [
    'normalize(text)',
    ...['any', 'all', 'min', 'max', 'length', 'count', 'sum', '[]'].map((name) => `${name}(list)`),
    '[](record)',
  ],
  refusesConstant: isInfinite,
  limitsDepth: true,
  raisesOn: [
    'floatOverflow',
    'zeroToNegativePower',
    'yearZero',
    'monthsIntoYearZero',
    'yearTenThousand',
    'beforeChrist',
    'beforeJulianDays',
  ],
  isOutOfRange: ({ type }, _, result) =>
    type.kind === 'time' && typeof result === 'bigint'
      ? result < FIRST_DAY || result > LAST_INSTANT
      : isInfinite(result),
};

const SHORTFALLS: Record<Server, Shortfall> = {
  postgres: {
    refuses: ['[](record)'],
    // The longest match of that pattern need not be the first.
    refusesConstant: (value) => typeof value === 'string' && (value.includes('\0') || value === '(a)|(.)$'),
    raisesOn: ['floatOverflow', 'floatUnderflow', 'beforeJulianDays'],
    isOutOfRange({ type, definition: { name } }, operands, result) {
      if (type.kind === 'time') return typeof result === 'bigint' && result < JULIAN_DAY_ZERO;
      const isLost = isInfinite(result) || (result === 0 && '*/^'.includes(name));
      return isLost && operands.every(isOrdinary);
    },
  },
  mariadb: MYSQL,
  mysql: { ...MYSQL, rowKeyword: 'row' },
  trino: { refuses: [], limitsDepth: true, raisesOn: [], isOutOfRange: () => false },
};

/** Those that cannot name a value inside an expression, and so must write it out at each use. */
const REFUSES_DEEP_NESTING: readonly Server[] = ['mariadb', 'mysql'];

test('Trino refuses lambdas nested too deeply to plan', () => {
  const nested = (depth: number): string =>
    depth === 0 ? "'->'" : TRINO.each('list', `item${depth}`, nested(depth - 1));
  expect(nested(7)).toContain('item1');
  expect(() => nested(8)).toThrow('nests too deeply');
});

describe.each(Object.keys(SHORTFALLS) as Server[])('%s', (server) => {
  let scratch: Scratch;
  afterAll(() => scratch.close());
  const data = new AwkwardTable(async (sources) => {
    scratch = await scratchSchema(server);
    const rows = await storeAwkward(scratch, STORAGE[server]);
    return { rows, table: await openTable(sources, { source: scratch.url, dataset: 'awkward', folder: '.' }) };
  });

  testAgreement(data, SHORTFALLS[server]);

  test('it cannot store the values that are listed as such', async () => {
    const { lacks, types, quoteName, sql } = STORAGE[server];
    const stored: string[] = [];
    for (const [name, value] of lacks) {
      const insert = `insert into awkward (${quoteName(name)}) values (${sql(value, name, types[name] ?? '')})`;
      await scratch.run(insert).then(
        () => stored.push(value),
        () => {},
      );
    }
    expect(stored).toEqual([]);
  });

  test('deep nesting is run, or refused at once', async () => {
    const expression = data.bind(`${'nullif('.repeat(20)}int${', 7)'.repeat(20)}`);
    const { database, dialect } = data.table;
    if (REFUSES_DEEP_NESTING.includes(server)) return expect(() => dialect.sql(expression)).toThrow('nests too deeply');
    const counted = await database.query(
      `select count(${dialect.sql(expression)}) from ${data.table.relation()} as awkward`,
    );
    expect(Number(counted)).toBe(data.rows.filter((row) => toClosure(expression)(row) !== null).length);
  });

  test('common tests of a plain column are plain SQL', () => {
    const plain = ['int > 0', 'int in (1, 2)', 'int between 1 and 2', 'int is null', "text = 'a'"];
    for (const text of plain) expect(data.table.dialect.sql(data.bind(text))).not.toMatch(/cast|case|select|->/);
  });
});
