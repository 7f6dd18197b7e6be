import type { Driver, Target, TransactionOptions } from './driver.ts';
import { Faults } from './faults.ts';
import { Link } from './link.ts';
import { Semaphore } from './waiting.ts';

const DEFAULT_SIZE = 4;

/** The connections to one source. Whoever holds a seat may hold one link. */
export class Pool {
  readonly driver: Driver;
  readonly faults: Faults;
  readonly seats: Semaphore;
  readonly #target: Target;
  readonly #idle: Link[] = [];

  constructor(driver: Driver, target: Target) {
    this.driver = driver;
    this.faults = new Faults(driver, target);
    this.seats = new Semaphore(target.pool ?? DEFAULT_SIZE);
    this.#target = target;
  }

  /** A link in a new transaction. */
  async take(options: TransactionOptions, signal: AbortSignal): Promise<Link> {
    for (;;) {
      signal.throwIfAborted();
      const idle = this.#idle.pop();
      try {
        const link = idle ?? (await Link.open(this.driver, this.#target, signal));
        await link.begin(options, signal);
        return link;
      } catch (error) {
        signal.throwIfAborted();
        // An idle connection may have been dropped without a word.
        if (!idle) throw this.faults.ofConnecting(error);
      }
    }
  }

  async giveBack(link: Link): Promise<void> {
    if (link.isAlive) await link.tidy((connection) => connection.rollback());
    if (link.isAlive) this.#idle.push(link);
    else link.destroy();
  }

  async close(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((link) => link.close()));
  }
}
