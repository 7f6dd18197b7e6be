import { call } from '../../../expression/call.ts';
import { lower } from '../../../expression/letter-case.ts';
import { textOf } from '../../../expression/literals.ts';
import { toClosure } from '../../../expression/to-closure.ts';
import { type Expression, fieldsOf } from '../../../expression/tree.ts';
import { trim } from '../../../expression/white-space.ts';
import type { QueryDialect } from '../../../sources/dialect.ts';
import type { Breach } from '../../results.ts';
import type { Measure } from '../definition.ts';

/** Breaches that differ from a good value only by what the eye does not catch. */

/** As `fold`, as far as the engine can. */
export function folded(text: Expression, dialect: QueryDialect): Expression {
  const trimmed = call('trim', text);
  return call('lower', dialect.supports('normalize') ? call('normalize', trimmed) : trimmed);
}

export const fold = (text: string): string => lower(trim(text).normalize('NFC'));

/** Notes how `value` differs from `good`, if that is only by outer spaces, letter case or Unicode form. */
export function noteNearMiss(breach: Breach, value: unknown, good: unknown): boolean {
  if (typeof value !== 'string' || typeof good !== 'string' || value === good || fold(value) !== fold(good))
    return false;
  const [a, b] = [trim(value), trim(good)];
  const differences = [
    (value.indexOf(a) !== good.indexOf(b) || value.length - a.length !== good.length - b.length || a === b) &&
      'outer spaces',
    a.normalize('NFC') !== b.normalize('NFC') && 'letter case',
    lower(a) !== lower(b) && 'Unicode form',
  ];
  breach.note = `differs from a good value only by ${differences.filter(Boolean).join(' and ')}`;
  breach.suggestion = good;
  return true;
}

function constantsIn(node: Expression): string[] {
  const text = textOf(node);
  return text !== undefined ? [text] : node.kind === 'call' ? [...new Set(node.args)].flatMap(constantsIn) : [];
}

/** A row test whose breaches are retried with each text tidied, to see whether that is all that is wrong. */
export function withNearMisses(holds: Expression): Measure {
  return {
    holds,
    explain(sample) {
      const fields = fieldsOf([holds]);
      if (fields.some(({ type }) => type.kind !== 'text')) return;
      const test = toClosure(holds);
      const constants = new Map(constantsIn(holds).map((constant) => [fold(constant), constant]));
      for (const breach of sample) {
        const row = Object.fromEntries(fields.map(({ ref, name }) => [ref, breach.values[name]]));
        const texts = Object.values(row);
        if (!texts.every((text) => text === null || typeof text === 'string')) continue;
        Object.entries(row).some(([ref, value]) => {
          if (typeof value !== 'string') return false;
          const tidy = trim(value).normalize('NFC');
          const variants = [
            constants.get(fold(value)),
            trim(value),
            tidy,
            tidy.toUpperCase(),
            tidy.toLowerCase(),
            ...texts,
          ];
          const isGood = (variant: unknown): boolean =>
            typeof variant === 'string' &&
            fold(variant) === fold(value) &&
            test({ ...row, [ref]: variant } as Record<string, string>) === true;
          return noteNearMiss(breach, value, variants.find(isGood));
        });
      }
    },
  };
}
