import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { check, type DraftOptions, draftSuite } from '../../src/index.ts';
import { folder, made, table, write } from './files.ts';

/** Drafts a suite and runs the file that it would be saved as. */
async function drafted(file: string, options: DraftOptions = {}) {
  const draft = await draftSuite(file, { folder, ...options });
  const results = (await check(write('draft.yml', draft.yaml))).suites.flatMap((suite) => suite.results);
  expect(results.filter(({ status }) => status === 'error')).toEqual([]);
  expect(draft.yaml).not.toContain('cannot run');
  const failed = results.filter(({ status }) => status === 'fail');
  expect(failed.map(({ name }) => name)).toEqual(draft.failing);
  const breaches = Object.fromEntries(failed.map(({ name, breaches }) => [name, breaches]));
  return { ...draft, suite: parse(draft.yaml), breaches };
}

const cycle = <T>(values: T[], i: number): T => values[i % values.length] as T;
const day = (i: number): string => new Date(Date.UTC(2020, 0, 1 + i)).toISOString().slice(0, 10);

test('leaves the dirt outside the rules', async () => {
  const statuses = ['Shipped', 'shipped ', 'shiped', 'N/A', '?'];
  const { breaches, suite, yaml } = await drafted(
    table(1000, {
      order_id: (i) => (i === 9 ? 8 : i),
      email: (i) => (i < 2 ? '' : i === 5 ? 'nobody' : `u${i}@example.com`),
      status: (i) => statuses[i] ?? cycle(['placed', 'shipped'], i),
      sku: (i) => (i === 3 ? 'sku 1' : `SKU-${1000 + (i % 200)}`),
      amount: (i) => [-5, 250000][i] ?? (10 + (i % 300) * 1.5).toFixed(2),
      temperature: (i) => (i < 40 ? -999 : (i % 40) - 10),
      quantity: (i) => ['two', 1.5][i] ?? 1 + (i % 9),
      day: (i) => ['1900-01-01', '9999-12-31'][i] ?? day(i % 90),
    }),
  );
  expect(suite.key).toBe('order_id');
  expect(breaches).toEqual({
    'primary_key(order_id)': 2,
    'not_null(email)': 2,
    'type(quantity)': 2,
    'format(email)': 1,
    'in(status)': 5,
    'matches(sku)': 1,
    'between(amount)': 2,
    'between(temperature)': 40,
    'between(quantity)': 1,
    'between(day)': 1,
    'not_future(day)': 1,
  });
  expect(yaml).toContain('not_null: email # FAILS today on 2 rows (0.2%)');
});

test('passes rare categories, long tails and natural negatives', async () => {
  const { breaches, suite } = await drafted(
    table(1000, {
      id: (i) => i,
      state: (i) => ['inactive', 'archived', 'Tier 3'][i] ?? cycle(['active', 'Tier 1'], i),
      amount: (i) => (10 * (1000 / (i + 1)) ** 1.3).toFixed(2),
      reading: (i) => (i < 3 ? -1 : i % 30),
      comment: (i) => (i % 3 ? '' : `note ${i}`),
    }),
  );
  expect(breaches).toEqual({});
  expect(suite.checks).toContainEqual({ between: { column: 'amount', min: 0 } });
  expect(JSON.stringify(suite.checks)).not.toContain('"between":{"column":"id"');
});

test('freezes no value set from a small sample', async () => {
  const { yaml } = await drafted(table(12, { id: (i) => i, colour: (i) => cycle(['red', 'blue'], i) }));
  expect(yaml).not.toContain('blue');
});

test('finds a key of two columns, and none in columns that are unique by chance', async () => {
  const lines = table(300, { order_id: (i) => Math.floor(i / 3), line: (i) => i % 3, weight: (i) => i * 1.01 });
  expect((await drafted(lines)).suite.key).toEqual(['order_id', 'line']);
  const readings = table(300, { at: (i) => new Date(1.7e12 + i * 61_000).toISOString(), weight: (i) => i * 1.01 });
  expect((await drafted(readings)).suite.key).toBeUndefined();
});

test('writes the settings that the file needs, and asks about an ambiguous date', async () => {
  const file = write(
    'a.csv',
    'id;price;due;paid\n1;1,5;13/01/2026;01/02/2026\n2;NA;14/01/2026;02/02/2026\n3;2,25;15/01/2026;03/02/2026\n',
  );
  const { suite, yaml } = await drafted(file);
  expect(suite).toMatchObject({ dataset: 'a.csv', read: { nulls: ['NA'], decimal: ',' } });
  expect(suite.columns).toEqual({ due: { type: 'date', format: 'DD/MM/YYYY' } });
  expect(yaml).toMatch(/^# To settle: .* columns: \{paid: \{type: date, format: DD\/MM\/YYYY\}\}/m);
});

test('keeps NA where it is Namibia', async () => {
  const { suite, breaches } = await drafted(table(90, { country: (i) => cycle(['NA', 'NA', 'ZA', 'NA', 'NO'], i) }));
  expect([suite.read, breaches]).toEqual([undefined, {}]);
});

test('keeps masked values out of the draft, and masked columns out of the key', async () => {
  const file = table(100, { id: (i) => 77000 + i, illness: (i) => cycle(['gout', 'flu'], i) });
  const { yaml, suite } = await drafted(file, { mask: ['id', 'illness'] });
  expect(suite.key).toBeUndefined();
  expect(yaml).not.toMatch(/770|gout/);
});

test('drafts for a table with every kind of column', async () => {
  const file = await made(
    'shop.duckdb',
    `attach $file as shop; create table shop.things as select uuid() as id, range::hugeint * 10000000000000000000000 as huge,
      [range] as list, {a: range} as record, to_days(range::int) as wait, 'x'::blob as bytes, range % 2 = 0 as flag,
      time '10:00' as clock, if(range = 0, 'infinity'::date, date '2020-01-01') as day, 1e308 * (range % 3 - 1) as wide,
      (range / 7)::float as single, now() - to_hours(range) as seen_at, map {'a': 1} as pairs, null::int as nothing from range(50)`,
  );
  const { suite } = await drafted('things', { source: `duckdb:${file}` });
  expect(suite).toMatchObject({ source: 'duckdb:shop.duckdb', dataset: 'things', key: 'id' });
});

test("any small table's draft loads and runs without error", async () => {
  const awkward = fc.constantFrom(
    ...['', ' ', 'NA', 'null', 'true', 'no', '007', '1e400', '-999', '1,5', '1.234', 'inf', 'NaN', '9'.repeat(40), '~'],
    ...[
      '01/02/2026',
      '2026-01-31',
      '0001-01-01',
      '20260131',
      'a\n- b: c',
      '\r',
      '\u2028',
      '# x',
      "'",
      '"',
      '<<',
      'a, b',
    ],
    ...['$x', '*a', '&a', 'id', 'date', 'a.b', '__proto__', 'x: y', '[', '\u0085', '\ufeffa', 'a@b.co'],
  );
  const text = fc.oneof(awkward, awkward, fc.string({ unit: 'grapheme', maxLength: 5 }));
  const pool = fc.oneof(
    fc.array(text, { minLength: 1, maxLength: 4 }),
    fc.array(fc.oneof(fc.integer(), fc.double()), { minLength: 1, maxLength: 40 }),
  );
  const columns = fc.uniqueArray(fc.tuple(text, pool), { minLength: 1, maxLength: 4, selector: ([name]) => name });
  const property = fc.asyncProperty(
    columns,
    fc.constantFrom(0, 1, 5, 60, 60),
    fc.boolean(),
    async (all, rows, isJson) => {
      const cells = all.map(([name, values]) => [name, (i: number) => cycle<unknown>(values, i)] as const);
      const record = (i: number) => Object.fromEntries(cells.map(([name, valueAt]) => [name, valueAt(i)]));
      await drafted(
        isJson
          ? write('data.json', JSON.stringify(Array.from({ length: rows }, (_, i) => record(i))))
          : table(rows, { n: (i) => i, ...Object.fromEntries(cells) }),
        { read: isJson ? {} : { delimiter: ',' } },
      );
    },
  );
  await fc.assert(property, { seed: 20260131, numRuns: 40 });
});
