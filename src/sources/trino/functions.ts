import type { Exceptions } from '../../expression/dialect.ts';
import { TEXT } from '../../expression/types.ts';

export const TRINO_EXCEPTIONS: Exceptions = {
  weekday: ([time]) => `day_of_week(${time})`,
  'to_text(float)': ([value], { dialect }) => dialect.cast(value, TEXT),
};
