import { call } from '../../expression/call.ts';
import { literal } from '../../expression/literals.ts';
import { FLOAT } from '../../expression/types.ts';
import { choice, columns, optional, positiveNumber } from '../suite/options.ts';
import { defineKind, type Operand } from './definition.ts';
import { groupBy, orSkipped, refsOf, sameColumns } from './shared/keys.ts';
import { asNumber, isFiniteSql, percentiles, stddevSql } from './shared/statistics.ts';

const DEFAULT_FACTORS = { iqr: 1.5, zscore: 3 };

export const outliers = defineKind({
  name: 'outliers',
  breach: 'row',
  description:
    'A number lies within fences drawn from the finite values of its column, or of its group under `by`. A value on a fence passes.',
  examples: ['outliers: amount', 'outliers: {column: amount, method: zscore, factor: 4, by: country}'],
  options: () => ({
    column: columns(),
    method: optional(
      choice(
        ['iqr', 'zscore'],
        '`iqr`, the default, measures from the quartiles in interquartile ranges; `zscore` from the mean in sample standard deviations.',
      ),
    ),
    factor: optional(positiveNumber('How far out the fences are. Default: 1.5 for `iqr`, 3 for `zscore`.')),
  }),
  shorthand: 'column',
  isPerColumn: true,
  expected: ({ column, method = 'iqr', factor = DEFAULT_FACTORS[method] }) =>
    `${column} is within ${factor} ${method === 'iqr' ? 'interquartile ranges of its quartiles' : 'standard deviations of its mean'}`,
  measure({ column, method = 'iqr', factor = DEFAULT_FACTORS[method] }, { field, table }) {
    const value = asNumber(field(column[0]));
    return {
      holds: orSkipped(call('exists', value)),
      inputs: [value],
      compare({ dialect, passed, candidates, inputs, groups }) {
        const x = inputs[0] as Operand;
        const isBounded = isFiniteSql(x, dialect);
        const bounded = `${passed} as bounded where ${isBounded}`;
        const quartiles = percentiles(bounded, x, groups, dialect);
        const mean = `avg(${dialect.cast(x.ref, FLOAT)})`;
        const [from, low, high, spread] =
          method === 'iqr'
            ? [quartiles.from, `${quartiles.at('0.25')} as low`, `${quartiles.at('0.75')} as high`, '(high - low)']
            : [bounded, `${mean} as low`, `${mean} as high, ${stddevSql(x, dialect)} as spread`, 'spread'];
        const reach = `${dialect.sql(literal(factor))} * ${spread}`;
        return {
          from: `${candidates} as r left join (select ${[...refsOf(groups), low, high].join(', ')} from ${from} ${groupBy(groups)}) as fences
            on ${sameColumns('r', 'fences', groups, dialect)}
            where not ${isBounded} or (${method === 'iqr' ? 'true' : 'spread > 0'} and ${x.ref} not between low - ${reach} and high + ${reach})`,
          details: table.isMasked(table.column(column[0])) ? [] : [`low - ${reach}`, `high + ${reach}`],
          describe: (fences) =>
            fences[0]
              ? { note: `outside ${fences.map((fence) => Number(Number(fence).toPrecision(10))).join(' to ')}` }
              : {},
        };
      },
    };
  },
});
