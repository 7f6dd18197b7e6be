import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { withoutSecrets } from '../expression/errors.ts';
import { EXIT } from './exit-codes.ts';
import { fail } from './fail.ts';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const memory = (): Option =>
  new Option('--memory <size>', 'spill to disk past this much memory, such as 2GB').env('ASSAY_MEMORY');

const timeout = (): Option =>
  new Option('--timeout <duration>', 'cancel a query that takes longer (default: 30m)').env('ASSAY_TIMEOUT');

const program = new Command('assay')
  .description('Check data where it lives, and name every bad row.')
  .version(manifest.version)
  .showHelpAfterError('Add --help to see the usage.')
  .configureOutput({ outputError: (text, write) => write(withoutSecrets(text)) })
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
  .option('--since <value>', "check only the rows past this value of the suite's watermark")
  .addOption(new Option('--explain', 'print the SQL without running it').conflicts(['report', 'breaches']))
  .addOption(timeout())
  .addOption(memory())
  .addHelpText('after', '\nExit codes: 0 passed or only warned, 1 the data failed, 2 something could not run.')
  .action(async (suites, options) => (await import('./check.ts')).checkCommand(suites, options));

function datasetCommand(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('<dataset>', 'a file, a folder, a glob in quotes, or with --source a table')
    .option('--source <source>', 'a source named in assay.yml, or a URL such as postgres://host/shop or duckdb:FILE')
    .option('--delimiter <text>', 'between fields, such as ";" or tab')
    .option('--encoding <name>', 'such as windows-1252')
    .option('--decimal <mark>', 'the decimal mark: "." or ","')
    .option('--nulls <text>', 'a value that means missing, such as NA (repeatable)', collect)
    .option('--skip <rows>', 'rows above the header')
    .option('--no-header', 'the first row is data')
    .option('--sheet <sheet>', "a workbook's sheet, by name or number")
    .option('--records <path>', 'in JSON, the dotted path of the array of records')
    .option('--mask <column>', 'show no value of this column (repeatable)', collect)
    .addOption(timeout())
    .addOption(memory());
}

datasetCommand('init', 'profile a dataset, and write a draft suite')
  .option('--out <path>', 'its file (default: <name>.yml), a folder for a whole schema, or - for standard output')
  .option('--force', 'replace files that exist')
  .addHelpText(
    'after',
    "\nWith --source, 'sales.*' drafts every table and view of a schema, and '*' those of the default one.",
  )
  .action(async (dataset, options) => (await import('./init.ts')).initCommand(dataset, options));

datasetCommand('profile', "describe a dataset's columns")
  .addOption(new Option('--format <format>', 'what to print').choices(['pretty', 'json']).default('pretty'))
  .action(async (dataset, options) => (await import('./profile.ts')).profileCommand(dataset, options));

program
  .command('demo')
  .description('check a bundled example that has some bad rows')
  .action(async () => (await import('./demo.ts')).demoCommand());

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? process.exit() : fail(error)));

program
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.passed : EXIT.couldNotRun;
    else fail(error);
  })
  // Leaving as soon as the output is written spares taking the engine apart.
  .finally(() => process.stdout.write('', () => process.stderr.write('', () => process.exit())));
