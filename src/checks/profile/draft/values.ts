import { call } from '../../../expression/call.ts';
import { FORMAT_NAMES } from '../../../expression/functions/formats.ts';
import { literal } from '../../../expression/literals.ts';
import { toClosure } from '../../../expression/to-closure.ts';
import { formatCountOf } from '../../reporters/format.ts';
import { type ColumnFacts, type Counted, contentOf, rowsIn } from '../facts.ts';
import { placeholdersAmong, separateDirt } from './dirt.ts';
import { isNamedAs } from './names.ts';
import { draftPattern } from './pattern.ts';
import { FEWEST_TO_GENERALISE, isFew, listValues, type Proposal } from './proposal.ts';

const LARGEST_SET = 25;
const LONGEST_MEMBER = 50;
const ROWS_PER_MEMBER = 10;
/** With fewer codes than this, and no telling name, they may be countries or currencies by chance. */
const FEWEST_UNNAMED_CODES = 20;

/** The one check that best describes a text column's values, if any does. */
export function draftValues(column: ColumnFacts, rows: number): Proposal[] {
  if (!/^(text|code)$/.test(contentOf(column)) || column.problem || column.clues.values.length === 0) return [];
  const present = rows - column.missing;
  const placeholders = placeholdersAmong(column.clues.values, present);
  const real = column.clues.values.filter((value) => !placeholders.includes(value));
  const proposal =
    draftFormat(column, real) ??
    draftSet(column, present) ??
    draftPattern(column, real, present - rowsIn(placeholders)) ??
    draftExclusion(column, placeholders);
  return proposal ? [proposal] : [];
}

function draftFormat(column: ColumnFacts, values: readonly Counted<string>[]): Proposal | undefined {
  const is = FORMAT_NAMES.find((format) => {
    const isListed = format === 'country' || format === 'currency';
    if (isListed && !isNamedAs(format, column) && values.length < FEWEST_UNNAMED_CODES) return false;
    const valid = values.filter(({ value }) => toClosure(call(`is_${format}`, literal(value)))({}) === true);
    return valid.length > 0 && (valid.length >= 0.9 * values.length || rowsIn(valid) >= 0.95 * rowsIn(values));
  });
  return is && { kind: 'format', options: { column: column.name, is } };
}

function draftSet(column: ColumnFacts, present: number): Proposal | undefined {
  const { name, distinct, clues } = column;
  if (distinct > clues.values.length || present < FEWEST_TO_GENERALISE) return undefined;
  const { good, dirt } = separateDirt(clues.values);
  const isSmall = good.length <= LARGEST_SET && good.every(({ value }) => value.length <= LONGEST_MEMBER);
  // The share of values seen only once estimates the chance that the next row brings a new one.
  const isSettled =
    present >= ROWS_PER_MEMBER * good.length && isFew(good.filter(({ rows }) => rows === 1).length, present);
  if (good.length === 0 || !isSmall || !isSettled) return undefined;
  const rarest = good.at(-1) as Counted<string>;
  const remarks = [
    dirt.length > 0 && `left out: ${listValues(dirt)}`,
    isFew(rarest.rows * 2, present) && `rarest: ${listValues([rarest])}, ${formatCountOf(rarest.rows, 'row')}`,
    good.length === 1 && 'the only value so far',
  ];
  return {
    kind: 'in',
    options: { column: name, values: good.map(({ value }) => value).sort() },
    evidence: remarks.filter(Boolean).join('; '),
    isSuggestion: dirt.length === 0 && (good.length === 1 || isNamedAs('open', column)),
  };
}

function draftExclusion({ name }: ColumnFacts, placeholders: readonly Counted<string>[]): Proposal | undefined {
  // In free text, a word such as Unknown may well be meant.
  const values = placeholders
    .map(({ value }) => value)
    .filter((value) => !/^(\s*|none|nil|unknown|missing|\d+)$/i.test(value));
  if (values.length === 0) return undefined;
  return {
    kind: 'not_in',
    options: { column: name, values },
    evidence: 'placeholders; if they mean missing, list them in read.nulls',
  };
}
