import { setTimeout as sleep } from 'node:timers/promises';
import { QueryError } from '../query-error.ts';
import { inWords } from '../time-limit.ts';
import type { Connection } from './driver.ts';
import type { Faults } from './faults.ts';
import type { Link } from './link.ts';
import { unlessAborted } from './waiting.ts';

const POLL_INTERVAL = 10;
const POLLS_PER_CANCEL = 50;

/** One statement's time on a link. However it ends, the server is left idle and the link ready, or else hung up on. */
export class Statement {
  /** Resolves once the link is free for the next statement. */
  readonly ended: Promise<void>;
  readonly #link: Link;
  readonly #faults: Faults;
  readonly #stop = new AbortController();
  #hasSucceeded = false;

  constructor(link: Link, faults: Faults, limit: number, signal: AbortSignal) {
    this.#link = link;
    this.#faults = faults;
    const timer = setTimeout(() => this.#stop.abort(timedOut(limit)), limit);
    signal.addEventListener('abort', () => this.#stop.abort(signal.reason), { signal: this.#stop.signal });
    // It hangs on the signal, not on the caller, because a stream's reader may be away when the time runs out.
    this.ended = new Promise((resolve) => {
      this.#stop.signal.addEventListener('abort', () => {
        clearTimeout(timer);
        resolve(this.#hasSucceeded ? undefined : this.#recover());
      });
    });
    if (signal.aborted) this.#stop.abort(signal.reason);
  }

  /** What comes after a stop is never used: MySQL can answer an interrupted query with a wrong row and no error. */
  async step<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const { signal } = this.#stop;
    try {
      signal.throwIfAborted();
      return await unlessAborted(signal, work(this.#link.connection));
    } catch (error) {
      if (!signal.aborted) this.#stop.abort(this.#faults.ofQuery(error));
      throw signal.reason;
    }
  }

  end(hasSucceeded: boolean): Promise<void> {
    this.#hasSucceeded = hasSucceeded;
    this.#stop.abort();
    return this.ended;
  }

  async #recover(): Promise<void> {
    const { reason } = this.#stop.signal;
    await this.#link.tidy(async (connection) => {
      // A request to cancel does nothing if it overtakes its statement, so it is repeated.
      for (let polls = 0; connection.isBusy && (polls === 0 || this.#link.isAlive); polls++) {
        await (polls % POLLS_PER_CANCEL === 0 ? connection.cancel() : sleep(POLL_INTERVAL));
      }
      if (!this.#link.isAlive || (reason instanceof QueryError && reason.fault === 'connection')) this.#link.destroy();
      else await connection.recover();
    });
  }
}

const timedOut = (limit: number): QueryError =>
  new QueryError(
    `the query timed out: it passed the time limit of ${inWords(limit)} and was cancelled. Allow longer with --timeout`,
    'timeout',
  );
