import { call } from '../../../expression/call.ts';
import { patternFault } from '../../../expression/functions/patterns.ts';
import { literal } from '../../../expression/literals.ts';
import { printed } from '../../../expression/overloads.ts';
import type { Expression, Field } from '../../../expression/tree.ts';
import { checkedText, columns } from '../../suite/options.ts';

export function patternOptions() {
  const description = 'It is searched for anywhere in the value, unless anchored with `^` and `$`.';
  return { column: columns(), pattern: checkedText('an RE2 pattern', description, patternFault) };
}

export function isMatched(field: Field, pattern: string): Expression {
  return call('matches', printed(field), literal(pattern));
}
