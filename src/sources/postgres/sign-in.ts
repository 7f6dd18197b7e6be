import { once } from 'node:events';
import { Socket } from 'node:net';
import pg from 'pg';
import { APPLICATION, type Target } from '../warehouse/driver.ts';
import { nodeTlsOptions } from '../warehouse/tls.ts';
import { isSocket } from '../warehouse/url.ts';

const transport = ({ tls }: Target, signal: AbortSignal): pg.ClientConfig => ({
  stream: () => new Socket({ signal }),
  ssl: tls ? nodeTlsOptions(tls) : false,
});

export async function signIn(target: Target, signal: AbortSignal): Promise<pg.Client> {
  // The driver uses channel binding where it is offered, but cannot insist on it.
  let isBound = false;
  const checkBinding = (): void => {
    if (target.channelBinding !== 'require' || isBound) return;
    throw new Error('the URL has channel_binding=require, and the server did not offer channel binding');
  };
  const client = new pg.Client({
    ...transport(target, signal),
    host: target.host,
    port: target.port,
    user: target.user,
    database: target.path[0],
    // As a function it stops the driver from looking for a password elsewhere, of which TLS and redaction know nothing.
    password: () => {
      checkBinding();
      if (!target.password) throw new Error('the server asks for a password, and the URL has none');
      return target.password;
    },
    enableChannelBinding: Boolean(target.tls) && target.channelBinding !== 'disable',
    options: target.options,
    application_name: target.application ?? APPLICATION,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
    types: { getTypeParser: () => (text: string) => text },
  });
  client.connection.once('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    isBound = Boolean(target.tls) && mechanisms.includes('SCRAM-SHA-256-PLUS');
  });
  // The same error reaches whatever is waiting. Unheard, it would end the process.
  client.on('error', () => {});
  await client.connect();
  checkBinding();
  return client;
}

/** What the driver has for cancelling, and its types leave out. */
interface Wire extends pg.Connection {
  connect(portOrPath: number | string, host?: string): void;
  requestSsl(): void;
  cancel(processId: number, secretKey: number): void;
}

/**
 * Sends the protocol's cancel request, which needs no free connection and which poolers pass on. It resolves when the
 * server hangs up, by when the request has been acted on and cannot hit a later statement.
 */
export async function requestCancel(client: pg.Client, target: Target, signal: AbortSignal): Promise<void> {
  const { processID, secretKey } = client as pg.Client & { processID: number; secretKey: number };
  const wire = new pg.Connection(transport(target, signal)) as Wire;
  wire.on('error', () => {});
  if (target.tls) wire.once('connect', () => wire.requestSsl());
  const ready = once(wire, target.tls ? 'sslconnect' : 'connect');
  if (isSocket(target)) wire.connect(`${target.host}/.s.PGSQL.${target.port}`);
  else wire.connect(target.port, target.host);
  await ready;
  wire.cancel(processID, secretKey);
  await new Promise((resolve) => wire.once('end', resolve));
}
