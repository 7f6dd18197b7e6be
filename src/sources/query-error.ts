import { AssayError } from '../expression/errors.ts';

/**
 * Why a query failed. `data` is any fault that may have come from a value, which its message may then quote. `query`
 * is about its text, a privilege or the machine. `connection` covers signing in, a lost link and a lost worker.
 */
export type Fault = 'query' | 'data' | 'timeout' | 'connection';

/** A query that an engine refused or could not finish. */
export class QueryError extends AssayError {
  readonly fault: Fault;

  constructor(message: string, fault: Fault, options?: ErrorOptions) {
    super(message, options);
    this.fault = fault;
  }

  /** For masked data. */
  withoutValues(): AssayError {
    if (this.fault !== 'data') return this;
    return new AssayError('the query failed on a value. The details are withheld, as they might show a masked one');
  }
}
