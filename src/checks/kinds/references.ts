import { literal } from '../../expression/literals.ts';
import { comparable } from '../../expression/overloads.ts';
import { toSql } from '../../expression/to-sql.ts';
import type { Expression } from '../../expression/tree.ts';
import { TEXT } from '../../expression/types.ts';
import { labelOf } from '../../sources/dataset.ts';
import { columns, datasetReference, optional } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { allPresent, orSkipped } from './shared/keys.ts';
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
  async measure({ column, to, key = column }, { field, table, open, select, session }) {
    const other = await open(to);
    const pairs = column.map((name, i) => comparable([field(name), other.field(other.column(key[i] as string))]));
    const [ours, theirs] = [0, 1].map((side) => pairs.map((pair) => pair[side])) as [Expression[], Expression[]];
    let parents = '';
    return {
      holds: orSkipped(allPresent(ours)),
      inputs: ours,
      async compare({ passed, inputs }) {
        parents = await select(other, theirs);
        return {
          from: `${passed} as r anti join ${parents} as parent on ${inputs.map((input, i) => `r.${input} = parent.i${i}`).join(' and ')}`,
        };
      },
      async explain(sample) {
        const { name } = table.column(column[0]);
        const texts = sample.map(({ values }) => values[name]).filter((value) => typeof value === 'string');
        if (
          column.length > 1 ||
          other.isMasked({ name: key[0] }) ||
          theirs[0]?.type.kind !== 'text' ||
          texts.length === 0
        )
          return;
        const parent = toSql(folded({ kind: 'field', name, type: TEXT, ref: 'i0' }));
        const wanted = texts.map((text) => toSql(literal(fold(text))));
        const near = new Map(
          await session.query<[string, string]>(
            `select ${parent}, min(i0) from ${parents} where ${parent} in (${wanted.join(', ')}) group by 1`,
          ),
        );
        for (const breach of sample)
          noteNearMiss(breach, breach.values[name], near.get(fold(String(breach.values[name]))));
      },
    };
  },
});
