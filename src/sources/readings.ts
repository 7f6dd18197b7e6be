import type { Dialect } from '../expression/dialect.ts';
import { decimal, MAX_PRECISION, type Type } from '../expression/types.ts';
import type { Column } from './dataset.ts';

type Wrap = (value: string) => string;

/** A stored type in the expression language's terms. */
export interface Reading extends Pick<Column, 'type' | 'typeName' | 'isComparedAsText' | 'isStoredAsInteger'> {
  /** Brings the value to the form in which it is shown and compared, such as text under an exact collation. */
  readonly select?: Wrap;
  /** Its value as `type`, where what is selected is not yet that. */
  readonly read?: Wrap;
  /** A record's. They also become columns, with dotted names. */
  readonly members?: readonly Member[];
}

export interface Member {
  readonly name: string;
  readonly of: Wrap;
  readonly reading: Reading;
}

export const integerReading = (digits: number): Reading => ({ type: decimal(digits, 0), typeName: 'integer' });

export function decimalReading(precision: number, scale: number): Reading {
  const [digits, places] = [Math.max(0, precision - scale), Math.max(0, scale)];
  const type: Type =
    digits + places > MAX_PRECISION
      ? { kind: 'decimal', digits, scale: places, isUnbounded: true }
      : decimal(digits, places);
  return { type, typeName: 'decimal' };
}

/** The first of some ever longer spellings of a float that reads back as it, or else the last. */
export function firstFaithful(spellings: readonly string[], readsBack: (spelling: string) => string): string {
  const tried = spellings.slice(0, -1).map((spelling) => `when ${readsBack(spelling)} then ${spelling}`);
  return `(case ${tried.join(' ')} else ${spellings.at(-1)} end)`;
}

/** How an element or a member is read, which no select list has prepared. Undefined where it needs nothing. */
function readWhole({ select, read }: Reading): Wrap | undefined {
  return select && read ? (value) => read(select(value)) : (select ?? read);
}

let lists = 0;

export function listReading(element: Reading, dialect: Dialect): Reading {
  const [read, item] = [readWhole(element), `item_${lists++}`];
  return {
    type: { kind: 'list', element: element.type },
    typeName: 'list',
    read: read && ((list) => dialect.each(list, item, read(item))),
  };
}

/** `pack` makes a record of the members' values, in order. */
export function recordReading(members: readonly Member[], pack: (values: string[]) => string): Reading {
  const valuesOf = (record: string): string[] =>
    members.map(({ of, reading }) => (readWhole(reading) ?? String)(of(record)));
  return {
    type: { kind: 'record', members: new Map(members.map(({ name, reading }) => [name, reading.type])) },
    typeName: 'record',
    members,
    read: members.some(({ reading }) => readWhole(reading))
      ? (record) => `case when ${record} is not null then ${pack(valuesOf(record))} end`
      : undefined,
  };
}

export interface Typed {
  readonly name: string;
  readonly reading: Reading;
  readonly isRequired?: boolean;
  /** Its name in the relation, where that is not `name`. */
  readonly storedAs?: string;
}

/** The columns of a typed relation named `stored_rows`, and the select list that gives them their refs. */
export function columnsOf(
  stored: readonly Typed[],
  dialect: Dialect,
  { keepsRaw = false } = {},
): { columns: Column[]; selectList: string } {
  const columns: Column[] = [];
  const selected: string[] = [];
  const add = ({ name, reading, isRequired }: Typed, sql: string): void => {
    const { select = String, read, members, ...rest } = reading;
    const ref = `c${columns.length}`;
    const raw = keepsRaw && reading.select ? `${ref}_raw` : undefined;
    if (raw) selected.push(`${sql} as ${raw}`);
    columns.push({ name, ref, ...rest, read: read?.(ref), isRequired, isHidden: members !== undefined, raw });
    selected.push(`${select(sql)} as ${ref}`);
    for (const member of members ?? [])
      add({ name: `${name}.${member.name}`, reading: member.reading }, member.of(sql));
  };
  for (const column of stored) add(column, `stored_rows.${column.storedAs ?? dialect.quoteName(column.name)}`);
  return { columns, selectList: selected.join(', ') };
}
