import pg from 'pg';
import type { Diagnosis } from '../warehouse/driver.ts';
import { CAUSES } from '../warehouse/faults.ts';

/** By SQLSTATE, or else by its first characters. Messages are no guide, as the server may translate them. */
const STATES: Readonly<Record<string, Diagnosis>> = {
  '28P01': CAUSES.signIn,
  '28': { fault: 'connection', cause: 'the server does not let this user sign in' },
  '3D000': CAUSES.noDatabase,
  '53300': CAUSES.crowded,
  '42501': CAUSES.noPrivilege,
  '42P01': CAUSES.noTable,
  '25006': CAUSES.readOnly,
  '57014': CAUSES.stopped,
  '55P03': CAUSES.locked,
  // A standby gave up the snapshot, so the transaction is of no more use.
  '40001': { fault: 'connection', cause: 'the server withdrew the snapshot' },
  '57P': CAUSES.lost,
  '08': CAUSES.lost,
  '0A': { fault: 'query' },
  '25': { fault: 'query' },
  '3F': { fault: 'query' },
  '40': { fault: 'query' },
  '42': { fault: 'query' },
  '53': { fault: 'query' },
  '54': { fault: 'query' },
  '55': { fault: 'query' },
};

export function diagnose(error: unknown): Diagnosis | undefined {
  if (!(error instanceof pg.DatabaseError)) return undefined;
  const { code = '', severity, where, position } = error;
  const known = STATES[code] ?? STATES[code.slice(0, 3)] ?? STATES[code.slice(0, 2)];
  if (severity === 'FATAL') return known?.fault === 'connection' ? known : { fault: 'connection' };
  // These classes are also raised while rows are read: by a function, or by a cast such as `name::regclass`. Only a
  // fault that has a place in the query's text is sure to quote no value.
  const mayQuoteValue = /^(0A|3F|42)/.test(code) && code !== '42501' ? !position : Boolean(where);
  return known?.fault === 'query' && mayQuoteValue ? { ...known, fault: 'data' } : (known ?? { fault: 'data' });
}
