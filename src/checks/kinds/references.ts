import { comparable } from '../../expression/overloads.ts';
import type { Expression, Field } from '../../expression/tree.ts';
import { TEXT } from '../../expression/types.ts';
import { labelOf } from '../../sources/dataset.ts';
import { columns, datasetReference, optional } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { allPresent, equalColumns, isIndexed, orSkipped, refsOf } from './shared/keys.ts';
import { fold, folded, noteNearMiss } from './shared/near-misses.ts';

export const references = defineKind({
  name: 'references',
  breach: 'row',
  description:
    'The value exists in another dataset. A row with any part of its key missing is skipped. Text compares with text exactly, and is converted to compare with a number or a time.',
  examples: ['references: {column: customer_id, to: customers.csv, key: id}'],
  options: () => ({
    column: columns('A list is one check on the combination.'),
    to: datasetReference('The other dataset.'),
    key: optional(columns('The columns there, in the same order. Default: the same names.')),
  }),
  refuse: ({ column, key = column }) => key.length !== column.length && 'column and key must list equally many columns',
  expected: ({ column, to, key = column }) => `${column.join(' and ')} is in ${labelOf(to)} as ${key.join(' and ')}`,
  async measure({ column, to, key = column }, { table, open, meet }) {
    const other = await open(to);
    const { database, field, select } = meet(other);
    const { dialect } = database;
    const pairs: Expression[][] = [];
    for (const [i, name] of column.entries())
      pairs.push(
        comparable([await field(table, table.column(name)), await field(other, other.column(key[i] as string))]),
      );
    const [ours, theirs] = [0, 1].map((side) => pairs.map((pair) => pair[side])) as [Expression[], Expression[]];
    const keysFor = (values: readonly Expression[]): Expression[] => values.map((value) => dialect.keyFor(value));
    let parents = '';
    return {
      holds: orSkipped(allPresent(ours)),
      inputs: keysFor(ours),
      comparesIn: database,
      async compare({ candidates, inputs }) {
        const keys = keysFor(theirs);
        parents = await select(keys[0] === theirs[0] ? keys : [...keys, ...theirs]);
        const listed = `(select ${refsOf(inputs).join(', ')} from ${parents} as parents)`;
        const lookup = isIndexed(other, keys) ? listed : dialect.lookup(listed);
        return {
          isByKey: true,
          from: dialect.antiJoin(
            `${candidates} as r`,
            `${lookup} as parent`,
            equalColumns('r', 'parent', inputs),
            'parent.i0',
          ),
        };
      },
      async explain(sample) {
        const { name } = table.column(column[0]);
        const texts = sample.map(({ values }) => values[name]).filter((value) => typeof value === 'string');
        const [text] = theirs;
        if (column.length > 1 || other.isMasked({ name: key[0] }) || text?.type.kind !== 'text' || texts.length === 0)
          return;
        const parent: Field = { kind: 'field', name, type: TEXT, ref: dialect.keyFor(text) === text ? 'i0' : 'i1' };
        const near = new Map(
          await database.query<[string, string]>(
            `select folded, min(${dialect.ranked(parent.ref, TEXT)})
             from (select ${parent.ref}, ${dialect.sql(folded(parent, dialect))} as folded from ${parents} as parents) as tidied
             where folded in (${texts.map(fold).map(dialect.quoteText).join(', ')}) group by folded`,
          ),
        );
        for (const breach of sample)
          noteNearMiss(breach, breach.values[name], near.get(fold(String(breach.values[name]))));
      },
    };
  },
});
