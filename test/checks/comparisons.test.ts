import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { breaching, checkCsv, column, duck, folder, outline, runIn, runParquet } from '../support.ts';

const withOther = async (data, other, check, suite = {}) =>
  (await runIn(folder({ 'data.csv': data, 'other.csv': other }), { checks: [check], ...suite })).results[0];

describe('unique', () => {
  test('skips a wholly missing key, and takes partly missing keys as equal', async () => {
    const result = await checkCsv('n,a,b\n1,7,\n2,7,\n3,,\n4,,\n5,8,1\n', { unique: ['a', 'b'] });
    expect(outline(result)).toEqual({ status: 'fail', tested: 3, skipped: 2, breaches: 2, rows: [1, 2] });
  });

  test('compares text as typed, and declared numbers by value', async () => {
    const values = ['1', '01', '1.0', '1.4', ' 1', '2'];
    expect(await breaching(values, { unique: 'v' })).toEqual([]);
    expect(await breaching(values, { unique: 'v' }, { columns: { v: 'decimal' } })).toEqual(['1', '01', '1.0', ' 1']);
  });

  test('keeps nanoseconds and integers past 2^53 apart', async () => {
    const query = `select * from (values (9007199254740992, '2026-01-01 00:00:00.000000001'::timestamp_ns, 18446744073709551615::ubigint),
      (9007199254740993, '2026-01-01 00:00:00.000000002'::timestamp_ns, 18446744073709551615::ubigint)) t(a, b, c)`;
    const { results } = await runParquet(query, [{ unique: 'a' }, { unique: 'b' }, { unique: 'c' }]);
    expect(results.map(({ breaches }) => breaches)).toEqual([0, 0, 2]);
  });

  test('under by, holds within each group', async () => {
    const result = await checkCsv('shop,till\na,1\nb,1\nb,1\n', { unique: { column: 'till', by: 'shop' } });
    expect(result).toMatchObject({
      breaches: 2,
      groupCount: 2,
      groups: [{ group: { shop: 'b' }, tested: 2, breaches: 2 }],
    });
  });

  test('finds what counting finds, for any keys', async () => {
    const key = fc.oneof(
      fc.integer({ min: -70, max: 70 }).map(String),
      fc.constantFrom(null, 'a', '07', '7.0', '9223372036854775807', '-9223372036854775808', '1e1'),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(key, { minLength: 1, maxLength: 60 }), async (keys) => {
        const shared = keys.filter((value) => value !== null && keys.indexOf(value) !== keys.lastIndexOf(value));
        expect(await breaching(keys, { unique: 'v' })).toEqual(shared);
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});

describe('references', () => {
  test('converts text to compare with numbers, and what does not convert is a breach', async () => {
    const dir = folder({ 'data.csv': column('1', '2.0', '1.5', 'x', null) });
    await duck(dir, "copy (select range as id from range(3)) to 'DIR/parents.parquet'");
    const [result] = (await runIn(dir, { checks: [{ references: { column: 'v', to: 'parents.parquet', key: 'id' } }] }))
      .results;
    expect(outline(result)).toEqual({ status: 'fail', tested: 4, skipped: 1, breaches: 2, rows: [3, 4] });
  });

  test('takes composite keys, and says when only spaces or case are wrong', async () => {
    const composite = await withOther('a,b\n1,x\n1,y\n2,\n', 'a,b\n1,x\n2,y\n', {
      references: { column: ['a', 'b'], to: 'other.csv' },
    });
    expect(outline(composite)).toMatchObject({ tested: 2, rows: [2] });
    const near = await withOther(column('ab ', 'zz'), 'v\nAB\n', { references: { column: 'v', to: 'other.csv' } });
    expect(near.sample).toEqual([
      {
        row: 1,
        values: { n: '1', v: 'ab ' },
        note: 'differs from a good value only by outer spaces and letter case',
        suggestion: 'AB',
      },
      { row: 2, values: { n: '2', v: 'zz' } },
    ]);
  });

  test('is an error if the other file has a malformed line, or is not there', async () => {
    expect(
      (await withOther(column('1'), 'v,w\n2,a\n1,a,b\n', { references: { column: 'v', to: 'other.csv' } })).error,
    ).toBe('other.csv line 3 has 3 fields, not 2');
    expect((await withOther(column('1'), 'v\n1\n', { references: { column: 'v', to: 'othre.csv' } })).error).toMatch(
      /no file .*othre.csv. Did you mean "other.csv"/,
    );
  });

  test('reads the other file with its own settings', async () => {
    const other = 'notes;here\nv;w\n1;x\n';
    expect(
      (
        await withOther(column('1'), other, {
          references: { column: 'v', to: { dataset: 'other.csv', read: { skip: 1 } } },
        })
      ).status,
    ).toBe('pass');
  });
});

describe('consistent', () => {
  test('suggests the commonest value, and in a tie finds all wrong', async () => {
    const { sample } = await checkCsv('k,v\n1,a\n1,a\n1,b\n2,x\n2,y\n3,z\n3,\n', {
      consistent: { column: 'v', per: 'k' },
    });
    expect(sample.map(({ row, suggestion }) => [row, suggestion])).toEqual([
      [3, 'a'],
      [4, undefined],
      [5, undefined],
    ]);
  });
});

describe('outliers', () => {
  test('draws fences for each group, and a value on a fence passes', async () => {
    const rows = [...[0.1, 0.2, 0.3, 0.4, 0.7].map((v) => `a,${v}`), ...[100, 101, 102, 103, 0.3].map((v) => `b,${v}`)];
    const result = await checkCsv(`g,v\n${rows.join('\n')}\n`, { outliers: { column: 'v', by: 'g' } });
    expect(result.sample).toEqual([{ row: 10, values: { g: 'b', v: '0.3' }, note: 'outside 97 to 105' }]);
  });

  test('finds infinity outside any fence, and nothing in a constant column', async () => {
    expect(await breaching(['1', '2', '3', 'inf', 'NaN'], { outliers: { column: 'v', method: 'zscore' } })).toEqual([
      'inf',
    ]);
    expect(await breaching(['0.1', '0.1', '0.1'], { outliers: { column: 'v', method: 'zscore' } })).toEqual([]);
  });
});

describe('reconcile', () => {
  const ours = 'id,amount,name\n1,10.00,Oak\n2,20,Elm\n3,n/a,Ash\n4,,Fir\n5,1,Yew\n';
  const theirs = 'id,amount,name,live\n1,10,Oak,y\n2,20.02,elm,y\n3,n/a,Ash,y\n4,4,Fir,y\n6,6,Box,y\n7,7,Bay,n\n';
  const notes = async (options, suite = {}) => {
    const { sample, error } = await withOther(
      ours,
      theirs,
      { reconcile: { to: 'other.csv', ...options } },
      { key: 'id', ...suite },
    );
    return error ?? sample.map(({ values, note }) => `${values.id}: ${note}`);
  };

  test('compares the shared columns by value, and finds rows that only one side has', async () => {
    expect(await notes({})).toEqual([
      '2: amount is "20.02" there; name is "elm" there, which differs only by outer spaces, letter case or Unicode form',
      '4: amount is "4" there',
      '5: not in other.csv',
      '6: only in other.csv',
      '7: only in other.csv',
    ]);
  });

  test.each([
    [0.02, false],
    [0.019, true],
    ['0.1%', false],
    ['0.09%', true],
  ])('with a tolerance of %s', async (tolerance, differs) => {
    expect((await notes({ column: 'amount', tolerance }))[0].startsWith('2:')).toBe(differs);
  });

  test('filters each side, and shows no masked value of the other', async () => {
    expect(await notes({ column: 'amount', where: 'id = 2', to_where: "live = 'y'" }, { mask: 'amount' })).toEqual([
      '2: amount differs',
      '6: only in other.csv',
    ]);
  });

  test('finds a row that was loaded twice, on either side', async () => {
    const [once, twice] = ['id,v\n1,a\n', 'id,v\n1,a\n1,a\n'];
    const check = { reconcile: { to: 'other.csv', key: 'id' } };
    expect((await withOther(once, twice, check)).sample).toMatchObject([
      { note: 'rows with this key: 1 here, 2 there' },
    ]);
    expect((await withOther(twice, once, check)).breaches).toBe(2);
    expect((await withOther(twice, twice, check)).breaches).toBe(0);
  });

  test('does not pass by comparing nothing, or by dropping what to_where cannot read', async () => {
    expect(
      (await withOther('id,v\n1,1\n', 'id,w\n1,2\n', { reconcile: { to: 'other.csv', key: 'id' } })).error,
    ).toMatch(/share no column/);
    expect(
      (
        await withOther('id\n1\n', 'id,n\n1,5\n2,junk\n', {
          reconcile: { to: 'other.csv', key: 'id', to_where: 'n > 0' },
        })
      ).breaches,
    ).toBe(1);
  });

  test('counts a row once when the other side repeats its key', async () => {
    const result = await withOther('id,v\n1,a\n', 'id,v\n1,b\n1,c\n1,a\n', {
      reconcile: { to: 'other.csv', key: 'id' },
    });
    expect(outline(result)).toMatchObject({ tested: 1, breaches: 1 });
  });
});
