import { describe, expect, test } from 'vitest';
import { bindCondition } from '../../src/expression/bind.ts';
import type { Flavour } from '../../src/expression/syntax.ts';
import { examples, Fixture } from './harness.ts';

const data = new Fixture({
  name: ['varchar', "'Acme Ltd'"],
  state: ['varchar', "'New'"],
  severity: ['integer', '2'],
  created: ['timestamp', "'2026-03-01 08:30'"],
  unset: ['varchar', 'null'],
  nothing: ['integer', 'null'],
  id: ['struct(scope varchar)', "{scope: 'ops'}"],
  version: ['struct(userIdCreated varchar)', "{userIdCreated: 'ann'}"],
  fields: ['struct(owner varchar, note varchar, quote varchar)', "{owner: 'ann', note: null, quote: 'it''s'}"],
  identifiers: ['struct(Isin varchar)', "{Isin: 'US0378331005'}"],
  properties: [
    'struct("Instrument/Ref/Sector" varchar, "Instrument/Ref/Ask" decimal(9, 2), "Instrument/Ref/Bid" decimal(9, 2))',
    "row('Tech', 4, null)",
  ],
  correlationIds: ['varchar[]', "['Batch-7', null]"],
  prices: ['integer[]', '[1, null, 3]'],
  childTasks: [
    'struct(state varchar, fields struct(owner varchar))[]',
    "[row('Closed', row('bo')), row('Waived', null)]",
  ],
  noTasks: ['struct(state varchar)[]', '[]'],
  UserCreated: ['varchar', "'ann'"],
  CurrentUser: ['varchar', "'ANN'"],
});

function topic(title: string, flavour: Flavour, lines: string): void {
  describe(title, () => {
    test.each(examples(lines))('%s → %s', async (text, answer) =>
      expect(await data.answer(text, flavour)).toBe(answer),
    );
  });
}

topic(
  'filters',
  'lusid-filter',
  String.raw`
  severity gte 2 and severity lte 2 and severity gt 1 and severity lt 3 → true
  name startswith 'ac' → true
  name not startswith 'Ac' → false
  STATE EQ 'NEW' → true
  state eq New → true
  state in 'Held', 'new' and severity eq 2 → true
  state not in ('Done') → true
  not state in 'New' → false
  state eq 'New' or state eq 'x' and severity eq 0 → true
  (state eq 'New' or state eq 'x') and severity eq 0 → false
  properties[Instrument/Ref/Sector] not exists → false
  properties.Instrument/Ref/Sector eq 'tech' → true
  properties.Instrument/Ref/Ask>3 → true
  identifiers['isin'] exists → true
  fields[owner] eq 'ann' → true
  id.scope eq 'ops' → true
  correlationIds any (~ eq 'batch-7') → true
  correlationIds all (~ eq 'batch-7') → false
  childTasks all (state neq 'New') → true
  created gt 2026-03-01 → true
  created eq 2026-03-01T08:30:00 and created eq 2026-03-01T08:30:00Z → true
  created eq 2026-03-01T09:30:00+01:00 → true
  fields[quote] eq 'it''s' and fields[quote] eq 'it\'s' → true
  (severity eq 2) eq True → true`,
);

topic(
  'an unset value matches only not exists',
  'lusid-filter',
  `
  unset eq 'a' → false
  unset neq 'a' → false
  unset not eq 'a' → false
  unset in 'a' → false
  unset not in 'a' → false
  unset startswith '' → false
  nothing lt 1 → false
  unset exists → false
  unset not exists → true
  not unset eq 'a' → true
  noTasks any (state eq 'New') → false
  noTasks all (state eq 'New') → true`,
);

topic(
  'guards',
  'lusid-filter',
  `
  fields['owner'] exists AND fields['owner'] NOT eq '' → true
  fields['note'] neq '' → false
  childTasks all (state eq 'Closed' or state eq 'Waived') → true
  childTasks any (fields['owner'] eq 'Bo') → true
  UserCreated neq CurrentUser → false
  version.userIdCreated eq CurrentUser → true`,
);

topic(
  'formulas',
  'lusid-formula',
  `
  (Properties[Instrument/Ref/Ask] - 1) ^ 2 → 9
  Properties[Instrument/Ref/Bid] + 1 → 1
  -nothing * 2 → 0
  nothing ^ 0 → 1f
  1 / 0 → 0
  1 / nothing → 0
  Properties[Instrument/Ref/Bid] gt -1 → false
  Properties[Instrument/Ref/Sector] exists → true
  Identifiers[Isin] → 'US0378331005'
  if(Name eq 'X' or Name eq 'acme ltd') then 1 + 1 else 0 → 2
  IF(unset eq 'X') THEN 'a' ELSE 'b' → 'b'
  Concat(Name, '/', unset, 2) → 'Acme Ltd/2'
  concat(unset, unset) → null
  coalesce(unset, 'n/a') → 'n/a'
  map(state: 'low'=1, 'new'=3, default=0) → 3
  map(severity: -1='a', 2='b') → 'b'
  map(unset: 'low'=1, default=0) → 0
  map(unset: 'low'=1) → null
  map(state: 'low'=1) → null
  replace(Name: 'Ltd'='Limited') → 'Acme Limited'
  max(Properties[Instrument/Ref/Bid], 5) → 5
  min(prices) + sum(prices) → 5
  average(1, nothing, 2) + average(prices) → 3.5
  created gt 2026-02-01 → true
  toString(created - 2026-02-28) → 'P1DT8H30M0S'
  created + (created - 2026-03-01) / 2 → 2026-03-01T12:45:00Z
  created - 'P1D' → 2026-02-28T08:30:00Z
  toNumber('1.5') * 2 → 3
  toDate('2026-03-01') → 2026-03-01T00:00:00Z`,
);

test('two dates cannot be added', () => {
  expect(() => data.bind('created + created', 'lusid-formula')).toThrow('+ cannot take');
});

test.each([
  ["if(severity eq 2) then 'true' else 'false'", true],
  ["if(severity eq 1) then 'true' else 'false'", false],
  ['unset', false],
  ['if(severity eq 1) then true', false],
])('the verdict of %s is %s', async (text, verdict) => {
  expect(await data.query(bindCondition(text, data.scope, 'lusid-formula'))).toEqual([verdict]);
});
