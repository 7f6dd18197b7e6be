import { AssayError } from './errors.ts';
import { type LiteralForm, parseLiteral, textOf } from './literals.ts';
import type { Expression, Field } from './tree.ts';
import { type Family, familyOf, nameOf } from './types.ts';

/** When text turns into a number, a time or a truth value: only a constant or stored text does, and only on demand. */

export function describe(expression: Expression): string {
  const type = nameOf(expression.type.kind);
  if (expression.kind === 'field') return `${expression.name} (${type})`;
  return textOf(expression) === undefined ? type : `'${textOf(expression)}'`;
}

export function formOf(kind: string): LiteralForm | undefined {
  return kind === 'duration' ? kind : familyOf(kind);
}

/** Undefined where the text cannot have that form. */
export function fromText(text: Expression, form: LiteralForm): Expression | undefined {
  const constant = textOf(text);
  if (constant !== undefined) return parseLiteral(constant, form);
  return text.kind === 'field' && form !== 'duration' ? text.convertible?.convert(form) : undefined;
}

/** The text of a column that was declared to have another type. */
export function asTyped(expression: Expression): Field | undefined {
  return expression.kind === 'field' ? expression.asTyped : undefined;
}

export function asNumber(expression: Expression): Field | undefined {
  return expression.kind === 'field' ? expression.asNumber : undefined;
}

export function guessOf(expression: Expression): Family | 'code' | 'text' {
  return (expression.kind === 'field' && expression.convertible?.guess()) || 'text';
}

/** What operands that are all text should be compared as. */
function formAmongText(texts: readonly Expression[], isOrdered: boolean): LiteralForm | undefined {
  const constants = texts.filter((text) => text.kind === 'literal');
  const stored = texts.filter((text) => text.kind === 'field' && text.convertible);
  if (stored.length === 0 || constants.length + stored.length < texts.length) return undefined;
  if (constants.length > 0) {
    const areTimes = constants.every((constant) => fromText(constant, 'time'));
    return areTimes && (isOrdered || stored.every((text) => guessOf(text) === 'time')) ? 'time' : undefined;
  }
  if (!isOrdered) return undefined;
  const guesses = stored.map(guessOf);
  if (guesses.includes('time')) return 'time';
  return guesses.includes('number') || guesses.includes('code') ? 'number' : undefined;
}

/** Brings operands to one family of types. Decimals and floats may still be mixed. */
export function unify(written: readonly Expression[], isOrdered: boolean): readonly Expression[] {
  const numbers = written.map((operand) => asNumber(operand) ?? operand);
  const operands = numbers.every(({ type }) => familyOf(type.kind) === 'number') ? numbers : written;
  const present = operands.filter((operand) => operand.type.kind !== 'null');
  const typed = present.find((operand) => operand.type.kind !== 'text');
  const form = typed ? formOf(typed.type.kind) : formAmongText(present, isOrdered);
  if (!typed && !form) return operands;

  const unified = operands.map((operand) => {
    const { kind } = operand.type;
    if (kind === 'text') return form && fromText(operand, form);
    return kind === 'null' || (form ? formOf(kind) === form : kind === typed?.type.kind) ? operand : undefined;
  });
  const misfit = operands[unified.indexOf(undefined)];
  if (!misfit) return unified as Expression[];

  const asText = operands.map((operand) => asTyped(operand) ?? operand);
  if (!isOrdered && asText.every(({ type }) => type.kind === 'text' || type.kind === 'null')) return asText;
  const hint = misfit.type.kind === 'text' && misfit.kind === 'call' && form ? `. Convert it with to_${form}(…)` : '';
  const unit = form === 'duration' && formOf(misfit.type.kind) === 'number' ? '. Give it a unit, as in 3d or 12h' : '';
  throw new AssayError(`${describe(typed ?? misfit)} does not go with ${describe(misfit)}${hint}${unit}`);
}
