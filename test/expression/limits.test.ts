import { describe, expect, test } from 'vitest';
import { call } from '../../src/expression/call.ts';
import { ExpressionError } from '../../src/expression/errors.ts';
import { literal } from '../../src/expression/literals.ts';
import { MAX_DEPTH, MAX_LENGTH } from '../../src/expression/parse.ts';
import type { Flavour } from '../../src/expression/syntax.ts';
import { DUCKDB } from '../../src/sources/duckdb/dialect.ts';
import { Fixture } from './harness.ts';

const data = new Fixture({
  n: ['integer', '1'],
  f: ['double', '1'],
  s: ['varchar', "'a'"],
  b: ['boolean', 'true'],
  list: ['integer[]', '[1]'],
});

/** `form` inside itself at `#`, around `core`. */
const nested = (form: string, core: string, depth: number): string =>
  Array.from({ length: depth }).reduce<string>((inner) => form.replace('#', () => inner), core);

test('length', async () => {
  expect(await data.answer('1'.padEnd(MAX_LENGTH))).toBe('1');
  expect(() => data.bind('1'.padEnd(MAX_LENGTH + 1))).toThrow('has 20001 characters; the limit is 20000');
});

describe('depth', () => {
  const deepest: [form: string, core: string, answer: string, flavour?: Flavour][] = [
    ['(#)', 'n', '1'],
    ['not #', 'b', 'true'],
    ['-#', 'n', '1'],
    ['# + 1', 'n', '21'],
    ['# + 1', 'f', '21f', 'lusid-formula'],
    ['# / n', 'n', '1'],
    ['n / (#)', 'f', '1f'],
    ['n % (#)', 'n', 'null'],
    ['# / n', 'n', '1', 'lusid-formula'],
    ['(#) ^ 4', 'n', '1'],
    ['f ^ #', 'f', '1f'],
    ['average(#, n)', 'n', '1'],
    ['sum(n, #)', 'n', '21'],
    ['map(#: 0=0, 1=1, 2=2)', 'n', '1'],
    ["map(#: 'b'='b', 'A'='A')", 's', "'A'", 'lusid-formula'],
    ['case # when 0 then 0 when 1 then 1 end', 'n', '1'],
    ['if b then # else 0', 'n', '1'],
    ['(#) between b and b', 'b', 'true'],
    ['b between (#) and b', 'b', 'true'],
    ['(#) in (true, b)', 'b', 'true'],
    ['b in (false, #)', 'b', 'true'],
    ['nullif(#, 0)', 'n', '1'],
    ['nullif(n, #)', 'n', '1'],
    ['trim(#)', 's', "'a'"],
    ['title(#)', 's', "'A'"],
    ["extract(#, 'a')", 's', "'a'"],
    ['to_number(#)', 'n', '1'],
    ['concat(#)', 's', "'a'"],
    ['sqrt(#)', 'f', '1f'],
  ];

  test.each(deepest)('%s grows in step with its depth, up to the limit', async (form, core, answer, flavour) => {
    const text = nested(form, core, MAX_DEPTH);
    expect(DUCKDB.sql(data.bind(text, flavour)).length).toBeLessThan(MAX_DEPTH * 1500);
    expect(await data.answer(nested(form, core, 20), flavour)).toBe(answer);
    expect(() => data.bind(nested(form, core, MAX_DEPTH + 1), flavour)).toThrow('nested more than 100 deep');
  });

  test.each(['# / n', 'n / (#)', 'map(#: 0=0, 1=1)'])('the engine runs %s at the limit', async (form) => {
    expect(await data.answer(nested(form, 'n', MAX_DEPTH), 'lusid-formula')).toBe('1');
  });

  test('nesting in the results of a map whose subject is large', async () => {
    expect(await data.answer(nested('map(n + n + n + n + n: 0=0, 5=#)', 'n', 60))).toBe('1');
  });

  test.each(['(', '-', 'not ', 'f(', 'if ', 'case ', '1^', '1+', 'n in (', 'list any (', 'map(n:1='])(
    '%s repeated to the limit of length is refused',
    (start) => {
      expect(() => data.bind(`${start.repeat((MAX_LENGTH - 1) / start.length)}1`)).toThrow('nested more than 100 deep');
    },
  );

  test.each(['if b then if b then 1 else (#)', 'if b then 1 + (#)', 'if b then n between (#)', 'map(n: 1=#'])(
    'a fault deep in %s is found without trying every reading',
    (form) => {
      expect(() => data.bind(nested(form, '?', 30))).toThrow(ExpressionError);
    },
  );

  test('any and all', async () => {
    expect(await data.answer(nested('list all (#)', '~ = 1', 4))).toBe('true');
    expect(() => data.bind(nested('list all (#)', '~ = 1', 5))).toThrow('any and all nest at most 4 deep');
  });
});

describe('width', () => {
  const many = (item: string, separator: string, count = 1000): string => new Array(count).fill(item).join(separator);

  test.each([
    ['or', many('b', ' or ', 4000), 'true'],
    ['sum', `sum(${many('n', ',')})`, '1000'],
    ['in', `n in (${many('n', ',')})`, 'true'],
    ['map', `map(n: ${many('2=3', ',')}, default=4)`, '4'],
  ])('%s', async (_, text, answer) => expect(await data.answer(text)).toBe(answer));

  test('a list of texts too long for one pattern', async () => {
    const texts = Array.from({ length: 20_000 }, (_, i) => `${['😀', '\uffff', "'", '.'][i % 4]}${i}`);
    const sql = DUCKDB.sql(call('in', data.bind('s'), ...[...texts, 'x'.repeat(30_000)].map((text) => literal(text))));
    const values = `select unnest([chr(128512), chr(65535), '''', '.']) || i as c2 from range(20000) as t(i)`;
    expect(await data.session.query(`select count(*) from (${values}) where ${sql}`)).toEqual([[20_000n]]);
  });
});
