import type { Dialect, Exceptions } from '../../expression/dialect.ts';
import { numberParser, PARSED_NUMBER } from '../../expression/functions/conversions.ts';
import type { Printer } from '../../expression/functions/definition.ts';
import { listFunctions } from '../../expression/functions/lists.ts';
import { isBlankByFirstCharacter, titleSql } from '../../expression/functions/text.ts';
import { nearestIntegerSql, wholeCountSql } from '../../expression/functions/times.ts';
import { textOf } from '../../expression/literals.ts';
import { overloadName } from '../../expression/to-sql.ts';
import { decimal, TEXT } from '../../expression/types.ts';
import { floatPrinter } from '../warehouse/float-text.ts';
import { MYSQL_DIGITS } from './floats.ts';

let tables = 0;

/** The table has a row for each character. `rand` keeps MariaDB from reusing the result for text that merely collates alike. */
const title: Printer = ([text], { dialect }) =>
  dialect.using(text, (value) => {
    const at = `at_${tables++}`;
    const places = `json_table(concat('[', repeat('0,', char_length(${value})), '0]'), '$[*]' columns (${at} for ordinality))`;
    const changed = titleSql(dialect, (change) =>
      change(`substr(${value}, ${at}, 1)`, `substr(${value}, ${at} - 1, 1)`),
    );
    const joined = `group_concat(${changed} order by ${at} separator '')`;
    return dialect.cast(`(select ${joined} from ${places} as ${at}_places where rand() >= 0)`, TEXT);
  });

/** A cast complains of a number that is far too large or too small, so its size is first read from its text. */
function readNumber(text: string, dialect: Dialect): string {
  const { digits, scale } = PARSED_NUMBER;
  const marked = `replace(concat(${text}, 'e0'), 'E', 'e')`;
  const mantissa = `cast(substring_index(${marked}, 'e', 1) as double)`;
  const exponent = `cast(substring_index(substring_index(${marked}, 'e', 2), 'e', -1) as signed)`;
  const magnitude = `log10(abs(nullif(${mantissa}, 0))) + ${exponent}`;
  const number = dialect.widen(text, PARSED_NUMBER);
  return `case when ${magnitude} > ${digits + 1} then null when coalesce(${magnitude} < -${scale + 2}, true) then 0
    when abs(${number}) < 1${'0'.repeat(digits)} then ${number} end`;
}

/** A float that is too large would be cast to the greatest integer, where a decimal is complained of. */
const nearestInteger: Printer = ([count], { dialect }) =>
  dialect.using(count, (n) => {
    const overflow = dialect.integer(dialect.widen(n, decimal(1, 0)));
    return `case when ${n} >= -pow(2, 63) and ${n} < pow(2, 63) then ${nearestIntegerSql(n, dialect)} else ${overflow} end`;
  });

const NO_LISTS = Object.fromEntries(
  listFunctions.map((overload) => [
    overloadName(overload),
    { refused: 'it has no lists or records, and JSON is read as text' },
  ]),
);

export const MYSQL_EXCEPTIONS: Exceptions = {
  // The engine raises an error where there is no such number.
  '^': (args, { dialect }) =>
    dialect.usingAll(args, ([a, b]) => `case when ${a} >= 0 or ${b} = floor(${b}) then pow(${a}, ${b}) end`),

  is_blank: isBlankByFirstCharacter,
  title,
  // MariaDB overlooks a null replacement where there is nothing to replace.
  replace: ([text, old, next], { args, dialect }) =>
    textOf(args[2]) === undefined
      ? dialect.concat(`replace(${text}, ${old}, ${next})`, `left(${next}, 0)`)
      : `replace(${text}, ${old}, ${next})`,
  normalize: { refused: 'it cannot normalize Unicode' },

  'from_microseconds(float)': nearestInteger,
  // Counting the result makes an error of the year 0, whose days the engine gets wrong.
  add_months: ([time, months], { args, dialect }) =>
    dialect.timeAt(dialect.microsOf(`${time} + interval ${wholeCountSql(months, args[1], dialect)} month`)),
  weekday: ([time]) => `weekday(${time}) + 1`,

  'to_text(float)': floatPrinter(MYSQL_DIGITS),
  to_number: numberParser(readNumber),

  ...NO_LISTS,
};
