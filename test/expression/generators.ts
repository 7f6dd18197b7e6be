import fc from 'fast-check';
import { FORMAT_NAMES } from '../../src/expression/functions/formats.ts';
import { TEXTS } from './awkward-data.ts';

/** Well-typed expressions as text, over the columns of awkward-data.ts. */

/** A letter for each type: boolean, exact number, float, text, time and duration. `{n}` in a form is an exact number. */
const KINDS = ['b', 'n', 'f', 's', 't', 'd'] as const;
type Kind = (typeof KINDS)[number];

const words = (text: string): string[] => text.split(' ');
const quote = (text: string): string => `'${text.replaceAll("'", "''")}'`;
const many = (item: (i: number) => string | number, length: number): string =>
  Array.from({ length }, (_, i) => item(i)).join(', ');

const FIELDS: Record<Kind, string[]> = {
  b: ['flag'],
  n: words('tiny byte int big unsigned huge money rate fine numbers[1] amounts[0] lines[0].qty'),
  f: words('double double single owner.score floats[0]'),
  s: words("text text text text word level owner['name'] words[1]"),
  t: words('day stamp zoned days[0]'),
  d: ['span'],
};

const CONSTANTS: Record<Kind, string[]> = {
  b: words('true false'),
  n: words('0 1 2 3 (-1) 0.5 (-2.5) 0.1 1e3 $limit 9007199254740993 1e30 0.000000000000001'),
  f: words('1e40 1e-40 to_float(2) to_float(0.1)'),
  s: TEXTS.map(quote),
  t: words('2026-03-01 1969-12-31T23:59:59.5Z 1600-02-29T10:00+02:00 now() today()'),
  d: words('0s 1.5s 90m 1d 5200w'),
};

const PATTERNS = [
  'a',
  '^a',
  'b$',
  '^ab$',
  '',
  '^.$',
  '\\d+',
  '(?i)é|new',
  '\\s',
  '^\\pL+$',
  'a.b',
  '\\bw',
  'e$',
  '^.*$',
  '[^a]',
  '%_',
];
const LIKES = ['a%', '%b', '_', '%', '', 'a\\b', '%.%', '%e_'];

const each = (names: string, form: (name: string) => string): string[] => words(names).map(form);
const OPERATORS = '+ - * / %';

/** Forms that work alike on every type. */
const choices = (k: Kind): string[] => [
  `if {b} then {${k}} else {${k}}`,
  `case when {b} then {${k}} when {b} then {${k}} end`,
  `case {n} when {n} then {${k}} else {${k}} end`,
  `map({s}: 'a'={${k}}, 'NEW'={${k}}, default={${k}})`,
  ...each('coalesce nullif min max', (name) => `${name}({${k}}, {${k}})`),
];

const tests = (a: Kind, b: Kind = a): string[] => [
  ...each('= != < <= > >=', (name) => `{${a}} ${name} {${b}}`),
  `{${a}} is distinct from {${b}}`,
  `{${a}} not between {${b}} and {${a}}`,
  `{${a}} in ({${b}}, {${a}})`,
  `{${a}} not in (${CONSTANTS[b].join(', ')})`,
  `{${a}} exists`,
];

const FORMS: Record<Kind, string[]> = {
  b: [
    ...['{b} and {b}', '{b} or {b} or {b}', 'not {b}', 'to_boolean({s})', 'is_blank({s})', 'owner is null'],
    ...KINDS.flatMap((kind) => tests(kind)),
    ...tests('n', 'f'),
    ...[6, 60].flatMap((length) => [
      `{n} in (${many((i) => i - 3, length)})`,
      `{n} in (${many((i) => (i - 3) / 4, length)}, null)`,
      `{n} in (${many((i) => `${i} + 1`, length)})`,
      `{s} in (${many((i) => quote(TEXTS[i + 14] ?? ''), length)}, '', 'a')`,
    ]),
    many((i) => `int = ${i * 7}`, 8).replaceAll(',', ' or'),
    many((i) => `text != '${i}'`, 8).replaceAll(',', ' and'),
    ...each('startswith endswith contains', (name) => `{s} ${name} {s}`),
    ...PATTERNS.map((pattern) => `{s} matches '${pattern}'`),
    ...LIKES.map((pattern) => `{s} like '${pattern}'`),
    ...FORMAT_NAMES.map((format) => `is_${format}({s})`),
    ...words('any all').flatMap((name) => [
      `numbers ${name} (~ > {n})`,
      `floats not ${name} (~ <= {f})`,
      `words ${name} (~ = {s} or {b})`,
      `lines ${name} (qty * 2 < {n} and owner.tags any (~ != sku))`,
    ]),
  ],
  n: [
    ...each(`${OPERATORS} ${OPERATORS}`, (name) => `{n} ${name} {n}`),
    ...each('- abs floor ceil round', (name) => `${name}({n})`),
    ...[
      'round({n}, 1)',
      'round({n}, 18)',
      'round(fine, 18)',
      '{n} ^ 2',
      '{n} ^ 3',
      'sum({n}, {n}, {n})',
      'average({n}, {n})',
    ],
    ...['length({s})', 'to_number({s})', 'to_number({f})', '{d} / {d}', 'microseconds({d})'],
    ...each('year month day weekday hour minute', (name) => `${name}({t})`),
    ...words('numbers amounts').flatMap((list) =>
      each('sum average min max count length', (name) => `${name}(${list})`),
    ),
    'count(floats)',
    ...choices('n'),
  ],
  f: [
    ...words(OPERATORS).flatMap((name) => [`{f} ${name} {f}`, `{n} ${name} {f}`]),
    ...each('- abs floor ceil round sqrt to_float', (name) => `${name}({f})`),
    ...[
      'round({f}, 2)',
      'to_float({n})',
      'round({f}, 18)',
      'sqrt({n})',
      '{f} ^ 2',
      'sum({f}, {n})',
      'average({f}, {f}, {n})',
      'coalesce({n}, {f})',
    ],
    ...each('sum average min max', (name) => `${name}(floats)`),
    ...choices('f'),
  ],
  s: [
    ...each('upper lower trim squeeze title normalize', (name) => `${name}({s})`),
    ...KINDS.flatMap((kind) => [`to_text({${kind}})`, `{s} || {${kind}}`, `concat({${kind}}, {s})`]),
    ...[
      'substring({s}, {n})',
      'substring({s}, {n}, {n})',
      'left({s}, {n})',
      'to_text(round({n}, 2))',
      'left(word, length(lower(word)))',
      'right({s}, {n})',
      'replace({s}, {s}, {s})',
    ],
    ...[
      "replace({s}: 'a'='$&', ' '='')",
      "extract({s}, '\\PL+')",
      "extract({s}, '(a)|(.)$', 2)",
      "extract({s}, '(\\d)-(\\d+)', 2)",
      'min(words)',
      'max(words)',
    ],
    ...choices('s'),
  ],
  t: [
    '{t} + {d}',
    '{d} + {t}',
    '{t} - {d}',
    'date({t})',
    'add_months({t}, {n})',
    'to_time({s})',
    'to_time({t})',
    'max(days)',
    ...choices('t'),
  ],
  d: [
    ...[
      '{t} - {t}',
      '{d} + {d}',
      '{d} - {d}',
      '-{d}',
      'abs({d})',
      '{d} * {n}',
      '{f} * {d}',
      '{d} / {n}',
      'from_microseconds({n})',
      'from_microseconds({f})',
    ],
    ...choices('d'),
  ],
};

/** Its last digit may differ between the back ends, so nothing is built on it. */
const FLOAT_POWERS = ['{f} ^ {f}', '{n} ^ {f}', '{n} ^ (-1)'];

const HOLE = /\{([bnfstd])\}/g;

function filled(form: string, depth: number): fc.Arbitrary<string> {
  const holes = [...form.matchAll(HOLE)].map(([, kind]) => operand(kind as Kind, depth));
  return fc.tuple(...holes).map((operands) => {
    let next = 0;
    return form.replace(HOLE, () => operands[next++] ?? '');
  });
}

function operand(kind: Kind, depth: number): fc.Arbitrary<string> {
  const compound = fc.constantFrom(...FORMS[kind]).chain((form) => filled(`(${form})`, depth - 1));
  return fc.oneof(
    { weight: 12, arbitrary: fc.constantFrom(...FIELDS[kind]) },
    { weight: 5, arbitrary: fc.constantFrom(...CONSTANTS[kind]) },
    { weight: 1, arbitrary: fc.constant('null') },
    { weight: depth > 0 ? 12 : 0, arbitrary: compound },
  );
}

export const ALL_FORMS: readonly string[] = [
  ...new Set([...Object.values(FORMS).flat(), ...FLOAT_POWERS, ...Object.values(FIELDS).flat()]),
];

/** The form with the first column of the right type in each hole. */
export const plainest = (form: string): string => form.replace(HOLE, (_, kind: Kind) => FIELDS[kind][0] ?? '');

export const expressions: fc.Arbitrary<string> = fc
  .constantFrom(...Object.values(FORMS), ALL_FORMS)
  .chain((forms) => fc.constantFrom(...forms))
  .chain((form) => filled(form, 2));
