import type { Breach, CheckResult, Reported, SuiteResult } from '../results.ts';
import { escapeText, formatValue } from './format.ts';
import { andMore, groupFinding } from './wording.ts';

/**
 * Why a column is shown. `checked` columns are the ones that the check reads. `record` columns are the rest of the
 * row when the check names none, and `context` columns are the rest of the row when it does.
 */
export type Role = 'file' | 'position' | 'key' | 'checked' | 'remark' | 'record' | 'context';

export interface EvidenceColumn {
  heading: string;
  role: Role;
}

/** A check's bad rows or failing groups, as escaped text. A null cell is a null value; an empty one has no value. */
export interface Evidence {
  columns: EvidenceColumn[];
  rows: (string | null)[][];
  /** "… and 7 more". */
  more: string | null;
}

interface Field extends EvidenceColumn {
  read: (breach: Breach) => string | null;
}

const MOST_CHECKED = 4;

/** The first `limit` bad rows: where each is, its key, the checked values, remarks, then the rest of the row. */
export function sampleEvidence(suite: SuiteResult, result: CheckResult, limit: number): Evidence {
  const sample = result.sample.slice(0, limit);
  const isPresent = (field: Field): boolean => sample.some((breach) => field.read(breach) !== '');
  // Of the many columns that a reconciliation reads, its notes name the ones that matter.
  const isNoted = result.check === 'reconcile' && result.columns.length > MOST_CHECKED;
  const checked = isNoted ? result.columns.slice(0, 1) : result.columns;
  const named = new Set([...suite.key, ...checked]);
  const own = new Set(sample.flatMap((breach) => Object.keys(breach.values)));
  const rest = [...new Set([...suite.columns, ...own])].filter((name) => own.has(name) && !named.has(name));
  const identifying = [
    field('file', 'file', (breach) => escapeText(breach.file ?? '')),
    field('row', 'position', (breach) => String(breach.row ?? '')),
    field('line', 'position', (breach) => String(breach.line ?? '')),
    ...[...named].map((name) => valueField(name, checked.includes(name) ? 'checked' : 'key')),
  ];
  const remarks = [
    field('note', 'remark', (breach) => escapeText(breach.note ?? '')),
    field('suggestion', 'remark', (breach) => cellOf(breach.suggestion)),
  ];
  const others = rest.map((name) => valueField(name, result.columns.length === 0 ? 'record' : 'context'));
  const fields = [...identifying, ...remarks, ...others].filter(isPresent);
  return {
    columns: fields.map(({ heading, role }) => ({ heading, role })),
    rows: sample.map((breach) => fields.map(({ read }) => read(breach))),
    more: andMore(result.breaches, sample.length),
  };
}

/** The first `limit` failing groups, each with what was found in it. */
export function groupEvidence(result: CheckResult, limit: number): Evidence {
  const groups = (result.groups ?? []).slice(0, limit);
  const names = Object.keys(groups[0]?.group ?? {});
  const columns = names.map((name): EvidenceColumn => ({ heading: formatValue(name), role: 'key' }));
  return {
    columns: [...columns, { heading: 'found', role: 'remark' }],
    rows: groups.map((group) => [
      ...names.map((name) => cellOf(group.group[name])),
      groupFinding(group) + (group.status === 'warn' && result.status !== 'warn' ? ', a warning' : ''),
    ]),
    more: andMore(result.failingGroupCount ?? result.groups?.length ?? 0, groups.length),
  };
}

/** For reports with little room. */
export function withoutContext({ columns, rows, more }: Evidence): Evidence {
  const isKept = (_: unknown, index: number): boolean => columns[index]?.role !== 'context';
  return { columns: columns.filter(isKept), rows: rows.map((row) => row.filter(isKept)), more };
}

function field(heading: string, role: Role, read: Field['read']): Field {
  return { heading, role, read };
}

function valueField(name: string, role: Role): Field {
  return field(formatValue(name), role, (breach) => cellOf(valueAt(breach.values, name)));
}

function cellOf(value: Reported | undefined): string | null {
  if (value === undefined) return '';
  return value === null ? null : formatValue(value);
}

/** A column by name, or else by its dotted path into a nested one. Undefined for a masked column. */
function valueAt(values: Reported | undefined, name: string): Reported | undefined {
  if (values === null) return null;
  if (typeof values !== 'object' || Array.isArray(values)) return undefined;
  if (Object.hasOwn(values, name)) return values[name];
  const dot = name.indexOf('.');
  const parent = name.slice(0, dot);
  return dot > 0 && Object.hasOwn(values, parent) ? valueAt(values[parent], name.slice(dot + 1)) : undefined;
}
