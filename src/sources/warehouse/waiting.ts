/** The outcome of `work`, unless the signal aborts first. The work is then left to end unobserved. */
export function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Lets a bounded number of holders in, first come first served. */
export class Semaphore {
  #free: number;
  readonly #waiting = new Set<() => void>();

  constructor(size: number) {
    this.#free = size;
  }

  async acquire(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (this.#free > 0) {
      this.#free--;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const abort = (): void => {
        this.#waiting.delete(admit);
        reject(signal.reason);
      };
      const admit = (): void => {
        this.#waiting.delete(admit);
        signal.removeEventListener('abort', abort);
        resolve();
      };
      this.#waiting.add(admit);
      signal.addEventListener('abort', abort, { once: true });
    });
  }

  release(): void {
    const [admit] = this.#waiting;
    if (admit) admit();
    else this.#free++;
  }
}
