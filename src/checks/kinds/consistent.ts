import { call } from '../../expression/call.ts';
import { printed } from '../../expression/overloads.ts';
import { toSql } from '../../expression/to-sql.ts';
import { printSql, report } from '../../sources/reported.ts';
import { columns } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { anyPresent, orSkipped, sameColumns } from './shared/keys.ts';
import { noteNearMiss } from './shared/near-misses.ts';

export const consistent = defineKind({
  name: 'consistent',
  breach: 'row',
  description:
    "Rows that share `per` agree on the column. Those that differ from their group's commonest value are breaches, with that value suggested; in a tie, all are.",
  examples: ['consistent: {column: country, per: [customer_id]}'],
  options: () => ({ column: columns(), per: columns('The columns that should determine it.') }),
  isPerColumn: true,
  expected: ({ column, per }) => `there is one ${column} per ${per.join(' and ')}`,
  measure({ column: [name], per }, { table }) {
    const column = table.column(name);
    const value = table.identity(column);
    const keys = per.map((part) => table.identity(table.column(part)));
    return {
      holds: orSkipped(call('and', call('exists', value), anyPresent(keys))),
      inputs: [value, ...keys],
      compare({ passed, inputs: [x, ...rest], groups }) {
        const owner = [...groups, ...rest];
        const listed = owner.join(', ');
        const usual = value.asTyped
          ? toSql(printed({ ...value, asTyped: undefined, ref: 'usual' }))
          : printSql({ ...column, ref: 'usual' });
        return {
          // Most groups agree, and are dropped by the cheap first step.
          from: `${passed} as r join (
              select ${listed}, arg_max(${x}, times) as usual, max(times, 2)[1] = max(times, 2)[2] as is_tie
              from (
                select ${listed}, ${x}, count(*) as times from ${passed} as member
                semi join (select ${listed} from ${passed} group by all having min(${x}) <> max(${x})) as mixed
                on ${sameColumns('member', 'mixed', owner)} group by all)
              group by all) as modes
            on ${sameColumns('r', 'modes', owner)} where is_tie or r.${x} <> usual`,
          note: `case when is_tie then 'no value is the commonest in its group' end`,
          suggestion: table.isMasked(column)
            ? undefined
            : { sql: `case when not is_tie then ${usual} end`, report: (text) => report(text, column) },
        };
      },
      explain(sample) {
        for (const breach of sample) noteNearMiss(breach, breach.values[column.name], breach.suggestion);
      },
    };
  },
});
