import { escapeLines } from '../checks/reporters/format.ts';
import { AssayError, withoutSecrets } from '../expression/errors.ts';
import { EXIT } from './exit-codes.ts';

/** A user's fault is shown as its message. Anything else is a fault in Assay, and keeps its stack for the report. */
export function fail(error: unknown): void {
  const isSystemError = error instanceof Error && 'syscall' in error;
  const text =
    error instanceof AssayError || isSystemError
      ? error.message
      : `unexpected error: ${(error as Error).stack ?? error}`;
  process.stderr.write(
    `${[escapeLines(withoutSecrets(text))]
      .flat()
      .map((line, i) => (i === 0 ? `assay: ${line}` : line))
      .join('\n')}\n`,
  );
  process.exitCode = EXIT.couldNotRun;
}
