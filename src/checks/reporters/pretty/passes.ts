import type { CheckResult } from '../../results.ts';
import { escapeText } from '../format.ts';
import { flow, measureFor, truncate } from '../text-width.ts';
import { andMore, findings, STATUS_MARKS } from '../wording.ts';
import { hanging, statusMark, type Terminal } from './terminal.ts';

const MOST_WITH_FINDINGS = 12;
const MOST_LINES_OF_NAMES = 4;
/** Names wrap even where the width is unlimited, or one line would hold them all. */
const WIDEST_LINE_OF_NAMES = 120;
const GAP = '   ';

/** Passing checks in a bounded number of lines: one each for those with something to say, then the others' names. */
export async function passLines(passes: CheckResult[], terminal: Terminal): Promise<string[]> {
  const { colors, width } = terminal;
  const mark = `${statusMark('pass', terminal)} `;
  const measured = passes.filter((result) => findings(result).length > 0).slice(0, MOST_WITH_FINDINGS);
  const measuredLines = await Promise.all(
    measured.map((result) =>
      hanging(mark, 2, `${escapeText(result.name)}: ${findings(result).join(' · ')}`, width, String),
    ),
  );
  const others = passes.filter((result) => !measured.includes(result));
  const nameLines = await flowNames(others, Math.min(width, WIDEST_LINE_OF_NAMES));
  const more = andMore(others.length, nameLines.flat().length);
  return [
    ...measuredLines.flat(),
    ...nameLines.map((names) => names.map((name) => mark + name.slice(2)).join(GAP)),
    ...(more === null ? [] : [colors.dim(`${more} passed`)]),
  ];
}

async function flowNames(results: CheckResult[], width: number): Promise<string[][]> {
  const names = results.map((result) => `${STATUS_MARKS.pass} ${escapeText(result.name)}`);
  const measure = await measureFor(names);
  const fitted = names.map((name) => truncate(name, width, measure, false));
  return flow(fitted, GAP, width, measure).slice(0, MOST_LINES_OF_NAMES);
}
