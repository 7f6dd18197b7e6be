import type { Exceptions } from '../../expression/dialect.ts';
import { TEXT } from '../../expression/types.ts';

export const MYSQL_EXCEPTIONS: Exceptions = {
  normalize: { refused: 'it cannot normalize Unicode' },
  add_months: ([time, months], { dialect }) => `${time} + interval ${dialect.integer(months)} month`,
  weekday: ([time]) => `weekday(${time}) + 1`,
  'to_text(float)': ([value], { dialect }) => dialect.cast(value, TEXT),
};
