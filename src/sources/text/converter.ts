import { AssayError } from '../../expression/errors.ts';
import { booleanSql } from '../../expression/functions/conversions.ts';
import { BOOLEAN, type Family, INTEGER, TIME } from '../../expression/types.ts';
import type { Database } from '../database.ts';
import type { Column, ColumnDeclaration, Dataset, ReadOptions } from '../dataset.ts';
import { Reread } from '../reread.ts';
import { type Head, headAtHand, queryHead } from './head.ts';
import { numberConversion } from './numbers.ts';
import type { Conversion, Doubt, Sample } from './sample.ts';
import { guessFamily, surveyColumns } from './survey.ts';
import { timeConversion } from './times.ts';

let converters = 0;

/**
 * Decides how a dataset's text is read as numbers and times. It goes by the first rows, and reads a whole column only
 * when those leave a doubt or a later number does not fit. An engine that cannot stop a query at such a number has all
 * its columns of numbers read beforehand, together.
 */
export class Converter {
  readonly #database: Database;
  readonly #dataset: Dataset;
  readonly #options: ReadOptions;
  readonly #isMasked: (column: Column) => boolean;
  readonly #samples = new Map<string, Sample>();
  readonly #guesses = new WeakMap<Sample, ReturnType<typeof guessFamily>>();
  /** The columns whose conversion rests on their first rows, which may not be enough. */
  readonly #provisional = new Set<string>();
  /** Tells this dataset's unforeseen numbers from another's in the same query. */
  readonly #alarm = `numbers ${converters++} are unlike those sampled`;
  #head: Head | undefined;

  constructor(database: Database, dataset: Dataset, options: ReadOptions, isMasked: (column: Column) => boolean) {
    this.#database = database;
    this.#dataset = dataset;
    this.#options = options;
    this.#isMasked = isMasked;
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

  /** `text` is the SQL for the column's text. The conversion holds only if `confirm` then returns. */
  convert(column: Column, text: string, family: Family, declared: ColumnDeclaration | undefined): Conversion {
    const { dialect, nativeReading } = this.#database;
    if (family === 'boolean') return { type: BOOLEAN, sql: booleanSql(dialect.trim(text), dialect) };
    const outcome =
      family === 'time'
        ? timeConversion(column, text, () => this.#sample(column), declared?.format, this.#database)
        : this.#numberConversion(column, text, declared);
    if ('sql' in outcome) return outcome;
    if (this.#sample(column).isComplete) {
      const example = this.#isMasked(column) ? 'a value' : JSON.stringify(outcome.example);
      throw new AssayError(
        `${example} in column "${column.name}" ${outcome.question}. Add to the suite: ${outcome.setting}`,
      );
    }
    if (nativeReading) throw new Reread(() => this.#survey([column]));
    // Planning goes on, to find the other columns that the survey must read.
    this.#provisional.add(column.ref);
    const type = family === 'time' ? TIME : INTEGER;
    return { type, sql: dialect.cast('null', type) };
  }

  /** Ends planning. Throws a `Reread` if a conversion is provisional and no query could find it wrong. */
  confirm(): void {
    if (!this.#database.nativeReading && this.#provisional.size > 0) throw new Reread(() => this.#survey([]));
  }

  async recover(error: Error): Promise<boolean> {
    if (!error.message.includes(this.#alarm) || this.#provisional.size === 0) return false;
    // The survey runs as part of the next attempt, where its own failures can be recovered from.
    for (const ref of this.#provisional) this.#samples.set(ref, { values: new Map(), isComplete: false });
    return true;
  }

  /** Forgets everything, for a dataset whose columns have changed. */
  reset(): void {
    this.#head = undefined;
    this.#samples.clear();
    this.#provisional.clear();
  }

  #numberConversion(column: Column, text: string, declared: ColumnDeclaration | undefined): Conversion | Doubt {
    const sample = this.#sample(column);
    if (!sample.isComplete) this.#provisional.add(column.ref);
    const options = {
      mark: column.decimalMark ?? this.#options.decimal,
      mayUseDecimalComma: this.#dataset.mayUseDecimalComma,
      asFloat: declared?.type === 'float',
      unforeseen: this.#database.nativeReading?.raise(this.#alarm) ?? 'null',
    };
    return numberConversion(column, text, sample, options, this.#database);
  }

  /** Reads these columns in full, and the provisional ones in the same pass. */
  async #survey(columns: readonly Column[]): Promise<void> {
    const wanted = new Set([...columns.map(({ ref }) => ref), ...this.#provisional]);
    const refs = [...wanted].filter((ref) => !this.#samples.get(ref)?.isComplete);
    const samples = refs.length > 0 ? await surveyColumns(this.#database, this.#dataset.rows, refs) : [];
    for (const [i, sample] of samples.entries()) this.#samples.set(refs[i] as string, sample);
    this.#provisional.clear();
  }

  /** This column, and the others that are worth reading with it. A masked one leaves a server only when it is needed. */
  #withOthers(wanted: Column): Column[] {
    const { columns, isRemote } = this.#dataset;
    return columns.filter((column) => {
      const { kind } = column.type;
      if (column.ref === wanted.ref) return true;
      return isRemote ? kind === 'text' && !this.#isMasked(column) : kind === 'text' || kind === 'decimal';
    });
  }

  #knownSample(column: Column): Sample {
    this.#head ??= headAtHand(this.#dataset);
    const sample = this.#samples.get(column.ref) ?? this.#head?.(column);
    if (!sample) throw new Reread(() => this.#readHead(column));
    this.#samples.set(column.ref, sample);
    return sample;
  }

  async #readHead(wanted: Column): Promise<void> {
    const earlier = this.#head;
    const added = await queryHead(this.#database, this.#dataset, earlier ? [wanted] : this.#withOthers(wanted));
    this.#head = (column) => earlier?.(column) ?? added(column);
  }

  #sample(column: Column): Sample {
    const sample = this.#knownSample(column);
    if (sample.values.size > 0 || sample.isComplete || this.#database.isRehearsal) return sample;
    // Columns that start empty would most likely need a survey next.
    const startsEmpty = (other: Column): boolean => this.#head?.(other)?.values.size === 0;
    const others = (): Column[] => (startsEmpty(column) ? this.#withOthers(column).filter(startsEmpty) : []);
    throw new Reread(() => this.#survey([column, ...others()]));
  }
}
