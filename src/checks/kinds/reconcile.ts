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
import { scopeOf } from './shared/scope.ts';

export const reconcile = defineKind({
  name: 'reconcile',
  breach: 'row',
  description:
    'Rows agree with those of another dataset, by key. A row is a breach if it has no counterpart, differs from one, or has a key that one side repeats more than the other, and so is a row that only the other dataset has. A missing value agrees only with another; a row without a whole key is skipped.',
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
    if (compared.length === 0 && [table, other].every(({ columns }) => columns.length > keys.length)) {
      throw new AssayError(`the datasets share no column but the key. Pair them, as in "column: {here: there}"`);
    }
    const isMasked = ([here, there]: readonly [Field, Field]): boolean => table.isMasked(here) || other.isMasked(there);
    const slots = [
      ...keys,
      ...compared.flatMap((pair) => [
        pair.map((field) => field.asTyped ?? field),
        convertedPair(...pair) ?? comparable(pair),
      ]),
    ];
    const [ours, theirs] = [0, 1].map((side) => slots.map((pair) => pair[side])) as [Expression[], Expression[]];
    const filter = scopeOf(options.to_where === undefined ? [] : [condition(options.to_where, other)]) ?? literal(true);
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
        const differences = compared.map((pair, n) => {
          const at = keys.length + 2 * n;
          const sides = { stored: [here(at), there(at)], values: [here(at + 1), there(at + 1)] } as const;
          return toSql(
            call('if', differs(sides, options.tolerance), describeDifference(pair[0].name, sides, isMasked(pair))),
          );
        });
        const note = `case when t.i0 is null then ${toSql(literal(`not in ${label}`))} else concat_ws('; ', ${[...differences, 'uneven.note'].join(', ')}) end`;
        const uneven = unevenKeys(passed, counterparts, inputs.slice(0, keys.length));
        return {
          // A key that the other dataset repeats still makes one breach.
          from: `(select distinct on (pos) * from (select r.*, ${note} as difference from ${passed} as r left join ${counterparts} as t on ${joined(inputs)} left join ${uneven} as uneven on ${joined(inputs).replaceAll('t.', 'uneven.')}) where difference <> '') as r`,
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
          isMasked: keyNames.map(fieldsFor).some(isMasked),
          note: `only in ${label}`,
        };
      },
    };
  },
});

/** The keys that both sides have, but not equally often, as after a load that ran twice. */
function unevenKeys(ours: string, theirs: string, keys: readonly string[]): string {
  const listed = keys.join(', ');
  return `(select ${listed}, 'rows with this key: ' || sum(here) || ' here, ' || sum(1 - here) || ' there' as note
    from (select ${listed}, 1 as here from ${ours} union all select ${listed}, 0 from ${theirs})
    group by ${listed} having count(*) > 2 and min(here) < max(here) and 2 * sum(here) <> count(*))`;
}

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
