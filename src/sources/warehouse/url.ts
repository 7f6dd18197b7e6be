import { AssayError } from '../../expression/errors.ts';
import { escapePattern } from '../../expression/sql-text.ts';
import { type Parameters, readParameters } from './parameters.ts';
import { type EngineName, engineOf } from './schemes.ts';

/** What a source's URL says. It holds secrets, so it must never be printed or attached to an error. */
export interface Address extends Parameters {
  readonly engine: EngineName;
  /** A name, an IP address without brackets, or the path of a Unix socket (on PostgreSQL, of its folder). */
  readonly host: string;
  /** The database; or Trino's catalog and schema. */
  readonly path: readonly string[];
}

// `URL` would take `user:12/34@host` for a host, a port and a path, and so put a password in messages. It also
// refuses the empty host of `user@/shop?host=/run/postgresql`.
const SHAPE =
  /^\w+:\/\/(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?(?:\[(?<ipv6>[\da-f:.]+)\]|(?<host>[^:/?#@]*))(?::(?<port>\d+))?(?:\/(?<path>[^?#@]*))?(?:\?(?<query>[^#@]*))?$/i;

const FORMS: Record<EngineName, string> = {
  postgres: 'postgres://user:password@host:port/database',
  mysql: 'mysql://user:password@host:port/database',
  trino: 'trino://user:password@host:port/catalog/schema',
};

/** Its errors quote nothing that could be part of a password. */
export function parseAddress(url: string): Address {
  const engine = engineOf(url);
  if (!engine) throw new AssayError("a server's URL starts with postgres://, mysql://, mariadb:// or trino://");
  const malformed = (): never => {
    throw new AssayError(
      `the source's URL is not of the form ${FORMS[engine]}. ` +
        'In a user name, password or token, write @ as %40, # as %23, / as %2F, ? as %3F and % as %25',
    );
  };
  const decode = (text = ''): string => {
    try {
      return text.includes('%00') ? malformed() : decodeURIComponent(text);
    } catch {
      return malformed();
    }
  };

  const { user, password, ipv6, host, port, path = '', query = '' } = SHAPE.exec(url.trim())?.groups ?? malformed();
  const names = path.split('/').filter(Boolean).map(decode);
  if (names.length > (engine === 'trino' ? 2 : 1)) malformed();
  const pairs = query.split('&').map((pair): Pair => {
    const [name, ...value] = pair.split('=');
    return [decode(name), decode(value.join('='))];
  });
  const authority = { user, password, host: ipv6 ?? host, port };
  const implied = Object.entries(authority).map(([name, value]): Pair => [name, decode(value)]);
  const parameters = readParameters(engine, implied, pairs);
  return { ...parameters, engine, host: parameters.host ?? 'localhost', path: names };
}

type Pair = [name: string, value: string];

export const isSocket = ({ host }: Address): boolean => host.startsWith('/');

/** Takes the address's secrets out of text that a server or a driver wrote. */
export function redact(text: string, { user = '', password, token }: Address): string {
  const basic = password && Buffer.from(`${user}:${password}`).toString('base64');
  return [basic, password, token]
    .flatMap((secret) => (secret ? [encodeURIComponent(secret), secret] : []))
    .reduce((rest, secret) => rest.replace(patternOf(secret), '***'), text);
}

/** A short secret is hidden only where it stands alone, or else its letters would be blanked out of every word. */
function patternOf(secret: string): RegExp {
  const literal = escapePattern(secret);
  return new RegExp(secret.length < 6 ? `(?<![a-zA-Z\\d])${literal}(?![a-zA-Z\\d])` : literal, 'g');
}
