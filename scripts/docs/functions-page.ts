import { ALIASES, CATALOGUE } from '../../src/expression/functions/catalogue.ts';
import type { FunctionDefinition } from '../../src/expression/functions/definition.ts';
import { code, page, table } from './markdown.ts';

export function functionsPage(): string {
  return page('Functions', [
    'The operators and functions of `expect` and `where`. [Expressions](expressions.md) has the grammar and the types.',
    ...Object.entries(CATALOGUE).flatMap(([heading, definitions]) => [`## ${heading}`, functionsTable(definitions)]),
    '## Other spellings',
    table(
      ['Written', 'Same as'],
      [...ALIASES].map((names) => names.map(code)),
    ),
  ]);
}

function functionsTable(definitions: readonly FunctionDefinition[]): string {
  const documented = definitions.flatMap(({ docs }) => (docs ? [docs] : []));
  return table(
    ['Written', 'Meaning'],
    documented.map(([usage, description]) => [spellings(usage).map(code).join(', '), description]),
  );
}

/** Splits at the commas that are outside brackets. */
const spellings = (usage: string): string[] => usage.split(/, (?![^(]*\))/);
