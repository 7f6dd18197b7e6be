import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkCsv, folder, runCsv, runIn } from '../support.ts';

const everyRow = [{ expect: 'false' }];
/** What was read: each row's values, or the error. */
async function read(data, suite = {}, name = 'data.csv') {
  const result = await runIn(folder({ [name]: data }), { dataset: name, sample: 1000, checks: everyRow, ...suite });
  const malformed = result.results.find(({ check }) => check === 'well_formed');
  return (
    result.error ?? [
      ...result.results[0].sample.map(({ values }) => values),
      ...(malformed?.sample.map(({ line, note }) => `${line} ${note}`) ?? []),
    ]
  );
}

describe('as people save them', () => {
  const clean = [
    { id: '1', tree: 'Oak', height: '30' },
    { id: '2', tree: null, height: '5' },
  ];
  test.each([
    ['byte order mark and semicolons', '\ufeffid;tree;height\r\n1;Oak;30\r\n2;;5\r\n'],
    ['tabs', 'id\ttree\theight\n1\tOak\t30\n2\t\t5'],
    ['bars', 'id|tree|height\n1|Oak|30\n2||5\n'],
    ['every field quoted, after a mark', '\ufeff"id","tree","height"\n"1","Oak","30"\n"2","","5"\n'],
    ['mixed line ends', 'id,tree,height\r\n1,Oak,30\n2,,5\r'],
    ['old Mac line ends', 'id,tree,height\r1,Oak,30\r2,,5\r'],
    ['empty rows', '\n\nid,tree,height\n\n1,Oak,30\n,,\n  \n2,,5\n,\n\n'],
    ['a title', 'Trees, by height\n\nid,tree,height\n1,Oak,30\n2,,5\n'],
    ['a title without a gap', 'Trees\nid,tree,height\n1,Oak,30\n2,,5\n'],
    ['a title padded by a spreadsheet', 'Trees;;\n;;\nid;tree;height\n1;Oak;30\n2;;5\n'],
    ['a title of two lines in one cell', '"Trees\nby height",,\nid,tree,height\n1,Oak,30\n2,,5\n'],
    ['export details', 'Report,Trees,\nExported,2026-01-01,\n,,\nid,tree,height\n1,Oak,30\n2,,5\n'],
    ['comments', '# made by a tool, today\n# version 2\nid,tree,height\n1,Oak,30\n2,,5\n'],
    ["Excel's separator line", 'sep=;\nid;tree;height\n1;Oak;30\n2;;5\n'],
    ['a space after each separator', 'id, tree, height\n1, Oak, 30\n2, , 5\n'],
    ['an empty last column', 'id,tree,height,\n1,Oak,30,\n2,,5,\n'],
    ['a separator after each data line', 'id,tree,height\n1,Oak,30,\n2,,5,\n'],
  ])('%s', async (_, data) => {
    expect(await read(data)).toEqual(clean);
  });

  test('gzip, capitals in the extension, and wildcards in the name', async () => {
    expect(await read(gzipSync('id\ttree\theight\r\n1\tOak\t30\n2\t\t5\n'), {}, 'a [old]/Data*.TSV.GZ')).toEqual(clean);
  });

  test.each([
    ['windows-1252', Buffer.from([0x76, 0x0a, 0x80, 0xe9, 0x0a])],
    ['utf-16', Buffer.from('\ufeffv\r\n€é\r\n', 'utf16le')],
  ])('%s, once stated', async (encoding, data) => {
    expect(await read(data)).toMatch(/^data.csv line \d is not UTF-8.*encoding/);
    expect(await read(data, { read: { encoding } })).toEqual([{ v: '€é' }]);
  });

  test('settings override what is detected', async () => {
    expect(await read('x:y\na:b\n1,2:NA\n', { read: { delimiter: ':', skip: 1, nulls: ['NA'] } })).toEqual([
      { a: '1,2', b: null },
    ]);
    expect(await read('1,2\n3,4\n', { read: { header: false } })).toEqual([
      { column1: '1', column2: '2' },
      { column1: '3', column2: '4' },
    ]);
  });

  test('a header is not mistaken for a title', async () => {
    expect(await read(',v\n0,a\n1,b\n')).toEqual([
      { column1: '0', v: 'a' },
      { column1: '1', v: 'b' },
    ]);
    expect(await read('tags\na;b\nc;d\n')).toEqual([{ tags: 'a;b' }, { tags: 'c;d' }]);
    expect(await read('a;b\n1,5;2,5\n3,5;4,5\n')).toEqual([
      { a: '1,5', b: '2,5' },
      { a: '3,5', b: '4,5' },
    ]);
    expect(await read('a,b\nx,y,z\nx,y,z\np,q\n')).toEqual([
      { a: 'p', b: 'q' },
      '2 has 3 fields, not 2',
      '3 has 3 fields, not 2',
    ]);
  });

  test('in a single column, a blank line is no row but a quoted empty value is', async () => {
    expect(await read('v\n1\n\n""\n2\n')).toEqual([{ v: '1' }, { v: null }, { v: '2' }]);
  });

  test('a line with commas in a single column is malformed, not a header', async () => {
    for (const after of ['', 'Acme Ltd\n']) {
      expect((await read(`company\n${'Acme Ltd\n'.repeat(3)}Lee, Ann, Co\n${after}`)).at(-1)).toBe(
        '5 has 3 fields, not 1',
      );
    }
  });

  test.each(['id,name\n', 'id,name,\n'])('a late value past the named columns of %j is not lost', async (header) => {
    expect((await read(`${header}${'1,n,\n'.repeat(99)}2,Smith, John\n`)).slice(-2)).toEqual([
      { id: '1', name: 'n' },
      '101 has a value past the last named column',
    ]);
  });

  test('no repeated name stands for the others', async () => {
    expect(await read('v,v,V\n1,2,3\n')).toEqual([{ v_1: '1', v_2: '2', V: '3' }]);
  });

  test('any table survives being written and read', async () => {
    const cell = fc.string({
      unit: fc.constantFrom('a', '1', ' ', ',', ';', '"', '\n', 'é', '😀', "'", '\\', '\t'),
      maxLength: 4,
    });
    const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(
        rows,
        fc.constantFrom(',', ';', '\t'),
        fc.constantFrom('\n', '\r\n'),
        async (table, delimiter, end) => {
          const quote = (value) =>
            /["\n]|^ /.test(value) || value.includes(delimiter) ? `"${value.replaceAll('"', '""')}"` : value;
          const lines = [['n', 'a', 'b'], ...table.map((row, i) => [String(i), ...row])].map((row) =>
            row.map(quote).join(delimiter),
          );
          expect(await read(lines.join(end) + end)).toEqual(
            table.map(([a, b], i) => ({ n: String(i), a: a || null, b: b || null })),
          );
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('malformed lines', () => {
  test.each(['\n', '\r\n'])('are reported last, by their true line, and are in no other count', async (end) => {
    const data = ['id,v,w', '1,"two', 'lines",x', '2', '', '3,Smith, John,', '4,,x', '5,a,b,c,d'].join(end);
    const { rows, results } = await runCsv(data, [{ not_null: 'v' }]);
    expect(rows).toBe(2);
    expect(results).toMatchObject([
      { tested: 2, sample: [{ row: 2, values: { id: '4' } }] },
      {
        check: 'well_formed',
        status: 'fail',
        breaches: 3,
        sample: [
          { line: 4, note: 'has 1 field, not 3', values: { text: '2' } },
          { line: 6, note: 'has 4 fields, not 3' },
          { line: 8, note: 'has 5 fields, not 3' },
        ],
      },
    ]);
  });
});

describe('what the engine would misread', () => {
  test('quoted line breaks that look like rows, where its threads divide a large file', async () => {
    const rows = Array.from(
      { length: 100_000 },
      (_, i) => `${i + 1},"${'some text, and more\n'.repeat(i % 6)}the end, at last"\n`,
    );
    for (const extra of ['', 'ragged\n']) {
      const suite = await runCsv(`id,v\n${rows.join('')}${extra}`, [{ between: { column: 'id', max: 99_999 } }]);
      expect(suite.rows).toBe(100_000);
      expect(suite.results.map(({ sample }) => sample.map(({ row, line }) => row ?? line))).toEqual(
        extra ? [[100_000], [349_998]] : [[100_000]],
      );
    }
  });

  test('long lines in a large file, whose size does not divide evenly among threads', async () => {
    const size = 256_001_000;
    const line = `1,${'x'.repeat(997)}\n`;
    const rows = Math.floor(size / line.length);
    const data = Buffer.concat([
      Buffer.from(`id,${'v'.repeat((size % line.length) + 1)}\n`),
      Buffer.alloc(rows * line.length, line),
    ]);
    expect(await runCsv(data, [{ not_null: 'id' }])).toMatchObject({ status: 'pass', rows });
  });

  test('line ends inside quotes stay as typed in a file with mixed ones', async () => {
    expect(await read('a,b\r\n1,"x\r\ny"\n2,"q" \r3,"z"z\n')).toEqual([
      { a: '1', b: 'x\r\ny' },
      { a: '2', b: 'q' },
      '5 has text after a closing quote',
    ]);
  });

  test('any bytes give rows and malformed lines, or an error that names a line, whether or not they are sifted', async () => {
    const body = fc.string({
      unit: fc.constantFrom('a', 'é', ',', ',', '"', '\n', '\n', '\r\n', '\ra', ' '),
      maxLength: 14,
    });
    const settings = { read: { delimiter: ',', skip: 0 } };
    await fc.assert(
      fc.asyncProperty(body, fc.constantFrom('\n', '\r\n', '\r'), async (text, end) => {
        const direct = await read(`a,b${end}1,2${end}${text}`, settings);
        // A line of one space stops the engine, and is no row.
        const sifted = await read(`a,b${end} ${end}1,2${end}${text}`, settings);
        const withoutLines = (outcome) => JSON.stringify(outcome).replace(/\d+ has/g, 'has');
        if (typeof direct === 'string') expect(direct).toMatch(/^data.csv line \d+ has a quote that is not closed$/);
        expect(withoutLines(direct)).toEqual(withoutLines(sifted));
      }),
      { seed: 1, numRuns: Number(process.env.ASSAY_TEST_RUNS ?? 80) },
    );
  });
});

test('the sampled rows of a large file are the right ones, whatever lies before them', async () => {
  const gaps = (end) => ['', end, `,,${end}`, `"",,""${end}`];
  const cells = fc.constantFrom('a', '', 'é', '" "', '"x,""y"" z"', '"two\nlines"', '5" pipe');
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(cells, fc.nat(3)), { minLength: 1, maxLength: 5 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.boolean(),
      async (kinds, end, isGzip) => {
        const lines = Array.from({ length: 45_000 }, (_, i) => {
          const [cell, gap] = i > 9000 ? kinds[i % kinds.length] : ['a', 0];
          return `${gaps(end)[gap]}${cell},${i + 1},${i.toString(36).repeat(30)}`;
        });
        const data = `\ufeffA title${end}${end}v,n,padding${end}${lines.join(end)}`;
        const name = isGzip ? 'data.csv.gz' : 'data.csv';
        const dir = folder({ [name]: isGzip ? gzipSync(data, { level: 0 }) : data });
        const checks = [
          { expect: 'n % 15000 != 0' },
          { unique: { column: 'v', where: 'n > 44980' } },
          { expect: 'n > 2' },
        ];
        const { rows, results } = await runIn(dir, { dataset: name, checks });
        expect(rows).toBe(45_000);
        expect(results[0].sample.map(({ row }) => row)).toEqual([15_000, 30_000, 45_000]);
        for (const { row, values } of results.flatMap(({ sample }) => sample)) expect(values.n).toBe(String(row));
      },
    ),
    { seed: 1, numRuns: 12 },
  );
});

describe('a file that cannot be trusted is an error', () => {
  const long = '1,a\n'.repeat(100_000);
  test.each([
    ['', 'data.csv is empty (0 bytes)'],
    ['\n \n', 'data.csv has no header row'],
    ['"id,v\n1,2\n', 'data.csv line 1 has a quote that is not closed'],
    ['id,v\n1,a\n2,"open\n3,c\n', /^data.csv line 3 has a quote that is not closed/],
    [`id,v\n${long}2,"open\n${long.repeat(12)}`, /^data.csv line 100002 .*quote that is not closed/],
    [`id,v\n1,${'x'.repeat(2_100_000)}\n`, /^data.csv line 2 is longer than the limit of 2 MB/],
    [Buffer.concat([Buffer.from(`id,v\n${long}2,`), Buffer.from([0xe9, 0x0a])]), /^data.csv line 100002 is not UTF-8/],
  ])('%#', async (data, message) => {
    const { status, error } = await checkCsv(data, { not_null: 'id' });
    expect({ status, error }).toEqual({
      status: 'error',
      error: typeof message === 'string' ? message : expect.stringMatching(message),
    });
  });

  test('truncated gzip', async () => {
    const whole = gzipSync(`id,v\n${Array.from({ length: 50_000 }, (_, i) => `${i},a\n`).join('')}`);
    expect(await read(whole.subarray(0, whole.length / 2), {}, 'data.csv.gz')).toMatch(
      /^cannot read data.csv.gz: it is truncated/,
    );
  });
});

describe('a glob', () => {
  test('matches columns by name, and numbers rows in each file', async () => {
    const dir = folder({
      'p/1.csv': 'id,v\n1,a\n2,\n',
      'p/2.csv': 'id,v\n',
      'p/3.csv': 'Title here\n\nV;id\n;3\nb;1\nragged\n',
      'p/4.csv': 'id\n9\n',
      'p/_SUCCESS': '',
    });
    for (const dataset of ['p/*.csv', 'p']) {
      const { results, rows } = await runIn(dir, { dataset, checks: [{ not_null: 'v' }, { unique: 'id' }] });
      expect(rows).toBe(5);
      expect(
        results.map(({ sample }) => sample.map(({ file, row, line }) => `${file}:${row ?? `line ${line}`}`)),
      ).toEqual([['p/1.csv:2', 'p/3.csv:1', 'p/4.csv:1'], ['p/1.csv:1', 'p/3.csv:2'], ['p/3.csv:line 6']]);
    }
  });

  test('that matches nothing, or two formats, is an error', async () => {
    const dir = folder({ 'a.csv': 'v\n1\n', 'b.json': '[]' });
    expect((await runIn(dir, { dataset: '*.tsv', checks: everyRow })).error).toMatch(/no data file matches/);
    expect((await runIn(dir, { dataset: '*.*', checks: everyRow })).error).toMatch(/two formats: a.csv and b.json/);
  });
});
