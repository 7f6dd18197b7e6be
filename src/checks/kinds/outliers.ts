import { call } from '../../expression/call.ts';
import { literal } from '../../expression/literals.ts';
import { toSql } from '../../expression/to-sql.ts';
import { choice, columns, optional, positiveNumber } from '../suite/options.ts';
import { defineKind } from './definition.ts';
import { orSkipped, sameColumns } from './shared/keys.ts';
import { asNumber, percentileSql } from './shared/statistics.ts';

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
      compare({ passed, inputs: [x = ''], groups }) {
        const quartile = (fraction: string): string => percentileSql(x, value.type, fraction);
        const [low, high, spread] =
          method === 'iqr'
            ? [quartile('0.25'), quartile('0.75'), 'high - low']
            : [`avg(${x})`, `avg(${x})`, `stddev_samp(${x})`];
        const isBounded = value.type.kind === 'float' ? `isfinite(${x})` : 'true';
        const reach = `${toSql(literal(factor))} * spread`;
        const shown = (fence: string): string => `printf('%.10g', cast(${fence} as double))`;
        return {
          from: `${passed} as r left join (
              select ${[...groups, `${low} as low`, `${high} as high`, `${spread} as spread`].join(', ')}
              from ${passed} where ${isBounded} ${groups.length > 0 ? `group by ${groups.join(', ')}` : ''}) as fences
            on ${sameColumns('r', 'fences', groups)}
            where not ${isBounded} or (${method === 'iqr' ? 'true' : 'spread > 0'} and ${x} not between low - ${reach} and high + ${reach})`,
          note: table.isMasked(table.column(column[0]))
            ? undefined
            : `'outside ' || ${shown(`low - ${reach}`)} || ' to ' || ${shown(`high + ${reach}`)}`,
        };
      },
    };
  },
});
