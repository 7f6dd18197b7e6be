import picocolors from 'picocolors';
import type { Reported } from '../../sources/reported.ts';
import { escapeText, formatCount, formatCountOf, formatShare, formatValue } from '../reporters/format.ts';
import { hanging } from '../reporters/pretty/terminal.ts';
import { type Bin, type ColumnProfile, type Counted, contentOf, type Profile } from './facts.ts';

type Colors = ReturnType<typeof picocolors.createColors>;

const BARS = '▁▂▃▄▅▆▇█';
const LISTED = 5;
const LONGEST_SHOWN = 32;
const LABEL_WIDTH = 13;

/** The profile for a terminal, ending in a newline. */
export async function prettyProfile(profile: Profile, style: { color: boolean; width: number }): Promise<string> {
  const colors = picocolors.createColors(style.color);
  const { dataset, rows, columns, malformedLines, notes } = profile;
  const size = `${formatCountOf(rows, 'row')} · ${formatCountOf(columns.length, 'column')}`;
  const malformed = malformedLines > 0 ? ` · ${colors.red(formatCountOf(malformedLines, 'malformed line'))}` : '';
  const lines = [`${colors.bold(escapeText(dataset))}  ${size}${malformed}`];
  for (const note of notes) lines.push(...(await hanging('  ', 2, escapeText(note), style.width, colors.dim)));
  for (const column of columns) {
    lines.push('', heading(column, rows, colors));
    for (const [label, text] of details(column, rows - column.missing)) {
      const lead = colors.dim(`  ${label}`.padEnd(LABEL_WIDTH));
      lines.push(
        ...(await hanging(lead, LABEL_WIDTH, text, style.width, label === 'problem' ? colors.yellow : String)),
      );
    }
  }
  if (columns.some(({ approximate }) => approximate.length > 0))
    lines.push('', colors.dim('~ estimated from a sample, as the column has very many distinct values'));
  return `${lines.join('\n')}\n`;
}

function heading(column: ColumnProfile, rows: number, { bold, cyan, yellow }: Colors): string {
  const { name, type, looksLike, missing, blank, unconvertible, distinct, approximate, masked } = column;
  const fault = (count: number, what: string): string | false =>
    count > 0 && yellow(`${formatCount(count)} ${what} (${formatShare(count, rows)})`);
  const facts = [
    cyan(looksLike ? `${looksLike} as ${type}` : type),
    `${approximate.includes('distinct') ? '~' : ''}${formatCount(distinct)} distinct`,
    fault(missing, 'missing') || 'none missing',
    fault(blank, 'blank'),
    fault(unconvertible, `not ${contentOf(column)}`),
    masked && 'masked',
  ];
  return `${bold(formatValue(name))}  ${facts.filter(Boolean).join(' · ')}`;
}

function details(column: ColumnProfile, present: number): [label: string, text: string][] {
  const { problem, min, max, mean, stddev, quartiles, histogram, lengths, commonest = [], shapes } = column;
  const about = column.approximate.length > 0 ? '~' : '';
  const listed = (items: Counted[] = []): string =>
    items
      .slice(0, LISTED)
      .map(
        ({ value, rows }) =>
          `${shown(value)} (${about}${rows < present / 100 ? formatCountOf(rows, 'row') : formatShare(Math.min(rows, present), present)})`,
      )
      .join(' · ');
  const moments = Object.entries({ mean, 'standard deviation': stddev }).flatMap(([label, value]) =>
    value === undefined ? [] : ` · ${label} ${brief(value)}`,
  );
  const repeated = commonest.filter(({ rows }) => rows > 1 || column.distinct <= LISTED);
  const all: [string, string | undefined][] = [
    ['problem', problem && escapeText(problem)],
    ['range', min === undefined ? '' : `${shown(min)} to ${shown(max ?? null)}${moments.join('')}`],
    ['quartiles', quartiles?.map((value) => `${about}${shown(value)}`).join(' · ')],
    ['histogram', histogram && histogram.length > 1 ? `${about}${sparkline(histogram)}` : ''],
    [
      'length',
      shapes && lengths && (lengths.min === lengths.max ? `${lengths.min}` : `${lengths.min} to ${lengths.max}`),
    ],
    repeated.length > 0
      ? ['commonest', listed(repeated)]
      : [
          'examples',
          shapes &&
            commonest
              .slice(0, 3)
              .map(({ value }) => shown(value))
              .join(' · '),
        ],
    ['shapes', column.distinct > LISTED ? listed(shapes) : ''],
    ['others', listed(column.commonestUnconvertible)],
  ];
  return all.filter((detail): detail is [string, string] => Boolean(detail[1]));
}

function shown(value: Reported): string {
  const characters = [...formatValue(value)];
  const isCut = characters.length > LONGEST_SHOWN && !/^-?[\d.]{1,40}$/.test(characters.join(''));
  return isCut ? `${characters.slice(0, LONGEST_SHOWN - 1).join('')}…` : characters.join('');
}

function brief(value: number | string): number | string {
  return typeof value === 'string' ? value : Number(Math.abs(value) < 100 ? value.toPrecision(4) : value.toFixed(1));
}

/** An empty bin is a dot, so that a single outlier still shows as a bar. */
function sparkline(bins: readonly Bin[]): string {
  const tallest = Math.max(...bins.map(({ rows }) => rows));
  return bins.map(({ rows }) => (rows === 0 ? '·' : BARS[Math.ceil((rows / tallest) * BARS.length) - 1])).join('');
}
