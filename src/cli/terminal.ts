import type { SingleBar } from 'cli-progress';
import { escapeText } from '../checks/reporters/format.ts';
import type { OnProgress } from '../checks/run/progress.ts';
import { Engine, type EngineOptions } from '../sources/engine.ts';

/** How standard output should look: plain and unwrapped in a pipe, and without colour under NO_COLOR. */
export function outputStyle(): { color: boolean; width: number } {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isTerminal = process.stdout.isTTY === true;
  const color = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : isTerminal && TERM !== 'dumb');
  return { color, width: (isTerminal && process.stdout.columns) || 160 };
}

/** Runs long work as a terminal's user expects: with a progress bar, and stopping at once on Ctrl-C, on servers too. */
export async function interactively<T>(
  { memory, timeout }: Pick<EngineOptions, 'memory' | 'timeout'>,
  work: (engine: Engine, onProgress: OnProgress | undefined) => Promise<T>,
): Promise<T> {
  const engine = new Engine({ memory, timeout });
  const bar = process.stderr.isTTY ? new ProgressBar() : undefined;
  let stopping: Promise<void> | undefined;
  const tidy = (): void => {
    bar?.clear();
    engine.removeFiles();
    process.off('SIGINT', stop).off('SIGTERM', stop).off('exit', tidy);
  };
  const stop = (signal: NodeJS.Signals): void => {
    tidy();
    // With no listener left the signal ends the process, without waiting for the engine's threads.
    stopping = engine.cancel().finally(() => process.kill(process.pid, signal));
  };
  process.on('SIGINT', stop).on('SIGTERM', stop).on('exit', tidy);
  try {
    return await work(engine, bar?.update);
  } finally {
    // A run that was interrupted reports nothing.
    await stopping;
    await engine.disconnect();
    tidy();
  }
}

/** Appears on standard error only once the work has gone on for a while. */
class ProgressBar {
  readonly #started = performance.now();
  #bar: SingleBar | undefined;
  #isLoading = false;
  #isCleared = false;

  readonly update: OnProgress = ({ name, step, fraction = 0 }) => {
    const label = `${escapeText(name)}: ${step}`;
    this.#bar?.update(Math.round(fraction * 100), { label });
    if (this.#isLoading || performance.now() - this.#started < 500) return;
    this.#isLoading = true;
    void import('cli-progress').then(({ default: { SingleBar, Presets } }) => {
      if (this.#isCleared) return;
      this.#bar = new SingleBar(
        {
          format: '{bar} {percentage}%  {duration_formatted}  {label}',
          barsize: 24,
          clearOnComplete: true,
          linewrap: true,
        },
        Presets.shades_classic,
      );
      this.#bar.start(100, Math.round(fraction * 100), { label });
    });
  };

  clear(): void {
    this.#isCleared = true;
    this.#bar?.stop();
    this.#bar = undefined;
  }
}
