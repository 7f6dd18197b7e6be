import { bindCondition, type Scope } from '../../expression/bind.ts';
import { AssayError } from '../../expression/errors.ts';
import { typedLiteral } from '../../expression/literals.ts';
import { TIME } from '../../expression/types.ts';
import { openTable } from '../../sources/open.ts';
import type { Attempts } from '../../sources/reread.ts';
import type { Sources } from '../../sources/sources.ts';
import type { Table } from '../../sources/table.ts';
import type { CheckContext } from '../kinds/definition.ts';
import { refuseQuotedParameters } from '../suite/parameters.ts';
import { masksOf, type Suite } from '../suite/suite.ts';
import { meet } from './meeting.ts';

export interface SuiteContext extends CheckContext {
  /** These enclose the planning of each attempt. */
  startPlan(): void;
  finishPlan(): void;
  /** Whether any dataset that has been opened has a mask. */
  hasMask(): boolean;
}

/** What a suite's checks share. The other datasets stay open across attempts. */
export function createContext(
  suite: Suite,
  table: Table,
  sources: Sources,
  attempts: Attempts,
  now: bigint,
): SuiteContext {
  const others = new Map<string, Table>();
  const scopeOf = (owner: Table): Scope => ({
    field(path) {
      const column = owner.findColumn(path.join('.'));
      return column && owner.field(column);
    },
    unknown(name) {
      const error = owner.unknown(name);
      if (/^current_(date|time)/i.test(name)) return new AssayError(`write today() or now() for ${name}`);
      const parent = name.includes('.') ? owner.findColumn(name.slice(0, name.indexOf('.'))) : undefined;
      if (parent?.type.kind === 'text')
        return new AssayError(
          `${parent.name} is read as text, which has no members. To look inside JSON, use a sql check`,
        );
      return error.message.includes('Did you mean')
        ? error
        : new AssayError(`${error.message} Text takes single quotes: '${name}'.`);
    },
    parameters: suite.parameters,
    now: typedLiteral(TIME, now),
  });

  return {
    table,
    now,
    key: suite.key,
    named: suite.named,
    parameters: suite.parameters,
    startPlan() {
      for (const open of [table, ...others.values()]) open.startPlan();
    },
    finishPlan() {
      for (const open of [table, ...others.values()]) open.finishPlan();
    },
    hasMask: () => [table, ...others.values()].some(({ hasMask }) => hasMask),
    field: (name) => table.field(table.column(name)),
    condition(text, owner = table) {
      refuseQuotedParameters(text, suite.parameters);
      return bindCondition(text, scopeOf(owner));
    },

    async open(reference) {
      const location = suite.locate(reference);
      const id = JSON.stringify(location);
      const known = others.get(id);
      if (known) return known;
      const other = attempts.watch(await openTable(sources, location));
      other.alsoMask(masksOf(suite));
      other.startPlan();
      others.set(id, other);
      return other;
    },

    meet: (other) => meet(table, other, sources.local),
  };
}
