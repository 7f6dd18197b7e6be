import type { Reported } from '../results.ts';

const PRINTABLE_ASCII = /^[ -~]*$/;

/** Controls, format characters (bidi overrides among them), lone surrogates, unusual spaces and what XML forbids. */
const HIDDEN = /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\ufffe\uffff]/gu;

/** Emoji sequences, and words in Persian and Indic scripts, are spelt with joiners. */
const JOINED = /^[^\p{ASCII}\p{Cf}][\u200c\u200d][^\p{ASCII}\p{Cf}]$/u;

const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Text on one line, with every character that is invisible or could steer a terminal spelt as an escape. */
export function escapeText(text: string): string {
  if (PRINTABLE_ASCII.test(text)) return text;
  return text.replace(HIDDEN, (character: string, offset: number): string => {
    if (offset > 0 && JOINED.test(text.slice(offset - 1, offset + 2))) return character;
    const code = (character.codePointAt(0) ?? 0).toString(16);
    return SHORT_ESCAPES[character] ?? (code.length > 4 ? `\\u{${code}}` : `\\u${code.padStart(4, '0')}`);
  });
}

/** Escapes each line of a message. A tab becomes one space, so that a caret on the next line stays in place. */
export function escapeLines(text: string): string[] {
  return text.trimEnd().replaceAll('\t', ' ').split(/\r?\n/).map(escapeText);
}

/**
 * A value on one line. Text is quoted only where it could be misread: when it is empty, spells `null`, starts with a
 * quote, or has outer spaces or hidden characters. So two different texts never look the same.
 */
export function formatValue(value: Reported): string {
  if (value === null || typeof value !== 'object') {
    return typeof value === 'string' ? formatText(value) : String(value);
  }
  return escapeText(JSON.stringify(value));
}

function formatText(text: string): string {
  const isPlain = !/^$|^null$|^[ "]| $/.test(text) && escapeText(text) === text;
  return isPlain ? text : `"${escapeText(text.replace(/["\\]/g, '\\$&'))}"`;
}

/** A whole number with thousands separators, without the cost of loading `Intl`. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 row", "1,200 rows". */
export function formatCountOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** A percentage that is 0% only for none and 100% only for all. */
export function formatShare(part: number, whole: number): string {
  if (part === 0 || whole === 0) return '0%';
  if (part === whole) return '100%';
  const percent = (part / whole) * 100;
  if (percent < 0.01) return '<0.01%';
  if (percent > 99.99 && part < whole) return '>99.99%';
  return `${Number(percent.toFixed(percent < 1 || percent > 99 ? 2 : 1))}%`;
}

export function formatSeconds(seconds: number): string {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}
