import { AssayError, suggest } from '../../expression/errors.ts';
import { parseDuration } from '../../expression/time.ts';
import type { EngineName } from './schemes.ts';

const SSL_MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
export type SslMode = (typeof SSL_MODES)[number];

/** The settings in a source's URL. Times are in milliseconds. */
export interface Parameters {
  readonly host?: string;
  readonly port?: number;
  readonly user?: string;
  readonly password?: string;
  readonly token?: string;
  readonly timeout?: number;
  readonly connectTimeout?: number;
  readonly pool?: number;
  readonly application?: string;
  readonly sslmode?: SslMode;
  readonly sslrootcert?: string;
  readonly sslcert?: string;
  readonly sslkey?: string;
  /** PostgreSQL's own. */
  readonly options?: string;
  readonly searchPath?: string;
  readonly channelBinding?: string;
}

type Reader = (value: string, name: string) => Parameters;
type Pairs = readonly (readonly [name: string, value: string])[];

function refuse(name: string, expected: string): never {
  throw new AssayError(`"${name}" in the source's URL must be ${expected}`);
}

function count(value: string, name: string, most: number): number {
  const number = /^\d+$/.test(value) ? Number(value) : 0;
  return number >= 1 && number <= most ? number : refuse(name, `a whole number from 1 to ${most}`);
}

function milliseconds(value: string, name: string): number {
  const micros = parseDuration(/^\d+$/.test(value) ? `${value}s` : value);
  return micros ? Math.ceil(Number(micros) / 1000) : refuse(name, 'a duration above zero, such as 90s or 2h');
}

function oneOf<T extends string>(value: string, name: string, choices: readonly T[]): T {
  return choices.find((choice) => choice === value) ?? refuse(name, `one of ${choices.join(', ')}`);
}

/** What other clients call the modes. */
const SSL_SYNONYMS: Record<string, SslMode> = {
  disabled: 'disable',
  false: 'disable',
  allow: 'prefer',
  preferred: 'prefer',
  required: 'require',
  'no-verify': 'require',
  'accept-invalid-certs': 'require',
  '{"rejectunauthorized":false}': 'require',
  true: 'verify-full',
  strict: 'verify-full',
  'verify-identity': 'verify-full',
  '{"rejectunauthorized":true}': 'verify-full',
};

const sslmode: Reader = (value, name) => {
  const word = value.toLowerCase().replaceAll('_', '-');
  return { sslmode: oneOf(SSL_SYNONYMS[word] ?? word, name, SSL_MODES) };
};

const COMMON: Record<string, Reader> = {
  timeout: (value, name) => ({ timeout: milliseconds(value, name) }),
  connect_timeout: (value, name) => ({ connectTimeout: milliseconds(value, name) }),
  pool: (value, name) => ({ pool: count(value, name, 100) }),
  sslmode,
  ssl: sslmode,
  sslrootcert: (sslrootcert) => ({ sslrootcert }),
  sslcert: (sslcert) => ({ sslcert }),
  sslkey: (sslkey) => ({ sslkey }),
  host: (host) => ({ host }),
  port: (value, name) => ({ port: count(value, name, 65_535) }),
  user: (user) => ({ user }),
  password: (password) => ({ password }),
  token: (password) => ({ password }),
  application_name: (application) => ({ application }),
};

/** For a hint to another client that Assay has no need of. */
const ignore: Reader = () => ({});

const READERS: Record<EngineName, Record<string, Reader>> = {
  postgres: {
    ...COMMON,
    options: (options) => ({ options }),
    schema: (searchPath) => ({ searchPath }),
    channel_binding: (value, name) => ({ channelBinding: oneOf(value, name, ['disable', 'prefer', 'require']) }),
    pgbouncer: ignore,
    supa: ignore,
  },
  mysql: {
    ...COMMON,
    socket: (host) => ({ host }),
    sslaccept: sslmode,
    'ssl-ca': (sslrootcert) => ({ sslrootcert }),
    charset: ignore,
    reconnect: ignore,
  },
  trino: { ...COMMON, token: (token) => ({ token }), accessToken: (token) => ({ token }) },
};

/** So `ssl-mode` and `sslMode` are `sslmode`. */
const fold = (name: string): string => name.toLowerCase().replace(/[_-]/g, '');

/** `implied` are the parts of the URL before its path, which those `written` after the `?` override. */
export function readParameters(engine: EngineName, implied: Pairs, written: Pairs): Parameters {
  const readers = Object.entries(READERS[engine]);
  const parameters: Parameters = {};
  const firstSecret = written.findIndex(([name]) => /password|token/i.test(name));
  for (const [index, [name, value]] of [...implied, ...written].entries()) {
    if (name === '') continue;
    const [known, read] = readers.find(([known]) => fold(known) === fold(name)) ?? [];
    if (known && read) {
      if (value !== '') Object.assign(parameters, read(value, known));
      continue;
    }
    // What follows a secret may be the rest of it.
    const mayBeSecret = firstSecret >= 0 && index - implied.length > firstSecret;
    const shown = mayBeSecret ? 'after its password or token (in which & is written %26)' : `"${name}"`;
    const advice = suggest(name, Object.keys(READERS[engine]));
    throw new AssayError(`the source's URL has an unknown parameter ${shown}.${advice}`);
  }
  return parameters;
}
