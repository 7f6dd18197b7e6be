import path from 'node:path';
import { checkCommand } from './check.ts';
import { EXIT } from './exit-codes.ts';

/** The morning after the example's last order, so that its report is the same on any day. */
const EXAMPLE_NOW = '2026-03-16T08:00:00Z';

export async function demoCommand(): Promise<void> {
  // Relative to the bundle in dist/.
  const suite = path.relative('.', path.join(import.meta.dirname, '..', 'examples', 'orders', 'orders.yml'));
  await checkCommand([suite], { format: 'pretty', now: EXAMPLE_NOW });
  if (process.exitCode !== EXIT.failed) return;
  process.exitCode = EXIT.passed;
  process.stdout.write(
    `\nThe example is meant to fail. Its checks are in ${suite}.\nFor your own data, start with: assay init FILE\n`,
  );
}
