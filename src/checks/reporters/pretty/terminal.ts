import type picocolors from 'picocolors';
import type { Status } from '../../results.ts';
import { escapeLines } from '../format.ts';
import type { Paint } from '../table.ts';
import { wrap } from '../text-width.ts';
import { STATUS_MARKS } from '../wording.ts';

export interface Terminal {
  colors: ReturnType<typeof picocolors.createColors>;
  width: number;
}

const STATUS_COLORS = { error: 'magenta', fail: 'red', warn: 'yellow', no_data: 'yellow', pass: 'green' } as const;

const CARET_LINE = /^[ |]*\^[\^~]* *$/;

export function statusPaint(status: Status, terminal: Terminal): Paint {
  return terminal.colors[STATUS_COLORS[status]];
}

export function statusMark(status: Status, terminal: Terminal): string {
  return statusPaint(status, terminal)(STATUS_MARKS[status]);
}

export function indented(lines: string[], spaces: number): string[] {
  return lines.map((line) => (line === '' ? '' : ' '.repeat(spaces) + line));
}

/** Escaped text wrapped to `width`, after a lead such as a mark or a label that takes `leadWidth` columns. */
export async function hanging(
  lead: string,
  leadWidth: number,
  text: string,
  width: number,
  paint: Paint,
): Promise<string[]> {
  const [first, ...rest] = (await wrap(text, width - leadWidth)).map(paint);
  return [`${lead}${first}`, ...indented(rest, leadWidth)];
}

/** An error behind a rule. A caret and the line that it points into are never wrapped, so they stay together. */
export async function errorLines(error: string, terminal: Terminal): Promise<string[]> {
  const lines = escapeLines(error);
  const wrapped = await Promise.all(
    lines.map((line, index) =>
      CARET_LINE.test(line) || CARET_LINE.test(lines[index + 1] ?? '') ? [line] : wrap(line, terminal.width - 2),
    ),
  );
  return wrapped.flat().map((line) => `${statusPaint('error', terminal)('│')} ${line}`.trimEnd());
}

/** The same terminal, for content that will be indented. */
export function inset(terminal: Terminal, spaces: number): Terminal {
  return { ...terminal, width: terminal.width - spaces };
}
