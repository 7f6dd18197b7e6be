import type { Diagnosis } from '../warehouse/driver.ts';
import { CAUSES, codeOf } from '../warehouse/faults.ts';

/** By number, since the driver names MariaDB's errors after MySQL's of the same number. */
const NUMBERS: readonly (readonly [Diagnosis, ...number[]])[] = [
  [CAUSES.signIn, 1045, 1698],
  [CAUSES.crowded, 1040, 1203, 1226],
  [CAUSES.lost, 1053, 1152, 1153, 1158, 1159, 1160, 1161, 1927, 4031],
  [CAUSES.noPrivilege, 1044, 1142, 1143, 1227, 1370],
  [{ ...CAUSES.noDatabase, fault: 'query' }, 1049],
  [CAUSES.noTable, 1146],
  [CAUSES.readOnly, 1792],
  [CAUSES.stopped, 1317, 1969, 3024],
  [CAUSES.locked, 1205],
  [{ fault: 'connection', cause: 'the server insists on TLS' }, 3159],
  // Memory, disk, a deadlock, an ambiguous name, collations that do not mix, a broken view, a changed table.
  [{ fault: 'query' }, 1021, 1037, 1038, 1041, 1114, 1213, 1052, 1267, 1270, 1271, 1356, 1412, 1436, 1449],
];

export function diagnose(error: unknown): Diagnosis | undefined {
  if (codeOf(error) === 'MYSQL_CLEAR_PASSWORD_NOT_ENABLED') {
    return { fault: 'connection', cause: 'the server asks for the password in clear text, which needs TLS' };
  }
  if (!(error instanceof Error && 'sqlState' in error && 'errno' in error)) return undefined;
  const [known] = NUMBERS.find((entry) => entry.includes(Number(error.errno))) ?? [];
  if (known) return known;
  // Class 42 is for syntax and names, though MariaDB also puts a faulty pattern in it, which may be a value.
  return { fault: String(error.sqlState).startsWith('42') && error.errno !== 1139 ? 'query' : 'data' };
}
