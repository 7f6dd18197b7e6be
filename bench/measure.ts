import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { inWork } from './paths.ts';

export interface Contender {
  readonly name: string;
  readonly command: readonly string[];
  readonly exitCodes: readonly number[];
  /** Undoes what an earlier run left behind. It is not timed. */
  reset?(): void;
  /** Throws if the standard output is not a right answer. */
  verify?(output: string): void;
}

export interface Cost {
  readonly seconds: number;
  readonly peakBytes: number;
}

const GNU_TIME = process.platform === 'darwin' ? 'gtime' : 'time';

/** The same for all, so that no variable of the caller's shell tunes or slows one of them. */
const ENVIRONMENT = { PATH: process.env.PATH, HOME: process.env.HOME, SODA_CORE_TELEMETRY_ENABLED: 'false' };

/** Each contender's median cost. They take turns, so that a slow spell of the machine falls on all alike. */
export function measure(contenders: readonly Contender[], runs: number, { warmUp = true } = {}): Cost[] {
  if (warmUp) contenders.forEach(runOnce);
  const rounds = Array.from({ length: runs }, () => contenders.map(runOnce));
  return contenders.map((_, i) => {
    const costs = rounds.flatMap((round) => round[i] ?? []);
    return {
      seconds: median(costs.map(({ seconds }) => seconds)),
      peakBytes: median(costs.map(({ peakBytes }) => peakBytes)),
    };
  });
}

export function requireGnuTime(): void {
  if (spawnSync(GNU_TIME, ['--version']).status !== 0)
    throw new Error('GNU time is needed: "apt-get install time" or "brew install gnu-time"');
}

function runOnce({ name, command, exitCodes, reset, verify }: Contender): Cost {
  reset?.();
  mkdirSync(inWork(), { recursive: true });
  const usage = inWork('usage.txt');
  const { status, stdout, stderr, error } = spawnSync(
    GNU_TIME,
    ['--quiet', '--format=%e %M', `--output=${usage}`, ...command],
    { cwd: inWork(), env: ENVIRONMENT, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: ['ignore', 'pipe', 'pipe'] },
  );
  if (error) throw error;
  try {
    // A report says more about what went wrong than its exit code does.
    if (stdout !== '' || exitCodes.includes(status ?? -1)) verify?.(stdout);
    if (!exitCodes.includes(status ?? -1)) throw new Error(`exit code ${status}, not ${exitCodes.join(' or ')}`);
  } catch (fault) {
    throw new Error(`${name}: ${(fault as Error).message}\n${command.join(' ')}\n${stderr}`.trim());
  }
  const [seconds = Number.NaN, kibibytes = Number.NaN] = readFileSync(usage, 'utf8').split(' ').map(Number);
  return { seconds, peakBytes: kibibytes * 1024 };
}

function median(values: readonly number[]): number {
  const middle = values.toSorted((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}
