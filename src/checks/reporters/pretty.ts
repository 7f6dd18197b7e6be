import picocolors from 'picocolors';
import type { RunResult, SuiteResult } from '../results.ts';
import { escapeText, formatCountOf, formatSeconds } from './format.ts';
import { problemsOf, tally, withStatus } from './outline.ts';
import { passLines } from './pretty/passes.ts';
import { problemLines } from './pretty/problem.ts';
import { errorLines, hanging, indented, inset, statusMark, statusPaint, type Terminal } from './pretty/terminal.ts';
import { measureFor, wrap } from './text-width.ts';
import { describeCount, STATUS_LABELS, STATUS_MARKS, suiteFacts, totalSeconds } from './wording.ts';

/** The run for a terminal, ending in a newline. `width` may be `Infinity`. */
export async function prettyReport(
  run: RunResult,
  { color = false, width = 160 }: { color?: boolean; width?: number } = {},
): Promise<string> {
  const terminal: Terminal = { colors: picocolors.createColors(color), width };
  const suites = await Promise.all(run.suites.map((suite) => suiteLines(suite, terminal)));
  return `${separated([...suites, [summaryLine(run, terminal)]]).join('\n')}\n`;
}

function separated(blocks: string[][]): string[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, index) => (index === 0 ? block : ['', ...block]));
}

async function suiteLines(suite: SuiteResult, terminal: Terminal): Promise<string[]> {
  const { dim } = terminal.colors;
  const body = inset(terminal, 2);
  const notes = await Promise.all(suite.notes.map((note) => hanging('  ', 2, escapeText(note), terminal.width, dim)));
  const blocks = suite.error === null ? await resultBlocks(suite, body) : [await unreadLines(suite, suite.error, body)];
  const exports = suite.exports.map((path) => `${dim('Bad rows written to')} ${escapeText(path)}`);
  const watermark = suite.watermark ? [`${dim('Next run: --since')} ${escapeText(suite.watermark)}`] : [];
  return separated([
    [...(await headingLines(suite, terminal)), ...notes.flat()],
    ...[...blocks, [...exports, ...watermark]].map((block) => indented(block, 2)),
  ]);
}

async function headingLines(suite: SuiteResult, { colors, width }: Terminal): Promise<string[]> {
  const name = escapeText(suite.name);
  const facts = suiteFacts(suite).join(' · ');
  const measure = await measureFor([name, facts]);
  if (measure(`${name}  ${facts}`) <= width) return [`${colors.bold(name)}  ${facts}`];
  return [...(await wrap(name, width)).map(colors.bold), ...indented(await wrap(facts, width - 2), 2)];
}

async function resultBlocks(suite: SuiteResult, terminal: Terminal): Promise<string[][]> {
  const problems = problemsOf(suite.results).map((result) => problemLines(suite, result, terminal));
  return Promise.all([...problems, passLines(withStatus(suite.results, 'pass'), terminal)]);
}

async function unreadLines(suite: SuiteResult, error: string, terminal: Terminal): Promise<string[]> {
  const title = `${statusMark('error', terminal)} ${terminal.colors.bold('The dataset could not be read')}`;
  const count = terminal.colors.dim(`${formatCountOf(suite.results.length, 'check')} did not run`);
  return [title, ...indented([...(await errorLines(error, inset(terminal, 2))), count], 2)];
}

function summaryLine(run: RunResult, terminal: Terminal): string {
  const { bold, dim } = terminal.colors;
  const counts = tally(run.suites.flatMap((suite) => suite.results));
  const verdict = statusPaint(run.status, terminal)(bold(`${STATUS_MARKS[run.status]} ${STATUS_LABELS[run.status]}`));
  const phrases = counts.map((count) => statusPaint(count.status, terminal)(describeCount(count)));
  return `${verdict}  ${phrases.join(', ') || 'no checks ran'} ${dim(`· ${formatSeconds(totalSeconds(run))}`)}`;
}
