import fc from 'fast-check';
import { RE2JS } from 're2js';

/** For a longer search: ASSAY_TEST_RUNS=20000 ASSAY_TEST_SEED=2 */
export const numRuns = Number(process.env.ASSAY_TEST_RUNS ?? 150);
export const seed = Number(process.env.ASSAY_TEST_SEED ?? 1);

const words = (list: TemplateStringsArray): string[] => list.raw[0].trim().split(/\s+/);

const KELVIN = '\u212a';
const LINE_ENDS = [
  'a',
  'a\n',
  'a\n\n',
  '\na',
  'a\r',
  'a\r\n',
  '\r\n',
  'a\nb',
  'a\rb',
  'a\u0085b',
  'a\u2028b',
  '\n',
  '',
];
const LETTERS = [
  'k',
  'K',
  KELVIN,
  's',
  'ſ',
  'ß',
  'ẞ',
  'ss',
  'SS',
  'i',
  'I',
  'İ',
  'ı',
  'σ',
  'ς',
  'Σ',
  'ǅ',
  'ﬁ',
  'fi',
  '𐐀',
  '𐐨',
];
const SCRIPTS = [
  'a',
  'A',
  'é',
  'e\u0301',
  'Ω',
  'я',
  '中',
  '٣',
  '7',
  '_',
  ' ',
  '\v',
  '\u00a0',
  '😀',
  '\u{1e4d0}',
  '\u{10ffff}',
];
const SYMBOLS = [...'\\\'"%_-]^[&:{}$.# \t\x01\x7f\x80ÿ', 'a{', 'a{,2}', 'a{01}', 'a.b', 'aab', 'a\\b', '\\E', 'b'];

/** Where engines' own patterns part from RE2's. Every pattern is tried on every text beside it. */
export const TRAPS: Record<string, [patterns: string[], texts: string[]]> = {
  'line ends': [words`a$ ^a$ a\z \Aa ^$ a.b ^.$ ^..$ (?s)^.$ (?s)a(.) a[^x]b (?m)a$ (?m)^b (?m)^$ (?m)\n^`, LINE_ENDS],
  'letter case': [
    words`k (?i)k (?i)[^k] (?i)^ß$ (?i)^ss$ (?i)i (?i)σ (?i)ǆ (?i)fi (?i)𐐀 (?i)\w (?i)\W (?i)[r-t] (?i)\p{Lu}`,
    LETTERS,
  ],
  'the scope of flags': [
    words`a(?i)b (?i:a)b (a(?i)b)c a(?i)b|c (?i)a(?-i)b (?is-i:a.) (?U)a+ (?U)^(a+?) (?U:a)b+ a(?i)+`,
    ['ab', 'aB', 'Ab', 'AB', 'aBc', 'aBC', 'C', 'a\n', 'aaa', 'abb', 'aA'],
  ],
  'ASCII classes': [
    words`\d \D \w \W \s \S [\d\s] [^\W\d] [[:alpha:]] [[:^alpha:]] [[:space:]] [[:punct:][:upper:]]`,
    SCRIPTS,
  ],
  'word edges': [
    words`\ba a\b \Ba a\B \b \B ^\B$ \bé é\b \b\w+\b`,
    ['a', 'ba', 'éa', 'aé', 'a_', 'a b', 'é', '', '😀a😀'],
  ],
  'Unicode classes': [
    words`\pL \PL ^\p{L}+$ \p{^L} \pN \pM \p{Z} \p{Cc} \p{Greek} \P{Han} [\p{Cyrillic}\d] [^\pL\pN] [^\PL] \p{Any} \pC`,
    SCRIPTS,
  ],
  'astral characters': [
    words`^.$ ^.{2}$ 😀+ \x{1F600} [😀-😎] [^😀] .(.) 😀(\w+) 中?\B$ 中?$ \w+ [\x{D7FF}-\x{E000}] \x{D800}`,
    ['😀', '😀😀', '😎a', 'a😀bc', '😀😀ab😀cd', '\ue000', '\ud7ff', '\ufffd', '\uffff'],
  ],
  'escapes and symbols': [
    words`\\ a\\b ' " % _ ^a_b$ ^a%$ \Qa.b\E \Qa.\E+ \Q\\E \Q$ a\Q\E+ \1771? \01 \x80 \xff \x{5c} \t \# \_ a{ a{,2} a{01} }
      []] [^]] []-a] [a-] [-a] [\^] [[] [a&&b] [:a:] [$] [{a}] [+--] [\d-a] [!-[:a:]] [\\] \*\*\*=`,
    SYMBOLS,
  ],
  'empty parts': [
    ['', ...words`() a| |a (|a)b a(|b)$ (?:) [^\x00-\x{10FFFF}] a[^\s\S]* \P{Any}|b a{0} (a){0}b`],
    ['', 'a', 'b', 'ab'],
  ],
  'repeated anchors': [
    words`^*a ^+a a$* a$+ \b+a ^^a$$ (?:^)?a (?:^|a){2}b ^(?:\b|a){3}b (?:$|a)+b (a*)*b (a*)+$ (?:a*?)*?b`,
    ['', 'a', 'ba', 'ab', 'aab', 'b', 'b a'],
  ],
  'simple shapes': [
    words`^[^@\s]+@[^@\s]+\.[^@\s]+$ ^SKU-[0-9]{5}$ ^[A-Z]{2}\d{2}$ ^[\\']{2}$ ^a.*b$ ^[^%]+%[^%]$ \.c$ ^SKU .*@.* \w+@`,
    [
      ...['a@b.c', 'a@b.c\n', 'a@@b.c', 'a b@c.d', '@b.c', 'a@.c', 'é@😀.c', 'a.b@c', 'a\nb', 'a%b', '%%b', "\\'"],
      ...[
        'SKU-12345',
        'SKU-1234',
        'SKU-123456',
        'SKU-12a45',
        'SKU-1234٣',
        'SKU-12345\n',
        'sku-12345',
        'GB29',
        'G229',
        'É29',
      ],
    ],
  ],
  'long repeats': [
    words`^a{256}$ ^a{300,}$ ^a{0,300}$ ^a{255,256}$ ^(a{2,600})b ^a{1000}$ ^.{1,1000}$ ^(?:aa){256}$ ^\pL{1,300}$`,
    [1, 255, 256, 257, 300, 301, 512, 1000, 1001].flatMap((count) => ['a'.repeat(count), `${'a'.repeat(count)}b`]),
  ],
  'preferred matches and groups': [
    words`a|ab ab|a (a|ab)(c|bcd) a+? <(.+?)> ^(.*)-(.*)$ (?P<x>a)(?<y>b) (a)|(b) (?:(a)|b)+ (?:(a)b)*a (\w)+ (a)?(ab)?
      (?:a+?)* (?:a+)?? (?:a*)?b`,
    ['a', 'b', 'ab', 'aba', 'aaa', 'abcd', '<a><b>', 'a-b-c'],
  ],
};

/** Every engine must extract every group of these. */
export const EVERYDAY = [
  ...words`[0-9]{7,} @(.+)$ ^(\w+)-(\d+)$ (\d+)(?:\.\d+)? ^(GB|US) ^(.*)-(.*)$ (\w+)\s*(.*) \.([^.]+)$ (\pL+) \b(\d{4})\b
    ^https?://([^/]+) ^(\d+)(?:\.(\d+))?$ (?i)(gb|us)-?(\d*)`,
  String.raw`^(?:0?[1-9]|[12]\d|3[01])/(0?[1-9]|1[0-2])/\d{4}(?: \d\d?:\d\d)?$`,
  String.raw`^(\d{4})-(\d\d?)-(\d\d?)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?(Z|[+-]\d\d:?\d\d)?)?$`,
];

function patternsFrom(atoms: string[], anchors: string[], flags: string[]): fc.Arbitrary<string> {
  const times = fc.constantFrom(...words`* + ? * + ? *? +? ?? {2} {0,2} {1,2} {2,} {1,3}? {0} {1}`);
  const { pattern } = fc.letrec<{ pattern: string; step: string; group: string }>((tie) => {
    const unit = fc.oneof(
      { maxDepth: 3, depthIdentifier: 'group' },
      { arbitrary: fc.constantFrom(...atoms), weight: 2 },
      tie('group'),
    );
    const branch = fc.array(tie('step'), { maxLength: 3, size: 'max' }).map((steps) => steps.join(''));
    return {
      pattern: fc.oneof(
        branch,
        branch,
        fc.tuple(branch, branch).map((branches) => branches.join('|')),
      ),
      step: fc.oneof(
        { arbitrary: unit, weight: 4 },
        { arbitrary: fc.tuple(unit, times).map((parts) => parts.join('')), weight: 4 },
        fc.constantFrom(...anchors, ...flags.map((flag) => `(?${flag})`)),
      ),
      group: fc
        .tuple(fc.constantFrom('', '', '?:', `?${flags[0]}:`), tie('pattern'))
        .map(([kind, inside]) => `(${kind}${inside})`),
    };
  });
  return fc
    .tuple(fc.constantFrom('', '', '^'), pattern, pattern, fc.constantFrom('', '', '$'))
    .map((parts) => parts.join(''))
    .filter(isValid);
}

function isValid(pattern: string): boolean {
  try {
    return Boolean(RE2JS.compile(pattern));
  } catch {
    return false;
  }
}

const textsFrom = (characters: string[], maxLength: number): fc.Arbitrary<string> =>
  fc.string({ unit: fc.constantFrom(...characters), maxLength, size: 'max' });
const anchoredRuns = (atoms: string[], times: string[]): fc.Arbitrary<string> =>
  fc
    .array(fc.tuple(fc.constantFrom(...atoms), fc.constantFrom('', '', ...times)), { maxLength: 4, size: 'max' })
    .map((runs) => `^${runs.flat().join('')}$`);
const ANCHORS = words`^ $ \A \z \b \B`;

/** Few characters make for many matches, and so try the structure. Many characters try the spelling. */
export const GENERATED: Record<string, [patterns: fc.Arbitrary<string>, texts: fc.Arbitrary<string>]> = {
  structure: [patternsFrom(words`a a b b - . [ab] [^a] ab`, ANCHORS, ['U', 'm']), textsFrom([...'aaabb-\n'], 7)],
  'wide characters': [
    patternsFrom(words`a é 😀 中 . [^a] [é😀] \W \n`, ANCHORS, ['m', 's']),
    textsFrom([...'aé😀中\n\r'], 5),
  ],
  spelling: [
    patternsFrom(
      [
        ' ',
        ...words`k S ß σ é 😀 . \. \\ ' % _ { \n \r \d \w \W \s \S \p{Greek} \PN \p{Lu} [k-s] [^\sk] []\\-] [[:upper:]] \Q.\E \x{17f} \101`,
      ],
      ANCHORS,
      ['i', 'i', '-i', 's', 'm', 'ims'],
    ),
    textsFrom([...`kK${KELVIN}sSſßẞσςΣéÉ😀A7٣.\\'%_{]- \n\r\v\u0085\u2028`], 3),
  ],
  'runs that leave characters out': [
    fc
      .constantFrom(...words`[^%] [^a_] [^\\é] . (?s:.)`)
      .chain((set) => anchoredRuns([set, set, set, ...words`a % _ \\ é`], words`+ * {2} {2,}`)),
    textsFrom([...'aab%_\\é\n'], 4),
  ],
  codes: [anchoredRuns(words`a _ \d [a1] [\\_] [\0-9] \w`, words`{2} {2} {0}`), textsFrom([...'aa11_\\é'], 4)],
  symbols: [textsFrom([...'[[]]^-\\\\:{},12aQEdx()?*|'], 8).filter(isValid), textsFrom([...'[]^-\\:{},12aQEd\n'], 3)],
};

/** What Assay's `extract` gives. */
export function extracted(pattern: RE2JS, text: string, group: number): string | null {
  const matcher = pattern.matcher(text);
  return (matcher.find() && matcher.group(group)) || null;
}

export const groupsOf = (pattern: RE2JS): number[] => Array.from({ length: pattern.groupCount() + 1 }, (_, n) => n);
