import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { BasicAuth, type QueryResult, Trino } from 'trino-client';
import { APPLICATION, type Target } from '../warehouse/driver.ts';
import { nodeTlsOptions } from '../warehouse/tls.ts';
import { HttpError } from './errors.ts';

export type Headers = Readonly<Record<string, string>>;

export interface Reply {
  readonly page: QueryResult;
  readonly headers: Headers;
}

interface Response {
  readonly status: number;
  readonly body: string;
  readonly headers: Headers;
}

/**
 * The driver's inner client, which signs requests and keeps the session's headers. Its outer one cannot be aborted,
 * hides the transaction's id, withholds a query's id until rows come, and drops an error in the first reply.
 */
interface Requester {
  request(axiosConfig: object): Promise<Response>;
}

/** The protocol asks clients to try these again. A 502 or 504 may have started a query, so only reads are repeated. */
const BUSY: Readonly<Record<string, readonly number[]>> = { POST: [429, 503], GET: [429, 502, 503, 504] };
const PAUSES = [100, 200, 400, 800, 1600];

/** Shorter than any server's own, so that no request goes to a socket that is being closed. */
const IDLE_SOCKET_LIMIT = 4000;

/** A coordinator's HTTP interface. */
export class Endpoint {
  readonly #requester: Requester;
  readonly #agent: http.Agent;
  readonly #signal: AbortSignal;

  constructor({ host, port, tls, user, password, token, path, application }: Target, signal: AbortSignal) {
    const [catalog, schema] = path.map((name) => name.toLowerCase());
    const trino = Trino.create({
      server: `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${port}`,
      source: application ?? APPLICATION,
      catalog,
      schema,
      auth: password && !token ? new BasicAuth(user ?? APPLICATION, password) : undefined,
      extraHeaders: {
        // A token says who the user is. Empty headers are not sent.
        'X-Trino-User': user ?? (token ? '' : APPLICATION),
        Authorization: token ? `Bearer ${token}` : '',
        'X-Trino-Time-Zone': 'UTC',
        'X-Trino-Language': 'en-US',
        // Without it, times are rounded to milliseconds.
        'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
        'Content-Type': 'text/plain; charset=utf-8',
      },
    });
    this.#requester = Reflect.get(trino, 'client');
    const options = { keepAlive: true, timeout: IDLE_SOCKET_LIMIT };
    this.#agent = tls ? new https.Agent({ ...nodeTlsOptions(tls), ...options }) : new http.Agent(options);
    this.#signal = signal;
    signal.addEventListener('abort', () => this.#agent.destroy());
  }

  async submit(sql: string, headers: Headers): Promise<Reply> {
    return replyOf(await this.#request('POST', '/v1/statement', { data: Buffer.from(sql), headers }));
  }

  async advance(nextUri: string): Promise<Reply> {
    return replyOf(await this.#request('GET', pathOf(nextUri)));
  }

  async cancel(nextUri: string): Promise<void> {
    await this.#request('DELETE', pathOf(nextUri));
  }

  async #request(method: string, url: string, content?: object): Promise<Response> {
    for (let attempt = 0; ; attempt++) {
      const response = await this.#requester.request({
        method,
        url,
        ...content,
        signal: this.#signal,
        httpAgent: this.#agent,
        httpsAgent: this.#agent,
        // Axios would send credentials to a proxy named in the environment without TLS, and after any redirect.
        proxy: false,
        maxRedirects: 0,
        validateStatus: null,
        transformResponse: (body: string, headers: Headers, status: number): Response => ({ body, headers, status }),
      });
      const pause = PAUSES[attempt];
      if (!pause || !BUSY[method]?.includes(response.status)) return response;
      await sleep(pause, undefined, { signal: this.#signal });
    }
  }
}

/** Credentials go only to the source's own address, whatever host and scheme a coordinator believes it has. */
function pathOf(uri: string): string {
  const { pathname, search } = new URL(uri);
  return pathname.replace(/^\/+/, '/') + search;
}

function replyOf({ status, body, headers }: Response): Reply {
  if (status !== 200 || !headers['content-type']?.includes('json')) throw new HttpError(status, body);
  const page: QueryResult = JSON.parse(body);
  if (!page.id) throw new HttpError(status, body);
  return { page, headers };
}
