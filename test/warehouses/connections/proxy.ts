import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { changed } from './fixtures.ts';

/** A server on a free loopback port, for the rest of the test. */
export async function listen(serve: (socket: Socket) => void): Promise<string> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('error', () => {}));
    serve(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return String((server.address() as AddressInfo).port);
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

const POSTGRES_TLS_REQUEST = Buffer.from('0000000804d2162f', 'hex');

/** Clears the flag in MySQL's greeting, which follows the version, a number, and nine bytes of salt. */
function withoutTlsFlag(greeting: Buffer): Buffer {
  greeting[greeting.indexOf(0, 5) + 15] &= ~0x08;
  return greeting;
}

/** Stands between Assay and a server, and misbehaves on request. */
export class Relay {
  url = '';
  connections = 0;
  bytesFromServer = 0;
  readonly fromClient: Buffer[] = [];
  /** While it is set, nothing passes in either direction. */
  isSilent = false;
  readonly #sockets = new Set<Socket>();

  static async to(url: string, { hidesTls = false } = {}): Promise<Relay> {
    const relay = new Relay();
    const port = await listen((client) => relay.#serve(client, new URL(url), hidesTls));
    relay.url = changed(url, { port });
    return relay;
  }

  drop(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  #serve(client: Socket, { hostname, port, protocol }: URL, hidesTls: boolean): void {
    const server = connect({ host: hostname, port: Number(port), noDelay: true }).on('error', () => {});
    this.connections++;
    this.#sockets.add(client).add(server);
    client.on('close', () => server.destroy()).on('drain', () => server.resume());
    server.on('close', () => client.end());
    client.on('data', (data) => {
      this.fromClient.push(data);
      if (hidesTls && data.equals(POSTGRES_TLS_REQUEST)) client.write('N');
      else if (!this.isSilent) server.write(data);
    });
    server.on('data', (data) => {
      const isGreeting = protocol === 'mysql:' && server.bytesRead === data.length;
      this.bytesFromServer += data.length;
      if (!this.isSilent && !client.write(hidesTls && isGreeting ? withoutTlsFlag(data) : data)) server.pause();
    });
  }
}
