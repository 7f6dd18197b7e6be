import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { duck, folder, runIn } from '../support.ts';

const everyRow = [{ expect: 'false' }];
const run = (name, data, checks, suite = {}) => runIn(folder({ [name]: data }), { dataset: name, checks, ...suite });
const valuesOf = ({ error, results }) => error ?? results[0].sample.map(({ values }) => values);
const rowsOf = ({ results }) => results.map(({ error, sample }) => error ?? sample.map(({ row }) => row));

describe('JSON', () => {
  const records = [
    {
      id: 1,
      user: { name: '', address: { city: 'Oslo' } },
      tags: ['a', 'b'],
      items: [{ qty: 1 }, { qty: 0 }],
      ok: true,
    },
    { id: 2, user: null, tags: [], items: [{ qty: 2 }], ok: false },
  ];
  const lines = records.map((record) => JSON.stringify(record)).join('\r\n');

  test.each([
    ['data.json', JSON.stringify(records, null, 2), {}],
    ['data.jsonl', `${lines}\n\n`, {}],
    ['data.json', lines, {}],
    ['data.json', `\ufeff${JSON.stringify(records)}`, {}],
    ['data.jsonl', `\ufeff${lines}`, {}],
    ['data.ndjson.gz', gzipSync(lines), {}],
    ['data.json', JSON.stringify({ data: { rows: records } }), { read: { records: 'data.rows' } }],
  ])('%s (%#) has nested paths and lists', async (name, data, suite) => {
    const checks = [
      { not_null: ['user.address.city', 'user'] },
      { not_blank: 'user.name' },
      { expect: 'items all (qty > 0)' },
      { expect: "tags[0] = 'b'" },
      { length: { column: 'tags', min: 1 } },
      { expect: 'ok' },
    ];
    const result = await run(name, data, checks, suite);
    expect(rowsOf(result)).toEqual([[2], [2], [1, 2], [1], [1], [2], [2]]);
    expect(result.results[3].sample[0].values).toEqual({
      id: 1,
      'user.name': '',
      'user.address.city': 'Oslo',
      tags: ['a', 'b'],
      items: [{ qty: 1 }, { qty: 0 }],
      ok: true,
    });
  });

  test('numbers keep every digit, and text that looks like them is untouched', async () => {
    const data =
      '{"a":0.12345678901234567890123,"b":12345678901234567890123,"c":"x\\" 0.12345678901234567890123","d":1.5,"e":NaN,"A":"2026-01-01"}\n';
    expect(valuesOf(await run('d.jsonl', data, everyRow))).toEqual([
      {
        a: '0.12345678901234567890123',
        b: '12345678901234567890123',
        c: 'x" 0.12345678901234567890123',
        d: 1.5,
        e: null,
        A: '2026-01-01',
      },
    ]);
  });

  test('a key or a type that first appears late is still checked', async () => {
    const data = `${'{"v":1,"list":[1]}\n'.repeat(30_000)}{"v":"seven","late":-1,"list":[0.5]}\n`;
    expect(rowsOf(await run('d.jsonl', data, [{ between: { column: 'v', min: 0 } }]))).toEqual([[30_001]]);
    expect(
      rowsOf(
        await run('d.jsonl', data, [{ between: { column: ['v', 'late'], min: 0 } }, { expect: 'list all (~ >= 1)' }]),
      ),
    ).toEqual([[30_001], [30_001], [30_001]]);
  });

  test('a stray scalar hides neither nested paths nor the other columns, and 1.0 is 1', async () => {
    const data = `${'{"p":{"a":1},"l":[1],"v":null}\n'.repeat(25_000)}{"p":"unknown","l":"oops","v":1}\n{"v":1.0}\n`;
    expect(rowsOf(await run('d.jsonl', data, [{ not_null: 'p.a' }]))).toEqual([[25_001, 25_002]]);
    expect(
      rowsOf(
        await run('d.jsonl', '{"p":{"a":1},"v":1}\n{"p":"unknown","v":1.0}\n', [{ not_null: 'p.a' }, { unique: 'v' }]),
      ),
    ).toEqual([[2], [1, 2]]);
  });

  test('arrays of unlike things are still arrays', async () => {
    expect(
      rowsOf(await run('d.jsonl', '{"l":[{"a":1}]}\n{"l":[1,2]}\n', [{ length: { column: 'l', max: 1 } }])),
    ).toEqual([[2]]);
  });

  test('records inside one object get a hint, and no records fail as empty', async () => {
    expect((await run('d.json', JSON.stringify({ rows: records }), everyRow)).notes[0]).toContain(
      'read: {records: rows}',
    );
    expect((await run('d.json', '[]', [{ row_count: { min: 1 } }])).results).toMatchObject([
      { status: 'fail', value: 0 },
    ]);
  });

  test.each([
    ['d.jsonl', '{"v":1}\n{"v":2}\n{"v":', /^d.jsonl is not valid JSON, or is truncated, at record 3/],
    ['d.jsonl', `${'{"v":1}\n'.repeat(300_000)}{oops}\n`, /^d.jsonl is not valid JSON.* record 300001/],
    ['d.json', '[{"v":1},{"v":2}', /^d.json is not valid JSON, or is truncated/],
    ['d.json', '[{"v":1},{"v":2},{v:3}]', /at record 3/],
    ['d.json', '[1,2]', /must hold objects/],
  ])('%s (%#) that is broken is an error', async (name, data, message) => {
    expect((await run(name, data, [{ not_null: 'v' }])).error).toMatch(message);
  });
});

describe('xlsx', () => {
  const date = (iso) => ({ value: new Date(iso), type: Date, format: 'dd/mm/yyyy hh:mm' });
  const orders = [
    ['Orders of March'],
    [],
    ['id', 'total', 'at', 'note'],
    [1, 0.1 + 0.2, date('2026-03-01T10:07:00Z'), ' x '],
    [],
    [2, 7777, date('2026-03-02'), true],
  ];
  const workbook = () =>
    writeWorkbook([
      { sheet: 'Orders', data: orders },
      { sheet: 'Other', data: [['v'], ['007']] },
    ]).toBuffer();

  test('is read as the sheet shows it, below its title', async () => {
    const suite = await run('b.xlsx', await workbook(), everyRow);
    expect(valuesOf(suite)).toEqual([
      { id: '1', total: '0.3', at: '2026-03-01 10:07:00', note: ' x ' },
      { id: '2', total: '7777', at: '2026-03-02', note: 'true' },
    ]);
    expect(suite.notes).toEqual([
      expect.stringContaining('"Orders" of Orders, Other'),
      expect.stringContaining('row 3 as the header'),
    ]);
  });

  test('a sheet is chosen by name or number', async () => {
    for (const sheet of ['other', 2])
      expect(valuesOf(await run('b.xlsx', await workbook(), everyRow, { read: { sheet } }))).toEqual([{ v: '007' }]);
    expect(valuesOf(await run('b.xlsx', await workbook(), everyRow, { read: { sheet: 'Ordres' } }))).toMatch(
      /no sheet "Ordres". Did you mean "Orders"/,
    );
  });

  test('an error cell is a breach, not a gap', async () => {
    const parts = unzipSync(await workbook());
    const sheet = 'xl/worksheets/sheet1.xml';
    parts[sheet] = strToU8(
      strFromU8(parts[sheet]).replace(/<c (r="\w+")[^>]*><v>7777<\/v>/, '<c $1 t="e"><f>1/0</f><v>#DIV/0!</v>'),
    );
    const { results } = await run('b.xlsx', zipSync(parts), [{ between: { column: 'total', min: 0 } }]);
    expect(results[0].sample).toMatchObject([{ row: 2, values: { total: '#DIV/0!' } }]);
  });

  test('number cells keep their value beside text with a decimal comma', async () => {
    const book = await writeWorkbook([
      ['n', 'v'],
      [1, 1.234],
      [2, 2.125],
      [3, '3,5'],
    ]).toBuffer();
    const { results } = await run('b.xlsx', book, [{ aggregate: { column: 'v', function: 'sum', min: 0 } }]);
    expect(results[0]).toMatchObject({ value: 3.359, sample: [{ row: 3 }] });
  });

  test('a truncated or old workbook is an error', async () => {
    expect((await run('b.xlsx', (await workbook()).subarray(0, 900), everyRow)).error).toMatch(
      /not a whole .xlsx workbook/,
    );
    expect((await run('b.xls', 'x', everyRow)).error).toBe('cannot read b.xls. Save it as .xlsx or .csv');
  });
});

describe('Parquet', () => {
  test('every type is reported, and structs have paths', async () => {
    const dir = folder();
    await duck(
      dir,
      `copy (select {'a b': 1, 'inner': {d: date '2026-01-01'}} as s, [{'at': date '2026-01-01'}] as l, timestamptz '2026-01-01 10:00:00+02' as tz,
      uuid '00000000-0000-4000-8000-000000000000' as u, 'ab'::blob as bytes, time '10:30' as t, map {'k': 1} as m, interval 2 day as span) to 'DIR/d.parquet'`,
    );
    const checks = [
      ...everyRow,
      { expect: 's."a b" = 1 and s.inner.d = 2026-01-01 and l all (at < tz) and hour(tz) = 8 and span = 48h' },
      { format: { column: 'u', is: 'uuid' } },
      'no_duplicate_rows',
      { not_null: ['m', 'bytes', 's'] },
    ];
    const suite = await runIn(dir, { dataset: 'd.parquet', checks });
    expect(rowsOf(suite)).toEqual([[1], [], [], [], [], [], []]);
    expect(valuesOf(suite)).toEqual([
      {
        's.a b': 1,
        's.inner.d': '2026-01-01',
        l: [{ at: '2026-01-01' }],
        tz: '2026-01-01T08:00:00Z',
        u: '00000000-0000-4000-8000-000000000000',
        bytes: 'ab',
        t: '10:30:00',
        m: '{k=1}',
        span: '2 days',
      },
    ]);
  });

  test('a folder of partitions is one dataset, with their columns', async () => {
    const dir = folder();
    await duck(
      dir,
      "copy (select i % 2 as part, i as v from range(4) t(i)) to 'DIR/p' (format parquet, partition_by part)",
    );
    const { results } = await runIn(dir, { dataset: 'p', checks: [{ expect: 'v + part < 4' }] });
    expect(results[0].sample).toEqual([{ file: 'p/part=1/data_0.parquet', row: 2, values: { v: 3, part: '1' } }]);
  });

  test.each(['file_row_number', 'file_index', 'pos', 'c0', 'rowid', 'stored'])(
    'a column named %s is just a column',
    async (name) => {
      const dir = folder();
      const rows = `select unnest([7, 8, 8]) as ${name}`;
      await duck(
        dir,
        `copy (${rows}) to 'DIR/a.parquet'; copy (select 1 as ${name}) to 'DIR/0.parquet'; attach 'DIR/db.duckdb'; create table db.t as ${rows}`,
      );
      expect(rowsOf(await runIn(dir, { dataset: '*.parquet', checks: [{ unique: name }] }))).toEqual([[2, 3]]);
      expect(
        valuesOf(await runIn(dir, { source: 'duckdb:db.duckdb', dataset: 't', checks: [{ unique: name }] })),
      ).toEqual([{ [name]: 8 }, { [name]: 8 }]);
    },
  );

  test('integers are not rounded to match the floats of another file', async () => {
    const dir = folder();
    await duck(
      dir,
      "copy (select 1.5::double as v) to 'DIR/a.parquet'; copy (select 7 as v) to 'DIR/b.parquet'; copy (select 9007199254740993 as v) to 'DIR/c.parquet'",
    );
    expect(valuesOf(await runIn(dir, { dataset: '[ab].parquet', checks: everyRow }))).toEqual([{ v: 1.5 }, { v: 7 }]);
    expect(valuesOf(await runIn(dir, { dataset: '*.parquet', checks: everyRow }))).toMatch(
      /c.parquet integers too large/,
    );
  });

  test('a truncated file is an error', async () => {
    const dir = folder();
    await duck(dir, "copy (from range(1000)) to 'DIR/d.parquet'");
    writeFileSync(path.join(dir, 'd.parquet'), readFileSync(path.join(dir, 'd.parquet')).subarray(0, 500));
    expect((await runIn(dir, { dataset: 'd.parquet', checks: everyRow })).error).toMatch(
      /not a whole Parquet file; it may be truncated.*d.parquet/,
    );
  });
});

describe('a DuckDB database', () => {
  async function shop() {
    const dir = folder({ 'codes.csv': 'code\na\n' });
    await duck(
      dir,
      `attach 'DIR/shop.duckdb'; use shop; create schema sales; create table sales."Order Lines" (code varchar collate nocase);
      insert into sales."Order Lines" values ('a'), ('A'), ('gone'); delete from sales."Order Lines" where code = 'gone';
      create view lines as from sales."Order Lines"; create table codes as select 'A' as code`,
    );
    return { dir, run: (dataset, checks) => runIn(dir, { source: 'duckdb:shop.duckdb', dataset, checks }) };
  }

  test.each(['sales.order lines', 'lines', 'main.lines', { query: 'select * from lines' }])(
    '%j compares text exactly, whatever its collation',
    async (dataset) => {
      const checks = [
        { unique: 'code' },
        { in: { column: 'code', values: ['a'] } },
        { references: { column: 'code', to: 'codes' } },
        { references: { name: 'file', column: 'code', to: 'codes.csv' } },
        { sql: 'from dataset semi join codes using (code)' },
      ];
      const { results } = await (await shop()).run(dataset, checks);
      expect(results.map(({ error, sample }) => error ?? sample.map(({ values }) => values.code))).toEqual([
        [],
        ['A'],
        ['a'],
        ['A'],
        ['A'],
      ]);
    },
  );

  test('is released after the run, and a missing one is not created', async () => {
    const { dir, run: check } = await shop();
    expect((await check('line', everyRow)).error).toBe('there is no table "line". Did you mean "lines"?');
    expect(await duck(dir, "attach 'DIR/shop.duckdb'; insert into shop.codes values ('b')")).toEqual([[1n]]);
    expect((await runIn(dir, { source: 'duckdb:none.duckdb', dataset: 't', checks: everyRow })).error).toMatch(
      /there is no database file/,
    );
  });
});
