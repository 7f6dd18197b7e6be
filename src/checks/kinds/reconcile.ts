import { call, convertedPair } from '../../expression/call.ts';
import { AssayError } from '../../expression/errors.ts';
import { literal } from '../../expression/literals.ts';
import { comparable, printed } from '../../expression/overloads.ts';
import { quoteName } from '../../expression/sql-text.ts';
import { toSql } from '../../expression/to-sql.ts';
import type { Expression, Field } from '../../expression/tree.ts';
import { familyOf } from '../../expression/types.ts';
import { labelOf } from '../../sources/dataset.ts';
import { openQuery } from '../../sources/duckdb/tables.ts';
import { type Allowance, allowance, columnPairs, datasetReference, expression, optional } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { allPresent, orSkipped } from './shared/keys.ts';
import { folded } from './shared/near-misses.ts';

export const reconcile = defineKind({
  name: 'reconcile',
  breach: 'row',
  description:
    'Rows agree with those of another dataset, by key. A row is a breach if it has no counterpart or differs from one, and so is a row that only the other dataset has. A missing value agrees only with another; a row without a whole key is skipped.',
  examples: ['reconcile: {to: ledger.csv, key: {order_id: order}, column: {amount: total}, tolerance: 0.01}'],
  options: () => ({
    to: datasetReference('The other dataset.'),
    key: optional(columnPairs("What pairs the rows. Default: the suite's `key`.")),
    column: optional(columnPairs('What to compare. Default: every other column that both have.')),
    tolerance: optional(allowance('How far numbers may differ. A percentage is of the value there.', { whole: false })),
    to_where: optional(expression('Which rows of the other dataset take part.')),
  }),
  subject: ({ to }) => labelOf(to),
  expected: ({ to }) => `rows agree with ${labelOf(to)}`,
  async measure(options, { table, open, select, condition, session, key: suiteKey }) {
    const other = await open(options.to);
    const keyNames = options.key ?? suiteKey.map((name) => [name, name] as const);
    if (keyNames.length === 0) throw new AssayError('reconcile needs a key, its own or the suite’s');
    const keyColumns = keyNames.map(([here]) => table.column(here));
    const shared = () => {
      other.allColumns();
      return table
        .allColumns()
        .flatMap(({ name }) =>
          other.findColumn(name) && !keyColumns.includes(table.column(name)) ? [[name, name] as const] : [],
        );
    };
    const fieldsFor = ([here, there]: readonly [string, string]): [Field, Field] => [
      table.field(table.column(here)),
      other.field(other.column(there)),
    ];

    // Each side's values line up: the keys, then for each column the value as stored and the value to compare.
    const keys = keyNames.map((names) => comparable(fieldsFor(names)));
    const compared = (options.column ?? shared()).map(fieldsFor);
    const slots = [
      ...keys,
      ...compared.flatMap((pair) => [
        pair.map((field) => field.asTyped ?? field),
        convertedPair(...pair) ?? comparable(pair),
      ]),
    ];
    const [ours, theirs] = [0, 1].map((side) => slots.map((pair) => pair[side])) as [Expression[], Expression[]];
    const filter = options.to_where === undefined ? literal(true) : condition(options.to_where, other);
    const there = (i: number): Field => ({
      kind: 'field',
      name: '',
      type: (theirs[i] as Expression).type,
      ref: `t.i${i}`,
    });
    const joined = (inputs: readonly string[]): string => keys.map((_, i) => `r.${inputs[i]} = t.i${i}`).join(' and ');
    const label = other.label;
    let counterparts = '';

    return {
      holds: orSkipped(allPresent(ours.slice(0, keys.length))),
      inputs: ours,
      async compare({ passed, inputs }) {
        const typedKeys = keyNames.map((names) => fieldsFor(names)[1]).map((field) => field.asTyped ?? field);
        const relation = await select(other, [...theirs, ...typedKeys, filter]);
        counterparts = `(select * from ${relation} where i${theirs.length + keys.length})`;
        const here = (i: number): Field => ({ ...there(i), type: (ours[i] as Expression).type, ref: `r.${inputs[i]}` });
        const differences = compared.map(([field], n) => {
          const at = keys.length + 2 * n;
          const sides = { stored: [here(at), there(at)], values: [here(at + 1), there(at + 1)] } as const;
          return toSql(
            call('if', differs(sides, options.tolerance), describeDifference(field.name, sides, table.isMasked(field))),
          );
        });
        const note = `case when t.i0 is null then ${toSql(literal(`not in ${label}`))} else concat_ws('; ', ${[...differences, 'null'].join(', ')}) end`;
        return {
          // A key that the other dataset repeats still makes one breach.
          from: `(select distinct on (pos) * from (select r.*, ${note} as difference from ${passed} as r left join ${counterparts} as t on ${joined(inputs)}) where difference <> '') as r`,
          note: 'r.difference',
        };
      },
      async strays({ all, inputs, groups }) {
        const typedKeys = keyColumns.map(({ name }, i) => ({ name, ref: `t.i${theirs.length + i}` }));
        const listed = [
          ...groups.map((group) => `null as ${group}`),
          ...typedKeys.map(({ name, ref }) => `${ref} as ${quoteName(name)}`),
        ];
        const dataset = await openQuery(
          session,
          `(select ${listed.join(', ')} from ${counterparts} as t anti join ${all} as r on ${joined(inputs)}
          where ${typedKeys.map(({ ref }) => `${ref} is not null`).join(' and ')} order by all)`,
        );
        return {
          dataset,
          areTested: true,
          isMasked: keyColumns.some((column) => table.isMasked(column)),
          note: `only in ${label}`,
        };
      },
    };
  },
});

/** One column on both sides. */
interface Sides {
  stored: readonly [Field, Field];
  values: readonly [Field, Field];
}

function differs({ stored, values: [a, b] }: Sides, tolerance: Allowance | undefined): Expression {
  let isEqual = call('=', a, b);
  if (tolerance && familyOf(a.type.kind) === 'number') {
    const allowed = tolerance.isPercentage
      ? call('*', call('abs', b), literal(tolerance.amount.times(0.01)))
      : literal(tolerance.amount);
    isEqual = call('or', isEqual, call('<=', call('abs', call('-', a, b)), allowed));
  }
  // Where either side is missing or does not convert, only the same text, or none, agrees.
  const areTexts = stored.every(({ type }) => type.kind === 'text');
  const otherwise = areTexts ? call('differs', ...stored) : call('or', ...stored.map((side) => call('exists', side)));
  return call('coalesce', call('not', isEqual), otherwise);
}

function describeDifference(name: string, { stored: [a, b] }: Sides, isMasked: boolean): Expression {
  if (isMasked || ['other', 'duration'].includes(b.type.kind)) return literal(`${name} differs`);
  const areTexts = a.type.kind === 'text' && b.type.kind === 'text';
  const hint = areTexts
    ? call(
        'if',
        call('=', folded(a), folded(b)),
        literal(', which differs only by outer spaces, letter case or Unicode form'),
      )
    : literal(null);
  return call(
    'concat',
    literal(`${name} is `),
    call('coalesce', call('||', call('||', literal('"'), printed(b)), literal('"')), literal('missing')),
    literal(' there'),
    hint,
  );
}
