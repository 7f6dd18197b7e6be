import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AssayError } from '../../src/expression/errors.ts';
import { DEFINITIONS } from '../../src/expression/functions/catalogue.ts';
import { DUCKDB } from '../../src/sources/duckdb/dialect.ts';
import { flavours, generated, RUNS, SEED, testAgreement } from './agreement.ts';
import { COLUMNS } from './awkward-data.ts';
import { AwkwardTable, loadLocally } from './awkward-table.ts';
import { nodesOf, safeRows } from './comparing.ts';
import { ALL_FORMS, expressions, plainest } from './generators.ts';

const data = new AwkwardTable(loadLocally);
const never = (): boolean => false;

testAgreement(data, { refuses: [], raisesOn: [], isOutOfRange: never });

test('every overload in the catalogue has a generator', () => {
  const nodes = ALL_FORMS.flatMap((form) => nodesOf(data.bind(plainest(form))));
  const used = new Set(nodes.map((node) => node.kind === 'call' && node.definition));
  const missed = DEFINITIONS.filter((definition) => !used.has(definition));
  expect(missed.map(({ name, parameters }) => `${name}(${parameters})`)).toEqual([]);
});

const INTEGER = 'U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER';
const ENGINE_TYPES: Record<string, string> = {
  boolean: 'BOOLEAN',
  text: 'VARCHAR',
  float: 'DOUBLE',
  time: 'TIMESTAMP',
  duration: INTEGER,
  decimal: `${INTEGER}|DECIMAL.*`,
};

test('the SQL has the type of its expression, and no join', { timeout: 60_000 + RUNS * 100 }, async () => {
  const { database } = data.table;
  const rows = `${data.table.relation()} as awkward`;
  const plain = ALL_FORMS.map(plainest).map((text) => ({ text, expression: data.bind(text) }));
  for (const { text, expression } of [...plain, ...generated(data)]) {
    // A constant that overflows may stop the planner.
    if (safeRows(expression, data.rows, never).length === 0) continue;
    const [sql, { kind }] = [DUCKDB.sql(expression), expression.type];
    const filtered = kind === 'boolean' ? ` union all select null from ${rows} where ${sql}` : '';
    const plan = await database.query(`explain (format json) select ${sql} from ${rows}${filtered}`);
    expect(String(plan), text).not.toMatch(/JOIN|CROSS_PRODUCT/i);
    const [[, type] = []] = await database.query(`describe select ${sql} from ${rows}`);
    expect(type, text).toMatch(new RegExp(`^(${ENGINE_TYPES[kind] ?? '.*'}|"NULL")$`));
  }
});

test('any text is either bound or refused with an AssayError', () => {
  const tokens =
    '( ) [ ] , : = \' " . ~ $ - ^ * 1 1e999 1d 2026-03-01 if then else case when end in not is null and between any map replace default like negate average power round extract text int lines owner interval \\ 😀'.split(
      ' ',
    );
  const soup = fc.array(fc.constantFrom(...tokens, ' ')).map((parts) => parts.join(' '));
  const damaged = fc
    .tuple(expressions, fc.nat(60), fc.nat(8), fc.constantFrom('', ...tokens))
    .map(([text, at, cut, token]) => text.slice(0, at) + token + text.slice(at + cut));
  const names = [...DEFINITIONS.map(({ name }) => name).filter((name) => /^\w/.test(name)), 'power', 'like', 'average'];
  const miscalled = fc
    .tuple(
      fc.constantFrom(...names),
      fc.array(fc.constantFrom(...Object.keys(COLUMNS), 'null', '1', "'a'"), { maxLength: 3 }),
    )
    .map(([name, args]) => `${name}(${args})`);
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), soup, damaged, miscalled), flavours, (text, flavour) => {
      try {
        DUCKDB.sql(data.bind(text, flavour));
      } catch (error) {
        if (!(error instanceof AssayError)) throw error;
      }
    }),
    { numRuns: RUNS * 10, seed: SEED },
  );
});
