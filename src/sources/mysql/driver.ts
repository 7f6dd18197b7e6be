import type { Driver } from '../warehouse/driver.ts';
import { mysqlCatalog } from './catalog.ts';
import { MysqlConnection } from './connection.ts';
import { diagnose } from './errors.ts';

export const DRIVER: Driver = {
  title: 'MySQL',
  defaultPort: () => 3306,
  connect: MysqlConnection.open,
  diagnose,
  catalog: mysqlCatalog,
};
