import type { Binding } from '../../expression/dialect.ts';
import { CASED_SINCE, type Change } from '../../expression/letter-case.ts';
import { quoteText } from '../../expression/sql-text.ts';
import { ISO_TIME_PATTERN } from '../../expression/time.ts';
import type { Type } from '../../expression/types.ts';
import { WHITE_SPACE } from '../../expression/white-space.ts';
import { type Fingerprints, type Printable, QueryDialect } from '../dialect.ts';
import { firstFaithful } from '../readings.ts';
import { amongSql } from './among.ts';
import { DUCKDB_EXCEPTIONS } from './functions.ts';
import { duckDbPatterns } from './patterns.ts';

const hash = (values: readonly string[]): string => `hash(${values.join(', ')})`;

class DuckDbDialect extends QueryDialect {
  readonly title = 'DuckDB';
  readonly patterns = duckDbPatterns(this);
  readonly exceptions = DUCKDB_EXCEPTIONS;

  override readonly correlatesAnyQuery = true;

  override readonly fingerprints: Fingerprints = {
    hash,
    countLowBits: (number) => `bit_count(bit_or(cast(1 as ubigint) << cast(${number} & 63 as ubigint)))`,
  };

  protected override readonly miscased = new RegExp(`[${CASED_SINCE[15]}]`, 'u');

  microsOf(time: string): string {
    return `epoch_us(cast(${time} as timestamp))`;
  }

  timeAt(micros: string): string {
    return `make_timestamp(${this.integer(micros)})`;
  }

  timeText(time: string): string {
    return `regexp_replace(strftime(${time}, '%Y-%m-%dT%H:%M:%S.%f'), '(\\.\\d*[1-9])0*$|\\.0+$', '\\1Z')`;
  }

  /** The engine plans a lambda's body twice, so nesting belongs in the values: in the body it takes exponential time. */
  bind(bindings: readonly Binding[], body: string): string {
    const names = bindings.map(([name]) => name).join(', ');
    return `invoke(lambda ${names}: ${body}, ${bindings.map(([, value]) => value).join(', ')})`;
  }

  override each(list: string, element: string, body: string): string {
    return `list_transform(${list}, lambda ${element}: ${body})`;
  }

  override foldCodes(text: string, step: string): string {
    const codes = this.each(`string_split(${text}, '')`, 'letter', 'ascii(letter)');
    return `list_reduce(${codes}, lambda state, code: ${step}, 0)`;
  }

  /** The engine's own digits for a few large powers of two, such as 2^81, are those of another number. */
  override floatText(float: string): string {
    return this.using(float, (value) => {
      const own = `cast(${value} as varchar)`;
      const spellings = [own, `printf('%.15e', ${value})`, `printf('%.16e', ${value})`];
      const checked = firstFaithful(spellings, (digits) => `try(cast_to_type(${digits}, ${value})) = ${value}`);
      return `case when abs(${value}) > 1e16 then ${checked} else ${own} end`;
    });
  }

  override quotient(dividend: string, divisor: string): string {
    return `(${dividend} // ${divisor})`;
  }

  override length(text: string): string {
    return `length(cast(${text} as varchar))`;
  }

  override isAscii(text: string): string {
    return `(strlen(${text}) = length(${text}))`;
  }

  /** The engine builds its table afresh for each row, so it is first asked whether there is anything to change. */
  protected override translate(text: string, changes: readonly Change[]): string {
    const letters = quoteText(`[${changes.map(([from]) => from).join('')}]`);
    return `case when regexp_matches(${text}, ${letters}) then ${super.translate(text, changes)} else ${text} end`;
  }

  /** Trimming by a list of characters is slow, and most values have nothing to trim. */
  override trim(text: string): string {
    return this.using(text, (value) => {
      const isBare = `ascii(${value}) between 33 and 126 and ascii(${value}[-1]) between 33 and 126`;
      return `case when ${isBare} then ${value} else trim(${value}, ${quoteText(WHITE_SPACE)}) end`;
    });
  }

  override among(value: string, constants: readonly string[]): string {
    return this.using(value, (subject) => amongSql(subject, constants));
  }

  /** The cast alone would also take `epoch` and a two-digit year, and a cast to `timestamp` would drop the offset. */
  override isoTime(text: string): string {
    return this.using(
      text,
      (value) =>
        `case when regexp_full_match(${value}, ${quoteText(ISO_TIME_PATTERN)}) then cast(try_cast(${value} as timestamptz) as timestamp) end`,
    );
  }

  print({ ref, type, typeName }: Printable): string {
    if (type.kind === 'list' || type.kind === 'record') return `cast(to_json(${ref}) as varchar)`;
    if (type.kind === 'float') return this.floatText(ref);
    if (typeName !== 'date' && typeName !== 'timestamp') return `cast(${ref} as varchar)`;
    const [own, iso] =
      typeName === 'date'
        ? [`cast(cast(${ref} as date) as varchar)`, `strftime(cast(${ref} as date), '%Y-%m-%d')`]
        : [
            `regexp_replace(replace(cast(${ref} as varchar), ' ', 'T'), '(\\d)(\\+00)?$', '\\1Z')`,
            this.timeText(`cast(${ref} as timestamp)`),
          ];
    // The engine's own text for an earlier year has `(BC)` in the middle.
    return `(case when cast(${ref} as date) < date '0001-01-01' then ${iso} else ${own} end)`;
  }

  override same(a: string, b: string): string {
    return `${a} is not distinct from ${b}`;
  }

  override antiJoin(rows: string, others: string, on: string): string {
    return `${rows} anti join ${others} on ${on} where true`;
  }

  /** A compensated sum does not drift with the order of rows, but makes NaN of infinity. */
  override sum(number: string, type: Type): string {
    return type.kind === 'float'
      ? `(case when isfinite(fsum(${number})) then fsum(${number}) else sum(${number}) end)`
      : `sum(${number})`;
  }

  override isFinite(float: string): string {
    return `isfinite(${float})`;
  }

  override tryCast(value: string, typeName: string): string {
    return `try_cast(${value} as ${typeName})`;
  }

  override percentile(number: string, fraction: string): string {
    return `quantile_cont(${number}, ${fraction})`;
  }
}

export const DUCKDB: QueryDialect = new DuckDbDialect();
