import { describe, expect, test } from 'vitest';
import { bindCondition } from '../../src/expression/bind.ts';
import { toClosure } from '../../src/expression/to-closure.ts';
import { examples, Fixture } from './harness.ts';

const data = new Fixture({
  n: ['integer', '7'],
  missing: ['integer', 'null'],
  name: ['varchar', "'Ada'"],
  'Net "Weight"': ['decimal(4, 4)', '0.5'],
  größe: ['utinyint', '255'],
  huge: ['decimal(38, 0)', '9'.repeat(38)],
  fine: ['decimal(38, 20)', '1.4'],
  wide: ['decimal(38, 0)', '1'],
  nan: ['double', "'nan'"],
  inf: ['double', "'inf'"],
  numbers: ['integer[]', '[3, null, 1]'],
  none: ['integer[]', '[]'],
  absent: ['integer[]', 'null'],
  floats: ['double[]', "['nan', '1.5']"],
  giants: ['decimal(38, 0)[]', `[6${'0'.repeat(37)}, 6${'0'.repeat(37)}]`],
  owner: ['struct(name varchar, tags varchar[])', "{name: 'Bo', tags: ['x', 'y']}"],
  lines: ['struct(sku varchar, qty integer)[]', "[{sku: 'x', qty: 2}, {sku: 'z', qty: 0}]"],
});

function topic(title: string, lines: string): void {
  describe(title, () => {
    test.each(examples(lines))('%s → %s', async (text, answer) => expect(await data.answer(text)).toBe(answer));
  });
}

topic(
  'precedence',
  `
  1 + 2 * 3 → 7
  (1 + 2) * 3 → 9
  10 - 3 - 2 → 5
  12 / 3 / 2 → 2
  7 % 4 * 2 → 6
  -2 ^ 2 → -4
  2 ^ 3 ^ 2 → 512f
  2 ^ -1 → 0.5f
  1--1 → 2
  1 + 2 || 'x' → '3x'
  1 + 1 = 2 → true
  not 1 = 2 → true
  not false and false → false
  true or true and false → true
  n between 1 and 9 and false → false
  if true then 1 else 2 + 3 → 1
  if true then if false then 1 else 2 → 2
  NOT n IN (1) AnD TRUE → true`,
);

topic(
  'literals and names',
  String.raw`
  9007199254740993 → 9007199254740993
  .50 → 0.5
  1.5e3 → 1500
  1e40 → 1e+40f
  'it''s' → 'it's'
  'a\' → 'a\'
  '' → ''
  null → null
  2026-03-01 → 2026-03-01T00:00:00Z
  2026-03-01T09:30:00.25+01:00 → 2026-03-01T08:30:00.25Z
  date '1969-12-31' → 1969-12-31T00:00:00Z
  timestamp '2026-03-01 09:30' → 2026-03-01T09:30:00Z
  90m → P0DT1H30M0S
  1.5w → P10DT12H0M0S
  interval 3 days → P3DT0H0M0S
  interval 'P1DT0.5S' → P1DT0H0M0.5S
  "Net ""Weight""" → 0.5
  NAME → 'Ada'
  -größe → -255`,
);

topic('parameters', `$limit + \${limit} → 200`);

topic(
  'logic and missing values',
  `
  null and false → false
  null and true → null
  null or true → true
  not null → null
  missing = missing → null
  missing + 1 → null
  missing is null → true
  missing is not null → false
  n exists → true
  nan is null → true
  inf > 1e300 → true
  missing is distinct from 1 → true
  missing is not distinct from null → true
  coalesce(missing, null, 2.5) → 2.5
  nullif(n, 7) → null
  nullif(n, missing) → 7
  if missing > 0 then 1 else 2 → 2
  case when n < 0 then 'low' when n < 9 then 'mid' end → 'mid'
  case n when 1 then 'one' end → null
  map(n: 1='one', 7='seven', default='other') → 'seven'`,
);

topic(
  'comparison',
  `
  n <> 7 or n != 7 or not n == 7 → false
  n >= 7 and n <= 7.0 and n > 6.9 and n < '8' → true
  name = 'ada' → false
  'Z' < 'a' → true
  '\uffff' < '😀' → true
  '1' = '1.0' → false
  2026-03-01 = '2026-03-01T01:00+01:00' → true
  n between 7 and 7 → true
  n between missing and 3 → false
  n not between missing and 9 → null
  n in (1, 7, null) → true
  n not in (1, null) → null
  n in (1 + 1, 2 + 1, 3 + 1, 4 + 1, 5 + 1, 6 + 1) → true
  min(n, missing, 2.5) → 2.5
  greatest('a', 'B') → 'a'`,
);

topic(
  'numbers',
  `
  0.1 + 0.2 = 0.3 → true
  0.3 / 0.1 → 3
  2 / 3 → 0.666666666667
  -1 / 2000000000000 → -0.000000000001
  n / 0 → null
  n % 0 → null
  -7 % 3 → -1
  größe + größe → 510
  9223372036854775807 + 1 → 9223372036854775808
  1.1 ^ 4 → 1.4641
  power(4, 0.5) → 2f
  (-8) ^ 0.5 → null
  (-to_float(0)) ^ -1 → Infinityf
  inf - inf → null
  inf / 0 → null
  to_float(0.1) + 0.2 → 0.30000000000000004f
  abs(-1.5) → 1.5
  floor(-1.5) → -2
  ceil(-1.5) → -1
  round(-2.5) → -3
  round(2.675, 2) → 2.68
  round(to_float(2.5)) → 3f
  sqrt(9) → 3f
  sqrt(-1) → null
  sum(1, missing, 2.5) → 3.5
  sum(missing, missing) → null
  average(1, missing, 2) → 1.5
  coalesce(fine, wide) → 1.4
  max(fine, wide) → 1.4
  fine in (1, 2, 3, 4, 5, 10000000000) → false
  n / 3 < 1e30 → true`,
);

describe('overflow is an error in both back ends', () => {
  const texts = [
    'huge + 1',
    '-huge - 1',
    'huge * 2',
    'huge / 3',
    'huge % 0.7',
    'coalesce(huge, 0.5)',
    'sum(giants)',
    '1d * 1e20',
    '1d * inf',
    'add_months(now(), 1e9)',
    'now() + 9999999w + 9999999w',
  ];
  test.each(texts)('%s', async (text) => {
    const expression = data.bind(text);
    expect(() => toClosure(expression)(data.rows[0] ?? {})).toThrow(/more than 38 digits|out of range/);
    await expect(data.query(expression)).rejects.toThrow();
  });
});

topic(
  'text',
  String.raw`
  name startswith 'A' and name endswith 'da' and contains(name, 'd') → true
  upper('straße ᾳ') → 'STRAẞE ᾼ'
  lower('İΟΔΟΣ') → 'iοδοσ'
  trim('${'\u00a0'} a b${'\t'}') → 'a b'
  squeeze(' a ${'\u3000'} b') → ' a b'
  title('o''neil-SMITH 3RD éa') → 'O'Neil-Smith 3rd Éa'
  title('ⓐⒷ') → 'Ⓐⓑ'
  title(' two  WORDS') → ' Two  Words'
  length(normalize('e${'\u0301'}')) → 1
  is_blank(' ') and is_blank('') and not is_blank(' a') → true
  length('a😀') → 2
  substring('a😀cd', 2, 2) → '😀c'
  substring('abc', -1) → 'abc'
  left('abc', -1) || right('ab😀', 2) → 'b😀'
  replace('a.a', 'a', '$&') → '$&.$&'
  replace('ab', '', 'x') → 'ab'
  name || missing → null
  concat(name, missing, 1.50) → 'Ada1.5'
  concat(missing, null) → null
  'SKU-1' matches '\d' → true
  name matches '^d' → false
  'a.c' like 'a._' and 'abc' not like 'a.%' → true
  extract('a12b34', '\d+') → '12'
  extract('a12', '([a-z])(\d)', 2) → '1'
  extract('a', '\d*') → null`,
);

topic(
  'times',
  `
  now() → 2026-03-01T09:30:00Z
  today() - 1d → 2026-02-28T00:00:00Z
  1h + 1969-12-31 → 1969-12-31T01:00:00Z
  2026-03-01 - 2026-03-02T12:00 → -P1DT12H0M0S
  (now() - today()) / 1h → 9.5
  abs(-1h) + 2 * 1m - 1m / 4 → P0DT1H1M45S
  1h * sqrt(4) → P0DT2H0M0S
  microseconds(1s) → 1000000
  from_microseconds(1.5) → P0DT0H0M0.000002S
  date(1969-12-31T23:59:59.9) → 1969-12-31T00:00:00Z
  add_months(2024-01-31T10:00, 1) → 2024-02-29T10:00:00Z
  add_months(1900-03-31, -1) → 1900-02-28T00:00:00Z
  add_months(null, huge) → null
  to_text(9999-12-31 + 1d) → '10000-01-01T00:00:00Z'
  concat(year(now()), month(now()), day(now()), weekday(now()), hour(now()), minute(now())) → '2026317930'`,
);

topic(
  'conversion',
  `
  to_text(100.00) → '100'
  to_text("Net ""Weight""") → '0.5'
  to_text(1e40) || to_text(-inf) || to_text(true) → '1e+40-inftrue'
  to_text(-90m) → '-P0DT1H30M0S'
  to_text(from_microseconds(-9223372036854775808)) → '-P106751991DT4H0M54.775808S'
  to_number(' 1e2 ') → 100
  to_number('0x10') → null
  to_time('2026-03-01 10:00+02:00') → 2026-03-01T08:00:00Z
  to_time('2023-02-29') → null
  to_boolean('Yes') → true
  to_boolean('maybe') → null`,
);

topic(
  'lists and records',
  `
  numbers[0] → 3
  numbers[9] → null
  length(numbers) → 3
  count(numbers) → 2
  sum(numbers) + min(numbers) + max(numbers) + average(numbers) → 10
  sum(none) → null
  max(floats) → 1.5f
  numbers any (~ = 1) → true
  numbers any (~ = 2) → null
  numbers all (~ > 2) → false
  none any (true) → false
  none all (false) → true
  absent all (true) → null
  owner.name || owner['NAME'] || owner.tags[1] → 'BoBoy'
  lines[1].sku → 'z'
  lines any (qty > 0 and owner.tags any (~ = sku)) → true
  lines not all (~.qty > 0) → true`,
);

describe('errors point at their column', () => {
  test.each([
    ['', 1, 'expected a value, but the expression ends'],
    ['n > > 1', 5, 'expected a value, but found ">"'],
    ['n 1', 3, 'expected an operator, but found "1"'],
    ['1 < n < 3', 7, 'expected an operator'],
    ['(n + 1', 7, 'expected ")"'],
    ['n in (1,)', 9, 'expected a value'],
    ['n is 1', 6, 'expected "null" or "distinct from"'],
    ['n between 1 or 2', 13, 'expected "and"'],
    ['if true 1', 9, 'expected "then"'],
    ['case when true then 1', 22, 'expected "end"'],
    ["name = 'Ada", 8, 'a quote is not closed'],
    ['n + nope', 5, 'there is no column "nope"'],
    ['1 + lenght(name)', 5, 'Did you mean "length"?'],
    ['n > $limt', 5, 'Did you mean "limit"?'],
    ['now() > 2026-02-30', 9, 'is not a time'],
    ['interval 1 month', 1, 'use add_months'],
    ['n + true', 3, '+ cannot take n (a number) and true or false'],
    ['now() + now()', 7, '+ cannot take'],
    ["n = 'x'", 3, "n (a number) does not go with 'x'"],
    ['n = trim(name)', 3, 'Convert it with to_number'],
    ["map(n: 1=1, 'x'=2)", 13, 'does not go with'],
    ['map(n: default=1)', 1, 'pairs are written'],
    ['power(n)', 1, 'cannot take'],
    ['round(n, n)', 1, 'constant number of places'],
    ["name matches '(?=a)'", 6, 'no look-around'],
    ['name like name', 6, 'needs a constant pattern'],
    ['owner.nme', 1, 'Did you mean "name"?'],
    ['n any (true)', 3, 'any needs a list'],
    ['max(lines)', 1, 'cannot take'],
    ['~ = 1', 1, 'only inside any'],
  ])('%s', (text, column, problem) => {
    expect(() => data.bind(text)).toThrow(problem);
    expect(() => data.bind(text)).toThrow(`(at column ${column})`);
  });

  test('with a caret', () => {
    expect(() => data.bind('n + nope')).toThrow('\n  n + nope\n      ^');
  });

  test('a condition must be true or false', () => {
    expect(() => bindCondition('n + 1', data.scope)).toThrow('expected a condition, but this is a number');
  });
});
