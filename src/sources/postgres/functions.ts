import type { Exceptions } from '../../expression/dialect.ts';
import { divisorSql } from '../../expression/functions/arithmetic.ts';
import { rankedSql } from '../../expression/functions/comparison.ts';
import { shapeOf, TEXT } from '../../expression/types.ts';

export const POSTGRES_EXCEPTIONS: Exceptions = {
  // The engine rounds a quotient to a scale of its own, so it is cut off one place further and rounded once.
  '/(decimal)': ([a, b], { type, dialect }) => {
    const { scale } = shapeOf(type);
    return `round(div(cast(${a} as numeric) * 1e${scale + 1}, ${divisorSql(b, dialect)}) * 1e-${scale + 1}, ${scale})`;
  },
  '%(float)': { refused: 'it has no remainder of floats' },
  'min(ordered)': (args, site) => `least(${rankedSql(args, site).join(', ')})`,
  'max(ordered)': (args, site) => `greatest(${rankedSql(args, site).join(', ')})`,
  weekday: ([time]) => `extract(isodow from cast(${time} as timestamp))`,
  'to_text(float)': ([value], { dialect }) => dialect.cast(value, TEXT),
};
