import type { Driver } from '../warehouse/driver.ts';
import { trinoCatalog } from './catalog.ts';
import { TrinoConnection } from './connection.ts';
import { diagnose } from './errors.ts';

export const DRIVER: Driver = {
  title: 'Trino',
  defaultPort: (tls) => (tls && !tls.isOptional ? 443 : 8080),
  connect: TrinoConnection.open,
  diagnose,
  catalog: trinoCatalog,
};
