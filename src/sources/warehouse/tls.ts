import { readFileSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { type ConnectionOptions, createSecureContext } from 'node:tls';
import { AssayError, messageOf } from '../../expression/errors.ts';
import type { SslMode } from './parameters.ts';
import { type Address, isSocket } from './url.ts';

export interface Tls {
  readonly files: { readonly ca?: string; readonly cert?: string; readonly key?: string };
  readonly verifiesAuthority: boolean;
  readonly verifiesHost: boolean;
  /** A server that offers no TLS may be used without it. */
  readonly isOptional: boolean;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isLocal(address: Address): boolean {
  const { host } = address;
  if (isIP(host)) return LOOPBACK.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4');
  return isSocket(address) || host.toLowerCase() === 'localhost';
}

/** Whether signing in sends a password or a token off this machine. */
const exposesSecret = (address: Address): boolean => Boolean(address.password ?? address.token) && !isLocal(address);

function modeOf(address: Address): SslMode {
  const { sslmode, sslrootcert } = address;
  if (isSocket(address)) return 'disable';
  if (!sslmode) return sslrootcert || exposesSecret(address) ? 'verify-full' : 'prefer';
  // Whoever names an authority expects it to be checked.
  if (sslrootcert && (sslmode === 'prefer' || sslmode === 'require')) return 'verify-ca';
  if (sslmode === 'verify-ca' && !sslrootcert) {
    throw new AssayError('sslmode=verify-ca needs sslrootcert=FILE. For a public authority, write sslmode=verify-full');
  }
  return sslmode;
}

function read(name: string, path: string | undefined): string | undefined {
  try {
    return path && readFileSync(path, 'utf8');
  } catch (error) {
    // The path is not shown, as people paste the key itself there.
    throw new AssayError(`cannot read the file that ${name} names (${(error as NodeJS.ErrnoException).code})`);
  }
}

/** How to encrypt connections to an address, with one meaning on every engine. Undefined for not at all. */
export function tlsOf(address: Address): Tls | undefined {
  const mode = modeOf(address);
  if (mode === 'disable') return undefined;
  const { sslrootcert, sslcert, sslkey } = address;
  if (!sslcert !== !sslkey) throw new AssayError('sslcert and sslkey must be given together');
  const ca = sslrootcert === 'system' ? undefined : read('sslrootcert', sslrootcert);
  if (ca !== undefined && !ca.includes('CERTIFICATE-----')) {
    throw new AssayError('the file that sslrootcert names holds no certificate in PEM format');
  }
  const files = { ca, cert: read('sslcert', sslcert), key: read('sslkey', sslkey) };
  try {
    if (sslcert) createSecureContext(files);
  } catch (error) {
    throw new AssayError(`sslcert and sslkey are not a certificate and its unencrypted key (${messageOf(error)})`);
  }
  return {
    files,
    verifiesAuthority: mode.startsWith('verify'),
    // Anyone can get a certificate from a public authority, so only the name in it proves anything.
    verifiesHost: mode === 'verify-full' || sslrootcert === 'system',
    isOptional: mode === 'prefer' && !exposesSecret(address) && !sslcert,
  };
}

export function nodeTlsOptions({ files, verifiesAuthority, verifiesHost }: Tls): ConnectionOptions {
  return {
    ...files,
    rejectUnauthorized: verifiesAuthority,
    ...(verifiesHost ? {} : { checkServerIdentity: () => undefined }),
  };
}
