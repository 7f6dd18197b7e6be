/** How many terminal columns a line of escaped text takes. */
export type Measure = (text: string) => number;

/** Anything but Latin-1 and the reports' own marks, all of which take one column each. */
const MAYBE_WIDE = /[^ -ÿ…✓✗]/;

/** A measure that is right for `texts`. `string-width` is slow to import, so it is loaded only if they need it. */
export async function measureFor(texts: string[]): Promise<Measure> {
  if (!texts.some((text) => MAYBE_WIDE.test(text))) return (text: string): number => text.length;
  const { default: stringWidth } = await import('string-width');
  return (text: string): number => (MAYBE_WIDE.test(text) ? stringWidth(text) : text.length);
}

/** Shortens text to `width`. With `keepEnd` the cut is in the middle: paths and padded values differ at the end. */
export function truncate(text: string, width: number, measure: Measure, keepEnd: boolean): string {
  if (measure(text) <= width) return text;
  const end = keepEnd ? fittingEnd(text, Math.floor((width - 1) / 2), measure) : '';
  return `${fittingStart(text, width - 1 - measure(end), measure)}…${end}`;
}

/** Breaks text at spaces into lines of at most `width`. A longer word, such as a path, stays whole. */
export async function wrap(text: string, width: number): Promise<string[]> {
  if (text.length * 2 <= width) return [text];
  return flow(text.split(' '), ' ', width, await measureFor([text])).map((words) => words.join(' '));
}

/** Deals items into lines that fit `width` once joined by `separator`. */
export function flow(items: string[], separator: string, width: number, measure: Measure): string[][] {
  const lines: string[][] = [];
  let used = 0;
  for (const item of items) {
    const line = lines.at(-1);
    used += separator.length + measure(item);
    if (line && used <= width) {
      line.push(item);
    } else {
      lines.push([item]);
      used = measure(item);
    }
  }
  return lines;
}

function fittingStart(text: string, width: number, measure: Measure): string {
  let kept = '';
  for (const character of text) {
    if (measure(kept + character) > width || kept.length > width * 8) break;
    kept += character;
  }
  return kept;
}

function fittingEnd(text: string, width: number, measure: Measure): string {
  let kept = '';
  for (const character of [...text.slice(-2 * width - 2)].slice(-width - 1).reverse()) {
    if (measure(character + kept) > width) break;
    kept = character + kept;
  }
  return kept;
}
