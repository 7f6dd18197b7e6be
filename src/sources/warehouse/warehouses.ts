import { AssayError } from '../../expression/errors.ts';
import { DEFAULT_TIME_LIMIT, LONGEST_TIME_LIMIT } from '../time-limit.ts';
import type { Driver } from './driver.ts';
import { Pool } from './pool.ts';
import type { EngineName } from './schemes.ts';
import { Session } from './session.ts';
import { tlsOf } from './tls.ts';
import { type Address, parseAddress } from './url.ts';
import type { Warehouse } from './warehouse.ts';

const DRIVERS: Record<EngineName, () => Promise<{ DRIVER: Driver }>> = {
  postgres: () => import('../postgres/driver.ts'),
  mysql: () => import('../mysql/driver.ts'),
  trino: () => import('../trino/driver.ts'),
};

export interface WarehousesOptions {
  /** Aborting it is a `cancel()`, after which queries reject with its reason. */
  readonly signal?: AbortSignal;
  /** Milliseconds for each query. It overrides a URL's `timeout`. */
  readonly timeout?: number;
}

/** A run's connections to database servers, with a bounded pool for each URL. */
export class Warehouses {
  readonly #timeout: number | undefined;
  readonly #pools = new Map<string, Pool>();
  readonly #sessions = new Set<Session>();
  readonly #stop = new AbortController();

  constructor({ signal, timeout }: WarehousesOptions = {}) {
    this.#timeout = timeout;
    if (signal?.aborted) this.#stop.abort(signal.reason);
    signal?.addEventListener('abort', () => this.#cancel(signal.reason), { signal: this.#stop.signal });
  }

  /** Waits while all of the URL's connections are in use. */
  async open(url: string): Promise<Warehouse> {
    const address = parseAddress(url);
    const { DRIVER } = await DRIVERS[address.engine]();
    this.#stop.signal.throwIfAborted();
    const limit = Math.min(Math.ceil(this.#timeout ?? address.timeout ?? DEFAULT_TIME_LIMIT), LONGEST_TIME_LIMIT);
    const session = new Session(this.#poolOf(url, address, DRIVER), address, limit, () => {
      this.#sessions.delete(session);
    });
    this.#sessions.add(session);
    try {
      await session.open();
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  /** Stops every running query on its server, within three seconds. No query starts afterwards. */
  cancel(): Promise<void> {
    return this.#cancel(new AssayError('the run was cancelled'));
  }

  /** Closes every warehouse that is still open, and every connection. It never throws. */
  async close(): Promise<void> {
    this.#stop.abort(new AssayError('the source was closed'));
    await Promise.all([...this.#sessions].map((session) => session.close()));
    await Promise.all([...this.#pools.values()].map((pool) => pool.close()));
  }

  async #cancel(reason: unknown): Promise<void> {
    this.#stop.abort(reason);
    await Promise.all([...this.#sessions].map((session) => session.cancel(reason)));
  }

  #poolOf(url: string, address: Address, driver: Driver): Pool {
    let pool = this.#pools.get(url);
    if (!pool) {
      const tls = tlsOf(address);
      pool = new Pool(driver, { ...address, tls, port: address.port ?? driver.defaultPort(tls) });
      this.#pools.set(url, pool);
    }
    return pool;
  }
}
