import type { Dialect } from './dialect.ts';
import { whole } from './sql-text.ts';
import { DAY, ISO_TIME_PATTERN, SECOND } from './time.ts';
import { TIME } from './types.ts';

const LEAP_YEAR = '\\d\\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00';
const MONTH_AND_DAY = '(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31';

/** A day that exists. A pattern has to tell, as an engine's cast either fails on any other or rolls it over. */
const REAL_DATE = `(?:\\d{4}-(?:${MONTH_AND_DAY})|(?:${LEAP_YEAR})-02-29)`;

const CLOCK = '(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d';

/** Casts know no year 0, so its days are counted back from the year 400, which has the same calendar. */
const FOUR_CENTURIES = 146_097n * DAY;

/** Only text that names a time reaches a cast, and only its date and clock: engines differ on fractions and offsets. */
export function isoTimeSql(text: string, dialect: Dialect): string {
  const { patterns } = dialect;
  return dialect.using(text, (value) => {
    const number = (digits: string): string => `coalesce(${dialect.integer(digits)}, 0)`;
    const at = (start: number): string => number(`nullif(substr(${value}, ${start}, 2), '')`);
    const afterMinutes = (pattern: string): string => patterns.extract(`substr(${value}, 17)`, pattern, 1);
    const sign = `case when position('-' in substr(${value}, 17)) > 0 then -1 else 1 end`;
    const offset = `${sign} * (${number(afterMinutes('[+-](\\d\\d)'))} * 60 + ${number(afterMinutes('[+-]\\d\\d:?(\\d\\d)'))})`;
    const seconds = `(${at(12)} * 60 + ${at(15)} - ${offset}) * 60 + ${number(afterMinutes('^:(\\d\\d)'))}`;
    const fraction = number(`rpad(${afterMinutes('\\.(\\d{1,6})')}, 6, '0')`);
    const isYearZero = `substr(${value}, 1, 4) = '0000'`;
    const date = `case when ${isYearZero} then ${dialect.concat("'0400'", `substr(${value}, 5, 6)`)} else substr(${value}, 1, 10) end`;
    const midnight = `${dialect.microsOf(dialect.cast(date, TIME))} - case when ${isYearZero} then ${FOUR_CENTURIES} else 0 end`;
    const isPlain = `${patterns.matches(value, whole(`${REAL_DATE}(?:[T ]${CLOCK})?`))} and not (${isYearZero})`;
    const isTime = `${patterns.matches(value, whole(ISO_TIME_PATTERN))} and ${patterns.matches(value, `^${REAL_DATE}`)}`;
    return `case when ${isPlain} then ${dialect.cast(`replace(${value}, 'T', ' ')`, TIME)}
      when ${isTime} then ${dialect.timeAt(`(${midnight} + (${seconds}) * ${SECOND} + ${fraction})`)} end`;
  });
}
