import type mysql from 'mysql2';
import { ROWS_PER_BATCH } from '../warehouse/driver.ts';
import type { TextRow } from '../warehouse/warehouse.ts';

/**
 * A statement's rows as they arrive, with the socket paused while a batch waits. The driver's own stream will not do:
 * it hangs when the connection is lost, and once destroyed it leaves the error of a killed query unheard.
 */
export class Result {
  /** The server has sent its last word on the statement. */
  isComplete = false;
  readonly #client: mysql.Connection;
  #rows: TextRow[] = [];
  #error: unknown;
  #isDiscarded = false;
  #wake = (): void => {};

  constructor(client: mysql.Connection, sql: string) {
    this.#client = client;
    const fail = (error: unknown): void => {
      this.#error ??= error;
      this.#wake();
    };
    client.once('error', fail);
    client
      .query(sql)
      .on('result', (row: unknown) => {
        if (this.#isDiscarded || !Array.isArray(row) || this.#rows.push(row) < ROWS_PER_BATCH) return;
        client.pause();
        this.#wake();
      })
      .on('error', fail)
      .on('end', () => {
        client.off('error', fail);
        this.isComplete = true;
        this.#wake();
      });
  }

  async *batches(): AsyncGenerator<TextRow[], void> {
    for (let isLast = false; !isLast; ) {
      if (!this.isComplete && !this.#error && this.#rows.length < ROWS_PER_BATCH) {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
      if (this.#error) throw this.#error;
      if (this.#isDiscarded) throw new Error('the statement was cancelled');
      isLast = this.isComplete;
      yield this.#rows.splice(0);
      this.#client.resume();
    }
  }

  /** Reads on and keeps nothing, as the connection is of no use until the result has ended. */
  discard(): void {
    this.#isDiscarded = true;
    this.#rows = [];
    this.#client.resume();
  }
}
