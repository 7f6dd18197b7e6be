import { AssayError } from '../../expression/errors.ts';
import { booleanSql } from '../../expression/functions/conversions.ts';
import { BOOLEAN, type Family } from '../../expression/types.ts';
import type { Database } from '../database.ts';
import type { Column, ColumnDeclaration, Dataset, ReadOptions } from '../dataset.ts';
import type { Session } from '../duckdb/session.ts';
import { Reread } from '../reread.ts';
import { numberConversion } from './numbers.ts';
import type { Conversion, Doubt, Sample } from './sample.ts';
import { guessFamily, type Head, headAtHand, queryHead, surveyColumns } from './survey.ts';
import { timeConversion } from './times.ts';

let converters = 0;

/**
 * Decides how a dataset's text is read as numbers and times. It goes by the first rows, and reads a whole column only
 * when those leave a doubt or a later number does not fit.
 */
export class Converter {
  readonly #session: Session;
  readonly #dataset: Dataset;
  readonly #options: ReadOptions;
  readonly #samples = new Map<string, Sample>();
  readonly #guesses = new WeakMap<Sample, ReturnType<typeof guessFamily>>();
  /** The columns that were given a number type on the evidence of their first rows. */
  readonly #provisional = new Set<string>();
  /** Tells this dataset's unforeseen numbers from another's in the same query. */
  readonly #alarm: string;
  #head: Head | undefined;

  constructor(session: Database, dataset: Dataset, options: ReadOptions) {
    this.#session = session as Session;
    this.#dataset = dataset;
    this.#options = options;
    this.#alarm = `numbers ${converters++} are unlike those sampled`;
  }

  guess(column: Column): ReturnType<typeof guessFamily> {
    if (column.json) return column.json;
    const sample = this.#sample(column);
    const guess = this.#guesses.get(sample) ?? guessFamily(sample);
    this.#guesses.set(sample, guess);
    return guess;
  }

  isEmpty(column: Column): boolean {
    return this.#sample(column).values.size === 0;
  }

  /** As `guess`, but by the first rows alone, even if they hold nothing. */
  startsWithNumbers(column: Column): boolean {
    const sample = this.#knownSample(column);
    return sample.values.size === 0 || this.guess(column) === 'number';
  }

  /** `text` is the SQL for the column's text. */
  convert(
    column: Column,
    text: string,
    family: Family,
    declared: ColumnDeclaration | undefined,
    isMasked: boolean,
  ): Conversion {
    if (family === 'boolean')
      return { type: BOOLEAN, sql: booleanSql(this.#session.dialect.trim(text), this.#session.dialect) };
    const sample = this.#sample(column);
    const outcome: Conversion | Doubt =
      family === 'time'
        ? timeConversion(column, text, sample, declared?.format)
        : numberConversion(column.ref, text, sample, {
            mark: column.decimalMark ?? this.#options.decimal,
            mayUseDecimalComma: this.#dataset.mayUseDecimalComma,
            asFloat: declared?.type === 'float',
            alarm: this.#alarm,
          });
    if ('sql' in outcome) {
      if (family === 'number' && !sample.isComplete) this.#provisional.add(column.ref);
      return outcome;
    }
    if (!sample.isComplete) throw new Reread(() => this.#survey(column));
    const example = isMasked ? 'a value' : JSON.stringify(outcome.example);
    throw new AssayError(
      `${example} in column "${column.name}" ${outcome.question}. Add to the suite: ${outcome.setting}`,
    );
  }

  /** Reads a column in full, and in the same pass those that would most likely need it next. */
  async #survey(wanted: Column): Promise<void> {
    const head = this.#head;
    const startEmpty =
      head?.(wanted).values.size === 0 ? this.#texts().filter((column) => head(column).values.size === 0) : [];
    const refs = [wanted, ...startEmpty].map(({ ref }) => ref);
    const pending = [...new Set([...refs, ...this.#provisional])].filter((ref) => !this.#samples.get(ref)?.isComplete);
    if (pending.length === 0) return;
    for (const [ref, sample] of await surveyColumns(this.#session, this.#dataset.rows, pending))
      this.#samples.set(ref, sample);
    this.#provisional.clear();
  }

  async recover(error: Error): Promise<boolean> {
    if (!error.message.includes(this.#alarm) || this.#provisional.size === 0) return false;
    // The survey runs as part of the next attempt, where its own failures can be recovered from.
    for (const ref of this.#provisional) this.#samples.set(ref, { values: new Map(), isComplete: false });
    return true;
  }

  confirm(): void {}

  /** Forgets everything, for a dataset whose columns have changed. */
  reset(): void {
    this.#head = undefined;
    this.#samples.clear();
    this.#provisional.clear();
  }

  #texts(): Column[] {
    return this.#dataset.columns.filter(({ type }) => type.kind === 'text' || type.kind === 'decimal');
  }

  #knownSample(column: Column): Sample {
    this.#head ??= headAtHand(this.#dataset);
    const sample = this.#samples.get(column.ref) ?? this.#head?.(column);
    if (!sample) {
      throw new Reread(async () => {
        this.#head = await queryHead(this.#session, this.#dataset.rows, this.#texts());
      });
    }
    this.#samples.set(column.ref, sample);
    return sample;
  }

  #sample(column: Column): Sample {
    const sample = this.#knownSample(column);
    if (sample.values.size === 0 && !sample.isComplete) throw new Reread(() => this.#survey(column));
    return sample;
  }
}
