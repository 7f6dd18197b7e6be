import { expect, test } from 'vitest';
import { escapeText, formatCount, formatSeconds, formatShare, formatValue } from '../../src/checks/reporters/format.ts';

test.each([
  [0, 10, '0%'],
  [1, 10_000_000, '<0.01%'],
  [1, 10_000, '0.01%'],
  [1, 3, '33.3%'],
  [9_996, 10_000, '99.96%'],
  [9_999_999, 10_000_000, '>99.99%'],
  [10, 10, '100%'],
])('%i of %i is %s', (part, whole, share) => {
  expect(formatShare(part, whole)).toBe(share);
});

test('counts and times are easy to read', () => {
  expect([0, 999, 1000, 12_345_678].map(formatCount)).toEqual(['0', '999', '1,000', '12,345,678']);
  expect([0.042, 0.9999, 59.99, 125].map(formatSeconds)).toEqual(['42 ms', '1.0 s', '1 min 0 s', '2 min 5 s']);
});

test.each([
  [null, 'null'],
  ['null', '"null"'],
  ['', '""'],
  ['""', '"\\"\\""'],
  ['a ', '"a "'],
  ['a\u00a0', '"a\\u00a0"'],
  ['a\nb', '"a\\nb"'],
  ['a\\nb', 'a\\nb'],
  [{ a: [1, null] }, '{"a":[1,null]}'],
])('the value %j is shown as %s', (value, shown) => {
  expect(formatValue(value)).toBe(shown);
});

test('escaping spells out controls and keeps real writing', () => {
  expect(escapeText('\u001b[2J\u202e\ud800a\u200db')).toBe('\\u001b[2J\\u202e\\ud800a\\u200db');
  const writing = 'Zoë 東京 👩\u200d🔬 می\u200cروم';
  expect(escapeText(writing)).toBe(writing);
});
