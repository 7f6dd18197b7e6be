import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { RunResult } from '../checks/results.ts';
import { AssayError } from '../expression/errors.ts';
import { parseTime, toDate } from '../expression/time.ts';
import { EXIT } from './exit-codes.ts';
import { interactively, outputStyle } from './terminal.ts';

export interface CheckFlags {
  format: 'pretty' | 'json' | 'junit';
  report?: string;
  breaches?: string;
  param?: string[];
  tag?: string[];
  now?: string;
  since?: string;
  explain?: boolean;
  memory?: string;
  timeout?: string;
}

export async function checkCommand(inputs: string[], flags: CheckFlags): Promise<void> {
  const params = Object.fromEntries((flags.param ?? []).map(parseParameter));
  const now = flags.now === undefined ? undefined : parseNow(flags.now);
  if (flags.report !== undefined && !/\.html?$/i.test(flags.report))
    throw new AssayError(`--report writes HTML, so its file must end in .html, unlike ${flags.report}`);

  if (flags.explain)
    return (await import('./explain.ts')).explainCommand(inputs, { ...flags, params, tags: flags.tag, now });

  const run = await interactively(flags, async (engine, onProgress) => {
    // Loaded here, while the engine starts on another thread.
    const [{ loadSuites }, { runSuites }] = await Promise.all([
      import('../checks/suite/load.ts'),
      import('../checks/run/run.ts'),
    ]);
    return runSuites(engine, loadSuites(inputs, { params, tags: flags.tag }), {
      now,
      since: flags.since,
      breaches: flags.breaches,
      onProgress,
    });
  });

  process.exitCode = { pass: EXIT.passed, warn: EXIT.passed, fail: EXIT.failed, error: EXIT.couldNotRun }[run.status];
  process.stdout.write(await render(run, flags.format));
  if (flags.report === undefined) return;
  const { htmlReport } = await import('../checks/reporters/html/report.ts');
  mkdirSync(path.dirname(flags.report), { recursive: true });
  writeFileSync(flags.report, htmlReport(run));
}

async function render(run: RunResult, format: CheckFlags['format']): Promise<string> {
  if (format === 'json') return `${JSON.stringify(run, null, 2)}\n`;
  if (format === 'junit') return (await import('../checks/reporters/junit.ts')).junitReport(run);
  return (await import('../checks/reporters/pretty.ts')).prettyReport(run, outputStyle());
}

function parseParameter(assignment: string): [string, string] {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || value === undefined) throw new AssayError(`--param takes NAME=VALUE, not "${assignment}"`);
  return [name, value];
}

function parseNow(text: string): Date {
  const time = parseTime(text);
  if (time === undefined) throw new AssayError(`--now takes a time such as 2026-03-01T09:30:00Z, not "${text}"`);
  return toDate(time);
}
