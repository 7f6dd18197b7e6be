import { Argument, Command, InvalidArgumentError } from 'commander';

const MODES = ['peers', 'shapes', 'kinds', 'scale', 'servers', 'server-kinds'] as const;

/** Below this the rarest planted faults may be absent, and the expected exit codes would not hold. */
const LEAST_ROWS = 20_000;

export interface Options {
  mode: (typeof MODES)[number];
  rows?: number;
  runs?: number;
  only?: string[];
  venv?: string;
}

export function parseOptions(): Options {
  const program = new Command('npm run bench --')
    .description('Times whole processes, and prints a Markdown table. Data is kept in bench/.work.')
    .addArgument(new Argument('[mode]', 'what to time').choices(MODES).default('peers'))
    .option('--rows <count>', 'rows of the large inputs (default: 10 million; for scale, 100)', atLeast(LEAST_ROWS))
    .option('--runs <count>', 'timed runs of each command, of which the median is shown', atLeast(1))
    .option(
      '--only <name...>',
      'only the cases with this name, format or both: uuid-keys, csv, uuid-keys-csv, postgres',
    )
    .option('--venv <folder>', 'a Python environment that already has the peers')
    .parse();
  return { ...program.opts(), mode: program.processedArgs[0] };
}

function atLeast(least: number): (text: string) => number {
  return (text) => {
    const count = Number(text);
    if (Number.isSafeInteger(count) && count >= least) return count;
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
  };
}

export function selected<Case extends { name: string; format: string }>(cases: Case[], { only }: Options): Case[] {
  if (!only) return cases;
  const namesOf = ({ name, format }: Case): string[] => [name, format, `${name}-${format}`];
  const stray = only.find((wanted) => !cases.flatMap(namesOf).includes(wanted));
  if (stray !== undefined)
    throw new Error(
      `no case is named "${stray}". There are: ${[...new Set(cases.map(({ name }) => name))].join(', ')}`,
    );
  return cases.filter((candidate) => namesOf(candidate).some((name) => only.includes(name)));
}
