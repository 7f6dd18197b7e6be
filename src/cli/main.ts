#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { EXIT, fail } from './exit.ts';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const memory = (): Option =>
  new Option('--memory <size>', 'spill to disk past this much memory, such as 2GB').env('ASSAY_MEMORY');

const program = new Command('assay')
  .description('Check data where it lives, and name every bad row.')
  .version(manifest.version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();

program
  .command('check')
  .description('run suites of checks')
  .argument('<suites...>', 'suite files, or folders of them')
  .addOption(new Option('--format <format>', 'what to print').choices(['pretty', 'json', 'junit']).default('pretty'))
  .option('--report <file>', 'also write an HTML report')
  .option('--breaches <folder>', 'export every bad row as CSV')
  .option('--param <name=value>', 'set a parameter (repeatable)', collect)
  .option('--tag <tag>', 'run only the checks with this tag (repeatable)', collect)
  .option('--now <time>', 'the time to judge freshness by, in ISO 8601')
  .addOption(memory())
  .addHelpText('after', '\nExit codes: 0 passed or only warned, 1 the data failed, 2 something could not run.')
  .action(async (suites, options) => (await import('./check.ts')).checkCommand(suites, options));

program
  .command('demo')
  .description('check a bundled example that has some bad rows')
  .action(async () => (await import('./demo.ts')).demoCommand());

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? process.exit() : fail(error)));

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.passed : EXIT.couldNotRun;
  else fail(error);
});
