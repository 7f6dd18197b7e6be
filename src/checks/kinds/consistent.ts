import { call } from '../../expression/call.ts';
import { printed } from '../../expression/overloads.ts';
import { report } from '../../sources/reported.ts';
import { columns } from '../suite/options.ts';
import { defineKind, type Operand } from './definition.ts';
import { anyPresent, groupBy, orSkipped, refsOf, sameColumns } from './shared/keys.ts';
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
    const { dialect } = table;
    const compared = dialect.keyFor(value);
    return {
      holds: orSkipped(call('and', call('exists', value), anyPresent(keys))),
      inputs: [compared, value, ...keys.map((key) => dialect.keyFor(key))],
      compare({ passed, candidates, inputs, groups }) {
        const [x, shown, ...rest] = inputs as [Operand, Operand, ...Operand[]];
        const owner = [...groups, ...rest];
        const listed = refsOf(owner).join(', ');
        const ordered = x.type.kind === 'boolean' ? `case when ${x.ref} then 1 else 0 end` : x.ref;
        // Most groups agree, and are dropped by this cheap first step.
        const mixed = `(${dialect.selectManyGroups} ${listed} from ${passed} as member ${groupBy(owner)} having min(${ordered}) <> max(${ordered}))`;
        const parts = [...owner, x].map(({ ref }) => `variant.${ref}`).join(', ');
        const counted = `(select ${parts}, ${compared === value ? x.ref : `min(${shown.ref})`} as usual, count(*) as times
          from ${passed} as variant join ${mixed} as mixed on ${sameColumns('variant', 'mixed', owner, dialect)} group by ${parts})`;
        const byFrequency = `over (partition by ${listed} order by times desc)`;
        const modes = `(select * from (
            select counted.*, row_number() ${byFrequency} as place, times = lead(times) ${byFrequency} as is_tie from ${counted} as counted
          ) as placed where place = 1)`;
        const usual = value.asTyped
          ? dialect.sql(printed({ ...value, asTyped: undefined, ref: 'usual' }))
          : dialect.print(table.printableIdentity(column, 'usual'));
        return {
          from: `${candidates} as r join ${dialect.lookup(modes)} as modes on ${sameColumns('r', 'modes', owner, dialect)}
            where is_tie or r.${x.ref} <> modes.${x.ref}`,
          details: [`case when not is_tie then ${table.isMasked(column) ? "''" : usual} end`],
          describe([text = null]) {
            if (text === null) return { note: 'no value is the commonest in its group' };
            return table.isMasked(column) ? {} : { suggestion: report(text, column) };
          },
        };
      },
      explain(sample) {
        for (const breach of sample) noteNearMiss(breach, breach.values[column.name], breach.suggestion);
      },
    };
  },
});
