import { messageOf } from '../../expression/errors.ts';
import { QueryError } from '../query-error.ts';
import { type Diagnosis, type Driver, LOCK_WAIT_SECONDS, type Target } from './driver.ts';
import { isSocket, redact } from './url.ts';

/** Causes that read the same on every engine. */
export const CAUSES = {
  signIn: { fault: 'connection', cause: 'the user name, password or token is wrong' },
  noDatabase: { fault: 'connection', cause: 'the database does not exist' },
  crowded: { fault: 'connection', cause: 'the server has too many connections' },
  lost: { fault: 'connection', cause: 'the connection was lost' },
  noPrivilege: { fault: 'query', cause: 'the user has no privilege for this' },
  noTable: { fault: 'query', cause: 'a table is missing' },
  readOnly: { fault: 'query', cause: 'Assay only reads, and this would write' },
  stopped: { fault: 'timeout', cause: 'the query was stopped on the server' },
  locked: { fault: 'timeout', cause: `a table stayed locked by someone else for ${LOCK_WAIT_SECONDS}s` },
} as const satisfies Record<string, Diagnosis>;

const NO_TLS = /does not support (SSL|secure) connection|wrong version number|packet length too long/i;

/** Faults below the engine's protocol, by code and message, since some drivers overwrite the code. */
const NETWORK_CAUSES: readonly (readonly [RegExp, string])[] = [
  [/ENOTFOUND|EAI_AGAIN/, 'the host is unknown'],
  [/ECONNREFUSED|ENOENT/, 'the connection was refused. Check the host and port, and that the server is running'],
  [/ETIMEDOUT|EHOSTUNREACH|ENETUNREACH/, 'the server does not answer'],
  [NO_TLS, 'the server does not offer TLS. To connect unencrypted, add sslmode=disable to the URL'],
  [
    /does not match certificate/,
    "the server's TLS certificate is for another host. Use a name that it lists, or sslmode=verify-ca",
  ],
  [/certificate (has expired|is not yet valid)/, "the server's TLS certificate is out of date"],
  [
    /self.signed certificate|unable to (verify|get)|certificate signature/,
    "the server's TLS certificate is not trusted. Name its authority with sslrootcert=FILE in the URL, " +
      'or add sslmode=require to encrypt without checking it',
  ],
  [
    /error establishing an SSL|Parse Error: Expected HTTP/,
    'something else answers there. Check the port and the scheme',
  ],
  [/SSL routines|ERR_SSL|secure TLS/, 'TLS could not be set up. Check the port too'],
];

export const lacksTls = (error: unknown): boolean => NO_TLS.test(textOf(error));

export const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

/** A host with several addresses fails with one error for each, and no message. */
const textOf = (error: unknown): string =>
  messageOf(error instanceof AggregateError ? error.errors[0] : error).trim() || codeOf(error);

/**
 * Turns drivers' errors into ours. The original is never kept as a `cause`, since drivers hang their configuration,
 * password and all, on what they throw.
 */
export class Faults {
  readonly #driver: Driver;
  readonly #target: Target;

  constructor(driver: Driver, target: Target) {
    this.#driver = driver;
    this.#target = target;
  }

  get server(): string {
    const { host, port } = this.#target;
    const place = isSocket(this.#target) ? host : `${host.includes(':') ? `[${host}]` : host}:${port}`;
    return `${this.#driver.title} at ${place}`;
  }

  ofConnecting(error: unknown): QueryError {
    const evidence = `${codeOf(error)} ${textOf(error)}`;
    const { cause } = this.#driver.diagnose(error) ?? {
      cause: NETWORK_CAUSES.find(([pattern]) => pattern.test(evidence))?.[1],
    };
    return new QueryError(`cannot connect to ${this.server}: ${this.#explain(error, cause)}`, 'connection');
  }

  ofQuery(error: unknown): QueryError {
    if (error instanceof QueryError) return new QueryError(this.#explain(error), error.fault);
    const { fault, cause } = this.#driver.diagnose(error) ?? CAUSES.lost;
    const message = this.#explain(error, cause);
    return new QueryError(fault === 'connection' ? `${this.server}: ${message}` : message, fault);
  }

  #explain(error: unknown, cause?: string): string {
    const said = redact(textOf(error), this.#target);
    return cause ? `${cause} (${said})` : said;
  }
}
