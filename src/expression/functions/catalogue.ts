import { arithmeticFunctions } from './arithmetic.ts';
import { comparisonFunctions } from './comparison.ts';
import { conversionFunctions } from './conversions.ts';
import type { FunctionDefinition } from './definition.ts';
import { formatFunctions } from './formats.ts';
import { listFunctions } from './lists.ts';
import { logicFunctions } from './logic.ts';
import { numberFunctions } from './numbers.ts';
import { patternFunctions } from './patterns.ts';
import { textFunctions } from './text.ts';
import { timeFunctions } from './times.ts';

/** Every function and operator, by the heading under which it is documented. Of equal overloads the first wins. */
export const CATALOGUE: Readonly<Record<string, readonly FunctionDefinition[]>> = {
  Logic: logicFunctions,
  Comparison: comparisonFunctions,
  Numbers: [...arithmeticFunctions, ...numberFunctions],
  Text: [...textFunctions, ...patternFunctions],
  Formats: formatFunctions,
  Times: timeFunctions,
  Conversion: conversionFunctions,
  Lists: listFunctions,
};

export const DEFINITIONS: readonly FunctionDefinition[] = Object.values(CATALOGUE).flat();

/** Other spellings, from SQL and from LUSID. */
export const ALIASES: ReadonlyMap<string, string> = new Map([
  ['least', 'min'],
  ['greatest', 'max'],
  ['power', '^'],
  ['ceiling', 'ceil'],
  ['substr', 'substring'],
  ['avg', 'average'],
  ['to_date', 'to_time'],
  ['todate', 'to_time'],
  ['tonumber', 'to_number'],
  ['tostring', 'to_text'],
]);
