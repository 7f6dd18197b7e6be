import {
  type Breach,
  type CheckResult,
  type RunResult,
  type SuiteResult,
  worstStatus,
} from '../../src/checks/results.ts';

export function check(name: string, fields: Partial<CheckResult> = {}): CheckResult {
  return {
    name,
    check: name.split('(')[0] ?? name,
    status: 'pass',
    severity: 'major',
    tags: [],
    expected: 'the data is good',
    columns: [],
    tested: 12_000,
    skipped: 0,
    breaches: 0,
    value: null,
    message: null,
    sample: [],
    error: null,
    ...fields,
  };
}

export function failing(name: string, sample: Breach[], fields: Partial<CheckResult> = {}): CheckResult {
  return check(name, { status: 'fail', breaches: sample.length, sample, ...fields });
}

export function suite(results: CheckResult[], fields: Partial<SuiteResult> = {}): SuiteResult {
  return {
    name: 'orders',
    dataset: 'orders.csv',
    rows: 12_000,
    status: worstStatus(results.map((result) => result.status)),
    key: ['id'],
    columns: ['id', 'email', 'status', 'quantity', 'shop'],
    notes: [],
    error: null,
    exports: [],
    seconds: 0.142,
    results,
    ...fields,
  };
}

export function run(...suites: SuiteResult[]): RunResult {
  return { status: worstStatus(suites.map(({ status }) => status)), now: '2026-03-01T09:30:00.000Z', suites };
}

export function order(row: number, values: Breach['values'], fields: Partial<Breach> = {}): Breach {
  const good = { id: `A-${row}`, email: `buyer${row}@example.com`, status: 'placed', quantity: '2', shop: 'Leeds' };
  return { row, values: { ...good, ...values }, ...fields };
}

export function unreadSuite(): SuiteResult {
  const error = 'payments.csv has an unclosed quote on line 88';
  const results = ['row_count', 'not_null(id)'].map((name) => check(name, { status: 'error', tested: 0, error }));
  return suite(results, { name: 'payments', dataset: 'payments.csv', rows: null, error });
}

/** Every status, and every shape of evidence. */
export function ordersSuite(): SuiteResult {
  const blanks = [null, '', ' ', 'null', null, null].map((email, index) => order(7 + index * 211, { email }));
  const shops = Object.entries({ Leeds: 31, York: 9 });
  const results = [
    check('row_count', { tested: 0, value: 12_000, message: 'there are 12,000 rows' }),
    check('primary_key(id)'),
    failing('not_blank(email)', blanks, {
      status: 'warn',
      expected: 'email is not blank',
      columns: ['email'],
      breaches: 84,
    }),
    failing('between(quantity)', [order(19, { quantity: '0' }), order(4410, { quantity: 'twelve' })], {
      expected: 'quantity is between 1 and 100',
      columns: ['quantity'],
      breaches: 40,
      skipped: 3,
      groupCount: 14,
      failingGroupCount: 2,
      groups: shops.map(([shop, breaches]) => ({
        group: { shop },
        status: 'fail',
        tested: 800,
        breaches,
        value: null,
        message: null,
      })),
    }),
    failing(
      'in(status)',
      [order(52, { status: 'Shipped ' }, { note: 'differs only by case and spaces', suggestion: 'shipped' })],
      {
        expected: 'status is placed or shipped',
        columns: ['status'],
        severity: 'critical',
      },
    ),
    check('expect(total)', { status: 'error', error: 'There is no column "totl"\nquantity < totl\n           ^' }),
    check('format(coupon)', { status: 'no_data', tested: 0, skipped: 12_000 }),
    failing('well_formed', [{ row: null, line: 90, values: { text: 'A-89,,placed' } }], { tested: 0 }),
  ];
  return suite(results, { notes: ['Skipped a title above the header'], exports: ['breaches/orders.csv'] });
}

/** A run with `text` in every place that a user's text can reach. */
export function runFilledWith(text: string): RunResult {
  const values = { [text]: text, nested: { [text]: [text] } };
  const breach = { row: 1, file: text, values, note: text, suggestion: text };
  const group = {
    group: { [text]: text },
    status: 'fail' as const,
    tested: 2,
    breaches: 1,
    value: text,
    message: text,
  };
  const words = { check: text, description: text, owner: text, tags: [text], expected: text, message: text };
  const results = [
    failing(text, [breach], { ...words, columns: [text, 'nested'], groups: [group, group] }),
    failing(text, [breach], { ...words, status: 'warn', groups: [group] }),
    check(text, { ...words, status: 'error', error: text }),
    check(text, { ...words, status: 'no_data' }),
    check(text, words),
    check(text),
  ];
  const names = {
    name: text,
    dataset: text,
    owner: text,
    key: [text],
    columns: [text],
    notes: [text],
    exports: [text],
  };
  return run(suite(results, names), suite([], { ...names, status: 'error', error: text }));
}
