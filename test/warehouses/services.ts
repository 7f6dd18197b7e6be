/** The servers that `scripts/services.sh start` runs, as their administrator. */

export const PASSWORD = 'assay-test-password';

export const SERVERS = {
  postgres: `postgres://assay:${PASSWORD}@127.0.0.1:54401`,
  mariadb: `mysql://assay:${PASSWORD}@127.0.0.1:54402`,
  mysql: `mysql://assay:${PASSWORD}@127.0.0.1:54403`,
  trino: 'trino://assay@127.0.0.1:54404',
};

export type Server = keyof typeof SERVERS;
