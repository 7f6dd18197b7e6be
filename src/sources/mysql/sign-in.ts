import { once } from 'node:events';
import { Socket } from 'node:net';
import mysql from 'mysql2';
import { APPLICATION, type Target } from '../warehouse/driver.ts';
import { isLocal } from '../warehouse/tls.ts';
import { isSocket } from '../warehouse/url.ts';

function openSocket(target: Target, signal: AbortSignal): Socket {
  const { host, port } = target;
  const socket = new Socket({ signal });
  if (isSocket(target)) return socket.connect(host);
  socket.connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 30_000 });
  // The driver gives TLS no host when it is an IP address. Node then looks here, or else checks for "localhost".
  return Object.assign(socket, { _host: host });
}

export async function signIn(target: Target, signal: AbortSignal): Promise<mysql.Connection> {
  const { tls } = target;
  const socket = openSocket(target, signal);
  const client = mysql.createConnection({
    stream: socket,
    ...(isSocket(target) ? { socketPath: target.host } : { host: target.host, port: target.port }),
    user: target.user,
    password: target.password,
    database: target.path[0],
    ssl: tls && { ...tls.files, rejectUnauthorized: tls.verifiesAuthority, verifyIdentity: tls.verifiesHost },
    // Tokens are sent with the cleartext plugin.
    enableCleartextPlugin: Boolean(tls) || isSocket(target),
    // Without TLS, caching_sha2_password encrypts the password with a key that the server hands over on trust.
    allowPublicKeyRetrieval: isLocal(target) || target.sslmode === 'disable',
    flags: ['-LOCAL_FILES', '-IGNORE_SPACE'],
    charset: 'utf8mb4_bin',
    connectAttributes: { program_name: target.application ?? APPLICATION },
    connectTimeout: 0,
    rowsAsArray: true,
    typeCast: (field) => field.string('utf8'),
  });
  // The same error reaches whatever is waiting. Unheard, it would end the process.
  client.on('error', () => {});
  // Under TLS, the driver does not say when the connection has ended.
  socket.once('close', () => client.emit('end'));
  await once(client, 'connect');
  return client;
}

/** The server logs an aborted connection unless it is told first. */
export function signOut(client: mysql.Connection): Promise<void> {
  return new Promise((resolve) => {
    client.once('end', resolve).once('error', resolve).end();
  });
}
