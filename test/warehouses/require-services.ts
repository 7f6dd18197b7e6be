import { once } from 'node:events';
import { connect } from 'node:net';
import { SERVERS } from './services.ts';

/** Runs before any test, so that a missing server fails the run with advice rather than with a socket error. */
export async function setup(): Promise<void> {
  const missing: string[] = [];
  for (const [server, url] of Object.entries(SERVERS)) {
    const { hostname, port } = new URL(url);
    const socket = connect(Number(port), hostname);
    await once(socket, 'connect').catch(() => missing.push(`${server} on port ${port}`));
    socket.destroy();
  }
  if (missing.length > 0) {
    throw new Error(`These tests need ${missing.join(', ')}. Install and start the servers with: npm run services`);
  }
}
