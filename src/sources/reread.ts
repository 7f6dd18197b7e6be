import { AssayError } from '../expression/errors.ts';

/** Thrown by planning, which is synchronous, when it needs to know more of the data. `prepare` finds that out. */
export class Reread extends Error {
  readonly prepare: () => Promise<void>;

  constructor(prepare: () => Promise<void>) {
    super('more of the data must be read first');
    this.prepare = prepare;
  }
}

class Replan extends Error {}

interface Recoverable {
  /** Learns from a failed query, and says whether to plan and run again. */
  recover(error: Error): Promise<boolean>;
}

/** Work on tables that learn as they are read. Whenever one does, every plan made so far is out of date. */
export class Attempts {
  readonly #tables: Recoverable[] = [];

  watch<T extends Recoverable>(table: T): T {
    this.#tables.push(table);
    return table;
  }

  /** Repeats `attempt` until it needs no further look at the tables. Each look is taken once, so this ends. */
  async settle<T>(attempt: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        const outcome = await this.isolate(attempt);
        if (outcome instanceof AssayError) throw outcome;
        return outcome;
      } catch (error) {
        if (!(error instanceof Replan)) throw error;
      }
    }
  }

  /** Inside `settle`: a part of the attempt whose fault is returned, so that it leaves the other parts intact. */
  async isolate<T>(part: () => Promise<T>): Promise<T | AssayError> {
    try {
      return await part();
    } catch (error) {
      if (!(error instanceof Reread || error instanceof AssayError)) throw error;
      return this.isolate(async () => {
        if (error instanceof Reread) await error.prepare();
        else if (!(await this.#recover(error))) return error;
        throw new Replan();
      });
    }
  }

  async #recover(error: Error): Promise<boolean> {
    for (const table of this.#tables) if (await table.recover(error)) return true;
    return false;
  }
}
