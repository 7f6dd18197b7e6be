import type { QueryError as Failure } from 'trino-client';
import type { Diagnosis } from '../warehouse/driver.ts';
import { CAUSES } from '../warehouse/faults.ts';

/** A query's failure, as the coordinator reports it. */
export class TrinoError extends Error {
  readonly errorName: string;
  readonly errorType: string;

  constructor({ message, errorName, errorType }: Failure) {
    super(message ?? errorName);
    this.errorName = errorName;
    this.errorType = errorType;
  }
}

/** A reply that is not a page of a query. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, body: string) {
    // Only a short line of plain text is shown, and never a part of one: a secret that was cut would not be redacted.
    super(`HTTP ${status}${/^[^<{\n]{1,300}$/.test(body.trim()) ? `: ${body.trim()}` : ''}`);
    this.status = status;
  }
}

const NAMES: readonly (readonly [RegExp, Diagnosis])[] = [
  [/^PERMISSION_DENIED$/, CAUSES.noPrivilege],
  [/^(TABLE|SCHEMA|CATALOG)_NOT_FOUND$/, CAUSES.noTable],
  [/^READ_ONLY_VIOLATION$/, CAUSES.readOnly],
  [/^(EXCEEDED_(TIME|CPU)_LIMIT|USER_CANCELED|ADMINISTRATIVELY_\w+|ABANDONED_QUERY)$/, CAUSES.stopped],
  [
    /^(REMOTE_(TASK|HOST)_\w+|PAGE_TRANSPORT_\w+|TOO_MANY_REQUESTS_FAILED|NO_NODES_AVAILABLE|ABANDONED_TASK)$/,
    { fault: 'connection', cause: 'a worker was lost' },
  ],
  [/^SERVER_(STARTING_UP|SHUTTING_DOWN)$/, { fault: 'connection', cause: 'the server is not ready' }],
  [
    /^(SYNTAX_ERROR|TYPE_MISMATCH|(COLUMN|FUNCTION|TYPE)_NOT_FOUND|(AMBIGUOUS|MISSING|DUPLICATE|EXPRESSION_NOT)_\w+)$/,
    { fault: 'query' },
  ],
  [/^(COMPILER_ERROR|QUERY_\w+|INVALID_VIEW|VIEW_IS_STALE|\w*TRANSACTION\w*)$/, { fault: 'query' }],
];

export function diagnose(error: unknown): Diagnosis | undefined {
  if (error instanceof HttpError) {
    if (error.status === 401) return CAUSES.signIn;
    if (error.status === 403) return { fault: 'connection', cause: 'the server does not let this user sign in' };
    return { fault: 'connection', cause: 'the reply is not that of a working Trino coordinator' };
  }
  if (!(error instanceof TrinoError)) return undefined;
  const [, known] = NAMES.find(([pattern]) => pattern.test(error.errorName)) ?? [];
  return known ?? { fault: error.errorType === 'INSUFFICIENT_RESOURCES' ? 'query' : 'data' };
}
