import type { Dialect } from '../../expression/dialect.ts';
import { whole } from '../../expression/sql-text.ts';
import { TEXT } from '../../expression/types.ts';
import { matchesSql } from './sample.ts';
import { MONTH_NAMES, type Token, type Tokens } from './time-formats.ts';

/** Rewriting a time in ISO 8601, for an engine that has no `strptime`, or one that fails on a bad value. */

/** SQL for the text of the token with this code, if the format has one. */
type Part = (code: string) => string | undefined;

/** Null where the text does not match the pattern. Whether the day and the hour exist is left to be seen. */
export function respelledSql(text: string, pattern: string, { own, clock }: Tokens, dialect: Dialect): string {
  const toSeconds = clock.slice(0, clock.findIndex(({ code }) => code === '%S') + 1);
  // Taking parts from fixed places is many times quicker than finding them by pattern.
  const usual = [...widthsOf(own), ...(clock.length > 0 ? [[...own, ...toSeconds]] : [])]
    .filter((tokens) => tokens.every(({ code }) => !/^%[bBfpz]/.test(code)))
    .map((tokens) => {
      const fits = dialect.patterns.matches(text, whole(tokens.map(fixedPattern).join('')));
      return `when ${fits} then ${isoSql(partByPlace(text, tokens, dialect), dialect)}`;
    });
  const unusual = dialect.using(dialect.trim(text), (value) => {
    const respelled = isoSql(partByPattern(value, [...own, ...clock], dialect), dialect);
    return `case when ${matchesSql(value, pattern, dialect)} then ${respelled} end`;
  });
  return `case ${usual.join(' ')} when ${text} is not null then ${unusual} end`;
}

/** The format with its day and month in two digits, and in one where no other number follows. */
function widthsOf([first, ...rest]: readonly Token[]): Token[][] {
  if (!first) return [[]];
  const mayBeShort = /^%[md]$/.test(first.code) && !rest[0]?.width;
  const choices = mayBeShort ? [first, { ...first, width: 1 }] : [first];
  return choices.flatMap((choice) => widthsOf(rest).map((tail) => [choice, ...tail]));
}

function fixedPattern({ code, width, pattern }: Token): string {
  return width && code.startsWith('%') ? `\\d{${width}}` : pattern;
}

function partByPlace(text: string, tokens: readonly Token[], dialect: Dialect): Part {
  return (code) => {
    const index = tokens.findIndex((token) => token.code === code);
    const start = tokens.slice(0, index).reduce((sum, { width = 1 }) => sum + width, 1);
    const width = tokens[index]?.width;
    if (!width) return undefined;
    const digits = `substr(${text}, ${start}, ${width})`;
    return width === 1 ? dialect.concat("'0'", digits) : digits;
  };
}

/** The patterns say only where a part is, so that formats share them: a server keeps few compiled. */
function partByPattern(text: string, tokens: readonly Token[], dialect: Dialect): Part {
  const outlines = tokens.map(({ code, width, pattern }, i) => {
    if (width) return tokens[i + 1]?.width ? `\\d{${width}}` : '\\d+';
    return { '%b': '[A-Za-z]{3}', '%B': '[A-Za-z]+', '%p': '[A-Za-z]{2}', '%z': pattern }[code] ?? '\\D';
  });
  return (code) => {
    const index = tokens.findIndex((token) => token.code === code);
    if (index < 0) return undefined;
    // The seconds before it may be left out.
    if (code === '%p') return dialect.patterns.extract(`lower(${text})`, '([ap])m', 1);
    const part = dialect.patterns.extract(text, `^${outlines.slice(0, index).join('')}(${outlines[index]})`, 1);
    return /[mdHIMS]/.test(code) ? `coalesce(lpad(${part}, 2, '0'), '00')` : part;
  };
}

function isoSql(part: Part, dialect: Dialect): string {
  const [shortYear, name, fraction] = [part('%y'), part('%b') ?? part('%B'), part('%f')];
  const century = (year: string): string => dialect.concat(`case when ${year} < '69' then '20' else '19' end`, year);
  const numbered = MONTH_NAMES.map(
    (month, i) => `when '${month.slice(0, 3)}' then '${String(i + 1).padStart(2, '0')}'`,
  );
  const month = name ? `case lower(substr(${name}, 1, 3)) ${numbered.join(' ')} end` : part('%m');
  const date = [shortYear ? century(shortYear) : part('%Y'), "'-'", month ?? "'01'", "'-'", part('%d') ?? "'01'"];
  const hour = hourSql(part, dialect);
  const clock = hour && [
    ...["' '", hour, "':'", part('%M') ?? "'00'", "':'", part('%S') ?? "'00'"],
    fraction && `coalesce(${dialect.concat("'.'", fraction)}, '')`,
    part('%z'),
  ];
  return dialect.concat(...[...date, ...(clock || [])].filter((text) => text !== undefined));
}

function hourSql(part: Part, dialect: Dialect): string | undefined {
  const [plain, half] = [part('%H'), part('%p')];
  const written = plain ?? part('%I');
  if (!written || !half) return written;
  const hour = dialect.integer(written);
  const ofDay = dialect.cast(`${hour} % 12 + case ${half} when 'p' then 12 else 0 end`, TEXT);
  return `case when ${half} is null then ${written} when ${hour} between ${plain ? 0 : 1} and 12 then lpad(${ofDay}, 2, '0') end`;
}
