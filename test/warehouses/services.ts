/** The servers that `scripts/services.sh start` runs, as their administrator. */
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';

const { ASSAY_SERVICES_FOLDER, ASSAY_SERVICES_PORT, XDG_CACHE_HOME } = process.env;
const port = (offset: number): number => Number(ASSAY_SERVICES_PORT || 54400) + offset;

export const PASSWORD = 'assay-test-password';

export const SERVERS = {
  postgres: `postgres://assay:${PASSWORD}@127.0.0.1:${port(1)}`,
  mariadb: `mysql://assay:${PASSWORD}@127.0.0.1:${port(2)}`,
  mysql: `mysql://assay:${PASSWORD}@127.0.0.1:${port(3)}`,
  trino: `trino://assay@127.0.0.1:${port(4)}`,
};

export type Server = keyof typeof SERVERS;

/** The same Trino over HTTPS, where it asks who the user is. */
export const SECURE_TRINO = `trino://assay:${PASSWORD}@127.0.0.1:${port(5)}`;

/** Their data, sockets and certificates. */
export const SERVICES_FOLDER = ASSAY_SERVICES_FOLDER || join(tmpdir(), 'assay-services');

export const PROGRAMS_FOLDER = join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'assay');
