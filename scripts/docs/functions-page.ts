import type { Dialect } from '../../src/expression/dialect.ts';
import { ALIASES, CATALOGUE, DEFINITIONS } from '../../src/expression/functions/catalogue.ts';
import type { FunctionDefinition } from '../../src/expression/functions/definition.ts';
import { overloadName, printerOf } from '../../src/expression/to-sql.ts';
import { DUCKDB } from '../../src/sources/duckdb/dialect.ts';
import { MARIADB, MYSQL } from '../../src/sources/mysql/dialect.ts';
import { POSTGRES } from '../../src/sources/postgres/dialect.ts';
import { TRINO } from '../../src/sources/trino/dialect.ts';
import { code, page, table } from './markdown.ts';

export function functionsPage(): string {
  return page('Functions', [
    'The operators and functions of `expect` and `where`. [Expressions](expressions.md) has the grammar and the types.',
    ...Object.entries(CATALOGUE).flatMap(([heading, definitions]) => [`## ${heading}`, functionsTable(definitions)]),
    '## What engines refuse',
    'Every function gives the same answer on every engine, or an error. These are refused before any query is run. ' +
      '[Sources](sources.md) has the limits on patterns and on values.',
    table(['Engine', 'Refuses', 'Because'], [DUCKDB, POSTGRES, MYSQL, MARIADB, TRINO].flatMap(refusalRows)),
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

/** A row for each reason. */
function refusalRows(dialect: Dialect): string[][] {
  const byReason = new Map<string, string[]>();
  for (const definition of DEFINITIONS) {
    const printer = printerOf(definition, dialect);
    if (typeof printer === 'function') continue;
    byReason.set(printer.refused, [...(byReason.get(printer.refused) ?? []), code(usageOf(definition))]);
  }
  if (byReason.size === 0) return [[dialect.title, 'nothing', '']];
  return [...byReason].map(([reason, usages]) => [dialect.title, usages.join(', '), reason]);
}

function usageOf(definition: FunctionDefinition): string {
  return overloadName(definition).replace(/^\[\]\((\w+)\)$/, '$1[…]');
}

/** Splits at the commas that are outside brackets. */
const spellings = (usage: string): string[] => usage.split(/, (?![^(]*\))/);
