import { setMaxListeners } from 'node:events';
import { inWords } from '../time-limit.ts';
import type { Connection, Driver, Target, TransactionOptions } from './driver.ts';
import { lacksTls } from './faults.ts';
import { unlessAborted } from './waiting.ts';

const DEFAULT_CONNECT_LIMIT = 10_000;

/** How long a server has to stop a statement, roll back or say goodbye before we hang up on it. */
const GRACE = 2500;

/** A connection that can always be hung up on, so that nothing waits for ever on a silent server. */
export class Link {
  readonly connection: Connection;
  readonly #life: AbortController;
  readonly #connectLimit: number;

  private constructor(connection: Connection, life: AbortController, connectLimit: number) {
    this.connection = connection;
    this.#life = life;
    this.#connectLimit = connectLimit;
  }

  static async open(driver: Driver, target: Target, signal: AbortSignal): Promise<Link> {
    const life = new AbortController();
    setMaxListeners(0, life.signal);
    const limit = target.connectTimeout ?? DEFAULT_CONNECT_LIMIT;
    try {
      return new Link(await within(limit, signal, driver.connect(target, life.signal)), life, limit);
    } catch (error) {
      life.abort();
      if (target.tls?.isOptional && lacksTls(error)) return Link.open(driver, { ...target, tls: undefined }, signal);
      throw error;
    }
  }

  get isAlive(): boolean {
    return !this.#life.signal.aborted && !this.connection.isLost;
  }

  async begin(options: TransactionOptions, signal: AbortSignal): Promise<void> {
    try {
      await within(this.#connectLimit, signal, this.connection.begin(options));
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** Does some tidying up. If that fails or drags on, it hangs up, which leaves the server to tidy up. */
  async tidy(work: (connection: Connection) => Promise<void>): Promise<void> {
    if (this.#life.signal.aborted) return;
    await within(GRACE, this.#life.signal, work(this.connection)).catch(() => this.destroy());
  }

  async close(): Promise<void> {
    if (this.isAlive) await this.tidy((connection) => connection.end());
    this.destroy();
  }

  destroy(): void {
    this.#life.abort();
  }
}

async function within<T>(limit: number, signal: AbortSignal, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_, reject) => {
    const message = `no answer within ${inWords(limit)}, which connect_timeout in the URL can raise`;
    timer = setTimeout(() => reject(Object.assign(new Error(message), { code: 'ETIMEDOUT' })), limit);
  });
  return unlessAborted(signal, Promise.race([work, silence])).finally(() => clearTimeout(timer));
}
