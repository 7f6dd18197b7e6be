import { call, convertedPair } from '../../expression/call.ts';
import { AssayError } from '../../expression/errors.ts';
import { comparable, printed } from '../../expression/overloads.ts';
import { computed, type Expression, type Field } from '../../expression/tree.ts';
import { TEXT } from '../../expression/types.ts';
import { type Column, labelOf } from '../../sources/dataset.ts';
import type { Table } from '../../sources/table.ts';
import { allowance, columnPairs, datasetReference, expression, optional } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { describeDifferences, differencesSql, type Pair, unevenKeys } from './shared/differences.ts';
import { allPresent, equalColumns, isIndexed, orSkipped, refsOf } from './shared/keys.ts';
import { scopeOf } from './shared/scope.ts';

const JSON_TYPES: Record<string, Column['json']> = { decimal: 'number', float: 'number', boolean: 'boolean' };

type Names = readonly [here: string, there: string];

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
  async measure(options, { table, open, meet, condition, key: suiteKey }) {
    const other = await open(options.to);
    const { database, field, select } = meet(other);
    const { dialect } = database;
    const fieldsFor = async (all: readonly Names[]): Promise<Pair[]> => {
      const pairs: Pair[] = [];
      for (const [here, there] of all)
        pairs.push([await field(table, table.column(here)), await field(other, other.column(there))]);
      return pairs;
    };
    const keyNames = options.key ?? suiteKey.map((name): Names => [name, name]);
    if (keyNames.length === 0) throw new AssayError('reconcile needs a key, its own or the suite’s');
    const keyFields = await fieldsFor(keyNames);
    const columnFields = await fieldsFor(options.column ?? sharedColumns(table, other, keyNames));
    const isMasked = ([here, there]: Pair): boolean => table.isMasked(here) || other.isMasked(there);

    const [ours, theirs]: [Expression[], Expression[]] = [[], []];
    /** Has each side supply its value, and gives the two as they are named in the join of `r` with `t`. */
    const lineUp = (values: readonly Expression[]): Pair => {
      const [here, there] = values as [Expression, Expression];
      const ref = `i${ours.push(here) - 1}`;
      theirs.push(there);
      return [computed(here.type, `r.${ref}`), computed(there.type, `t.${ref}`)];
    };
    const asStored = (side: Field): Field => side.asTyped ?? side;
    const keys = keyFields.map((pair) => comparable(pair));
    for (const pair of keys) lineUp(pair.map((side) => dialect.keyFor(side)));
    const compared = columnFields.map((pair) => ({
      name: pair[0].name,
      isMasked: isMasked(pair),
      stored: lineUp(pair.map(asStored)),
      values: lineUp(convertedPair(...pair) ?? comparable(pair)),
    }));
    const shownKeys = keyNames.map(([here, there]) => {
      const column = other.column(there);
      const ref = `t.i${theirs.push(shown(other, column)) - 1}`;
      return { name: table.column(here).name, ref, json: column.json ?? JSON_TYPES[column.type.kind] };
    });
    const filter = scopeOf(options.to_where === undefined ? [] : [condition(options.to_where, other)]);
    const lookUp = (owner: Table, values: readonly Expression[], relation: string): string =>
      isIndexed(owner, values.slice(0, keys.length)) ? relation : dialect.lookup(relation);
    let counterparts = '';

    return {
      holds: orSkipped(allPresent(keys.map(([here]) => here as Expression))),
      inputs: ours,
      comparesIn: database,
      async compare({ passed, candidates, inputs, isNumbered }) {
        counterparts = await select(theirs, filter);
        const key = inputs.slice(0, keys.length);
        const numbered = `(select judged.*${isNumbered ? '' : ', row_number() over () as pos'} from ${candidates} as judged where focus)`;
        const differing = `(select r.*, t.i0 is null as is_alone, uneven.here, uneven.there,
          ${differencesSql(compared, options.tolerance, dialect)} as differences from ${numbered} as r
          left join ${lookUp(other, theirs, counterparts)} as t on ${equalColumns('r', 't', key)}
          left join ${unevenKeys(passed, counterparts, key, dialect)} as uneven on ${equalColumns('r', 'uneven', key)})`;
        return {
          // A key that the other dataset repeats still makes one breach.
          from: `(select differing.*, row_number() over (partition by pos order by ${dialect.ranked('differences', TEXT)}) as nth
            from ${differing} as differing where is_alone or here is not null or differences <> '') as r where nth = 1`,
          details: ['case when not r.is_alone then r.differences end', 'r.here', 'r.there'],
          describe([differences = null, here, there], values) {
            if (differences === null) return { note: `not in ${other.label}` };
            const uneven = here ? [`rows with this key: ${here} here, ${there} there`] : [];
            return { note: [...describeDifferences(differences, compared, values), ...uneven].join('; ') };
          },
        };
      },
      async strays({ all, inputs, groups, isNumbered }) {
        const key = inputs.slice(0, keys.length);
        const listed = [
          ...groups.map(({ ref }) => `null as ${ref}`),
          ...shownKeys.map(({ name, ref }) => `${ref} as ${dialect.quoteName(name)}`),
        ];
        const present = lookUp(table, ours, `(select ${refsOf(key).join(', ')} from ${all} as present)`);
        const absent = dialect.antiJoin(`${counterparts} as t`, `${present} as r`, equalColumns('r', 't', key), 'r.i0');
        const isWhole = shownKeys.map(({ ref }) => `${ref} is not null`).join(' and ');
        const order = isNumbered ? `order by ${key.map(({ ref }) => `t.${ref}`).join(', ')}` : '';
        const dataset = await database.openQuery(
          `(select ${dialect.bulkJoinHint} ${listed.join(', ')} from ${absent} and ${isWhole} ${order})`,
        );
        const columns = dataset.columns.map((column, i) => ({ ...column, json: shownKeys[i - groups.length]?.json }));
        return {
          dataset: { ...dataset, columns },
          areTested: true,
          isMasked: keyFields.some(isMasked),
          note: `only in ${other.label}`,
        };
      },
    };
  },
});

/** A column as the text that reports show, which keeps its type's spelling on the way to another engine. */
function shown(table: Table, column: Column): Expression {
  const { type, name } = column;
  const text: Field = { kind: 'field', name, type: TEXT, ref: table.dialect.print(column) };
  return call('if', table.isPresent(column), type.kind === 'float' ? printed(table.field(column)) : text);
}

/** The columns that both tables have, besides the key. */
function sharedColumns(table: Table, other: Table, key: readonly Names[]): Names[] {
  const keyColumns = key.map(([here]) => table.column(here));
  other.wholeRow();
  const shared = table.wholeRow().filter((column) => other.findColumn(column.name) && !keyColumns.includes(column));
  if (shared.length === 0 && [table, other].every(({ columns }) => columns.length > key.length))
    throw new AssayError(`the datasets share no column but the key. Pair them, as in "column: {here: there}"`);
  return shared.map(({ name }) => [name, name]);
}
