export type EngineName = 'postgres' | 'mysql' | 'trino';

const SCHEMES: ReadonlyMap<string, EngineName> = new Map([
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
  ['trino', 'trino'],
]);

export const engineOf = (url: string): EngineName | undefined =>
  SCHEMES.get(/^\s*(\w+):\/\//.exec(url)?.[1]?.toLowerCase() ?? '');

/** Whether a source is a database server. The rest of the URL may still be faulty. */
export const isWarehouseUrl = (url: string): boolean => engineOf(url) !== undefined;
