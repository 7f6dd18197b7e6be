import type { CheckResult, SuiteResult } from '../../results.ts';
import { type Evidence, groupEvidence, type Role, sampleEvidence, withoutContext } from '../evidence.ts';
import { escapeText } from '../format.ts';
import { type Cell, type Paint, renderTable, type TableColumn } from '../table.ts';
import { findings, STATUS_LABELS } from '../wording.ts';
import { errorLines, hanging, indented, inset, statusMark, statusPaint, type Terminal } from './terminal.ts';

const SHOWN_ROWS = 5;
const LABEL_WIDTH = 10;

/** A check that did not pass: what was expected, what was found, and where. */
export async function problemLines(suite: SuiteResult, result: CheckResult, terminal: Terminal): Promise<string[]> {
  const body = inset(terminal, 2);
  const paint = statusPaint(result.status, terminal);
  const lines = [
    ...(await labelled('expected', escapeText(result.expected), body)),
    ...(await labelled('found', findings(result).join(' · '), body)),
    ...(result.error === null ? [] : await errorLines(result.error, body)),
    ...(await evidenceLines(groupEvidence(result, SHOWN_ROWS), paint, body)),
    ...(await evidenceLines(withoutContext(sampleEvidence(suite, result, SHOWN_ROWS)), paint, body)),
  ];
  return [...(await titleLines(result, terminal)), ...indented(lines, 2)];
}

async function titleLines(result: CheckResult, terminal: Terminal): Promise<string[]> {
  const severity = result.severity === 'major' ? '' : `, ${result.severity}`;
  const label = STATUS_LABELS[result.status].toLowerCase() + severity;
  const mark = `${statusMark(result.status, terminal)} `;
  const room = terminal.width - label.length - 2;
  const lines = await hanging(mark, 2, escapeText(result.name), room, terminal.colors.bold);
  return lines.with(-1, `${lines.at(-1)}  ${statusPaint(result.status, terminal)(label)}`);
}

async function labelled(label: string, text: string, { colors, width }: Terminal): Promise<string[]> {
  return text === '' ? [] : hanging(colors.dim(label.padEnd(LABEL_WIDTH)), LABEL_WIDTH, text, width, String);
}

async function evidenceLines(evidence: Evidence, paintChecked: Paint, terminal: Terminal): Promise<string[]> {
  if (evidence.rows.length === 0 || evidence.columns.length === 0) return [];
  const { dim, italic } = terminal.colors;
  const firstOwn = evidence.columns.findIndex(({ role }) => role === 'record');
  const columns = evidence.columns.map(
    ({ heading, role }, index): TableColumn => ({
      heading,
      align: role === 'position' ? 'right' : 'left',
      keepEnd: role !== 'remark',
      optional: role === 'record' && index !== firstOwn,
    }),
  );
  const paints: Partial<Record<Role, Paint>> = { checked: paintChecked, file: dim, position: dim };
  const rows = evidence.rows.map((row) =>
    evidence.columns.map(({ role }, index): Cell => {
      const paint = paints[role] ?? String;
      const text = row[index];
      return typeof text === 'string' ? { text, paint } : { text: 'null', paint: (shown) => italic(paint(shown)) };
    }),
  );
  const table = await renderTable({ columns, rows }, { width: terminal.width, paintHeading: dim });
  return ['', ...table, ...(evidence.more === null ? [] : [dim(evidence.more)])];
}
