import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explain } from '../../src/index.ts';
import { runIn } from '../support.ts';
import { SERVERS, type Server } from './services.ts';
import { useTwins, watchWire } from './twins.ts';

type Columns = Record<string, (string | null)[]>;

/** More rows than are sampled, so that what follows them is not foreseen. */
const head = (value: string | null): (string | null)[] => Array(210).fill(value);

const NUMBERS: Columns = {
  plain: [' 1 ', '+2', '.5', '3.', '1e2', '1.5E-1', '\u22121', '1,234.5', "1'000", '\t7\n', 'NaN', ' nan', null],
  junk: [
    '1.5',
    '2.5',
    '0x10',
    '1_000',
    '1 2',
    '$5',
    '1.2.3',
    '--1',
    '1e',
    '１２',
    '12,5',
    ' ',
    '',
    '1\n2',
    'x'.repeat(999),
  ],
  comma: ['12,5', '1.234,5', '1\u00a0000', '1.000', '-0,25', '1.5'],
  wide: ['9007199254740993', '0.000000000000000001', '-12345678901234567890'],
  floats: ['1e300', '1e-320', '1e-999', '0e999', '-2.5e-324', '0.1', '1'.repeat(250), '1.7976931348623158e308'],
  unsure: ['1,234', '5'],
  late: [...head('1'), '0.0000001', '12345678901234567890'],
  late_comma: [...head('1'), '0,5'],
  late_start: [...head(null), '2.5', 'x'],
};

const TIMES: Columns = {
  iso: [
    ...['2026-01-31', '2026-01-31T10:00', '2026-01-31 10:00:00.25', '2026-01-31T10:00:00Z', ' 2024-02-29 '],
    ...['2026-01-31 10:00+02:00', '2026-01-31 10:00:00 -0500', '2026-01-31 10:00:00 UTC', '2026-02-30', '2100-02-29'],
    ...['2026-01-31 25:00:00', '2026-02-30T10:00:00Z', '26-01-31', 'infinity', 'now', '0000-00-00', '31/01/2026'],
  ],
  european: ['31/01/2026', '1/2/2026', '30/02/2026', '29/02/2024 23:59:59', '13/01/2026 24:00:00', '13/1/2026 9:05'],
  american: [
    '1/31/2026 1:05 PM',
    '1/31/2026 12:00:01 am',
    '1/31/2026 0:05 AM',
    '1/31/2026 13:05 PM',
    '1/2/2026 1:02:03.5',
  ],
  named: ['January 31, 2026', 'MAY 1, 2026 10:00', 'february 30, 2026', 'Jan 5, 2026'],
  compact: ['20260131', '20260230', '20261231', '19991231', '2026131', '2026111'],
  either: ['01/02/2026'],
  short_year: ['31/01/26'],
  counted: ['46053'],
  late: [...head('03/02/2026'), '01/13/2026'],
};

const DECLARED: Record<string, string[]> = {
  'DD-MMM-YY': ['31-JAN-26', '1-feb-69', '28-Feb-68', '29-Feb-00', '31-Apr-26'],
  'YYYY-MM-DDTHH:mm:ss.SSSZ': ['2026-01-31T10:00:00.5Z', '2026-01-31T1:00:00.123456-0530', '2026-01-31t10:00:00.5Z'],
  'MMM DD HH:mm Z YYYY': ['Jan 31 10:00 +02 2026', 'Jan 31 10:00 Z 2026', 'Jan 31 10:60 Z 2026'],
  YYYYMMDDHHmmss: ['20260131235959', '20260131235960', '2026013123595'],
  excel: ['46053.4166666667', '1,5', '-1', '9999999', 'x'],
  unix: ['1769853600', '-0.0000005', '1769853600500', '1e9'],
  unix_ms: ['1769853600500', '0.5'],
};

const samples = (unit: fc.Arbitrary<string>, count: number, seed: number): string[] =>
  fc.sample(unit, { seed, numRuns: count });
const spelt = (...places: string[][]): fc.Arbitrary<string> =>
  fc.tuple(...places.map((choices) => fc.constantFrom(...choices))).map((parts) => parts.join(''));

describe.each(Object.keys(SERVERS) as Server[])('text on %s', (server) => {
  const twins = useTwins(server);
  const run = (dataset: string, checks: object[], suite = {}, source = twins.sources[0]) =>
    runIn('.', { source, dataset, checks, sample: 500, ...suite });

  /** Groups show each row's converted value, and the sample shows the rows that have none. */
  async function expectAlike(dataset: string, columns: Columns, family: 'number' | 'time', suite = {}) {
    await twins.texts(dataset, columns);
    const limit = family === 'number' ? { max: -1e308 } : { max: '0001-01-01' };
    const checks = Object.keys(columns).flatMap((column) => [
      { type: { column, is: family === 'number' ? 'decimal' : 'timestamp' } },
      { aggregate: { column, function: 'max', by: 'part', ...limit } },
    ]);
    const query = `select t.*, n % 20 as part from ${dataset} t`;
    const [actual, expected] = await Promise.all(
      twins.sources.map(async (source) => {
        const { notes, results } = await run({ query } as never, checks, suite, source);
        return {
          notes,
          results: results.map(({ name, status, tested, skipped, breaches, error, sample, groups }) => ({
            ...{ name, status, tested, skipped, breaches, error },
            rows: sample.map(({ values }) => Number(values.n)).sort((a, b) => a - b),
            groups: Object.fromEntries(groups?.map(({ group, value }) => [group.part, value]) ?? []),
          })),
        };
      }),
    );
    expect(actual).toEqual(expected);
    return expected?.results ?? [];
  }

  test('numbers are read as DuckDB reads them', async () => {
    const results = await expectAlike('numbers', NUMBERS, 'number');
    expect(results.flatMap(({ error }) => error ?? [])).toEqual(Array(2).fill(expect.stringContaining('"1,234"')));
    expect(results[1]?.groups).toMatchObject({ 5: 0.15, 7: 1234.5 });
  });

  test('times are read as DuckDB reads them', async () => {
    const results = await expectAlike('times', TIMES, 'time');
    expect(results.filter(({ error }) => error)).toHaveLength(6);
    expect(results[2]?.rows).toEqual([2, 4]);
  });

  test('declared formats are read as DuckDB reads them', async () => {
    const formats = Object.keys(DECLARED).map((format, i) => [`v${i}`, { type: 'timestamp', format }]);
    const columns = Object.fromEntries(Object.values(DECLARED).map((values, i) => [`v${i}`, values]));
    const results = await expectAlike('declared', columns, 'time', { columns: Object.fromEntries(formats) });
    expect(results.filter(({ error }) => error)).toEqual([]);
  });

  test('any short text is the same number, or the same breach', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'00115599..,,--+ e'), minLength: 1, maxLength: 6 });
    const finite = text.filter((value) => !/e[-+]?\d{3}/.test(value));
    const columns = { a: samples(finite, 190, 1), b: samples(finite, 190, 2).map((v) => v.replace(/[e.]/g, ',')) };
    expect((await expectAlike('any_number', columns, 'number'))[0]?.breaches).toBeGreaterThan(20);
  });

  test('any date and clock is the same time, or the same breach', async () => {
    const day = ['1', '01', '13', '28', '29', '30', '31', '32', '0'];
    const clock = ['', '', ' 0:00', ' 12:30:59', ' 23:59:60', ' 24:00', ' 12:00 AM', ' 12:00:00.05 pm', ' 7:60', ' '];
    const [month, year] = [
      ['2', '02', '04', '12', '13'],
      ['1900', '2000', '2024', '2026', '0001', '26'],
    ];
    const columns = {
      a: samples(spelt(day, ['.'], month, ['.'], year, clock), 190, 3),
      b: samples(spelt(year, ['-'], month, ['-'], day, clock, ['', '', 'Z', '+01']), 190, 4),
    };
    expect((await expectAlike('any_time', columns, 'time'))[0]?.breaches).toBeGreaterThan(20);
  });

  test('infinity is a number, or a breach where the engine has none', async () => {
    await twins.texts('endless', { v: ['1', 'inf', '-Infinity', '1e999'] });
    const { results, notes } = await run('endless', [{ between: { column: 'v', min: 0 } }]);
    const hasNone = server === 'mysql' || server === 'mariadb';
    expect(results[0]?.sample.map(({ values }) => values.n)).toEqual(hasNone ? [1, 2, 3] : [2]);
    expect(notes).toEqual(hasNone ? [expect.stringContaining('read v without infinity')] : []);
  });

  test('strptime codes are refused', async () => {
    await twins.texts('coded', { v: ['31/01/2026'] });
    const { results } = await run('coded', [{ not_null: 'v' }], { columns: { v: { format: '%d/%m/%Y' } } });
    expect(results[0]?.error).toMatch(/"%d\/%m\/%Y" cannot run on .*DD\/MM\/YYYY/);
  });

  describe('with many columns', () => {
    // Trino compiles code for each column, which takes it a while.
    const names = Array.from({ length: server === 'trino' ? 20 : 100 }, (_, i) => `v${i}`);
    const checks = names.map((column, i) => ({ type: { column, is: i % 10 === 0 ? 'date' : 'decimal' } }));

    test('one survey serves all, and neither masked nor long text leaves the server', async () => {
      const [dated, counted] = [head('01/02/2026').concat('13/02/2026'), head('1').concat('0.5')];
      await twins.texts('seed', { dated, counted, secret: ['s3cret'], essay: ['long'.repeat(999)] });
      const copies = names.map((name, i) => `${i % 10 === 0 ? 'dated' : 'counted'} as ${name}`);
      await twins.run(`create table staging as select ${copies}, secret, essay from seed order by n`);
      const wire = watchWire();
      expect(await run('staging', checks, { mask: 'secret' })).toMatchObject({ status: 'pass' });
      const { queries, received } = wire();
      expect(queries).toHaveLength(3);
      expect(received).not.toMatch(/s3cret|longlong/);
    });

    test('a suite that converts nothing reads nothing first', async () => {
      const wire = watchWire();
      await run('staging', [{ not_null: names }, { matches: { column: 'v1', pattern: '\\d' } }]);
      expect(wire().queries).toHaveLength(1);
    });

    test('a rehearsal shows the survey, and ends', async () => {
      const [{ queries, errors }] = await explain({ source: twins.sources[0], dataset: 'staging', checks });
      expect(errors).toEqual([]);
      expect(queries.filter((query) => query.includes('as shape'))).toHaveLength(1);
    });
  });
});
