import type { Driver } from '../warehouse/driver.ts';
import { postgresCatalog } from './catalog.ts';
import { PostgresConnection } from './connection.ts';
import { diagnose } from './errors.ts';
import { signIn } from './sign-in.ts';

export const DRIVER: Driver = {
  title: 'PostgreSQL',
  defaultPort: () => 5432,
  connect: async (target, signal) => new PostgresConnection(await signIn(target, signal), target, signal),
  diagnose,
  catalog: postgresCatalog,
};
