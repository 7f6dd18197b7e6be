import type { Contender } from '../measure.ts';
import { inWorkload } from '../paths.ts';

export function bareRead(file: string): Contender {
  return { name: 'Bare read', command: [process.execPath, inWorkload('read-every-column.cjs'), file], exitCodes: [0] };
}
