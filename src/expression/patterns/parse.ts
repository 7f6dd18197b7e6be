import { charactersMatching, unionOf } from './characters.ts';
import { choiceOf, type Pattern, type Place, sequenceOf } from './tree.ts';

const ESCAPE = String.raw`\\(?:[pPx]\{[^}]*\}|[pP].|x..|[0-7]{1,3}|.)`;
const MEMBER = `(?:${ESCAPE}|.)`;
/** A range is read whole, because `[:` at its end opens no named class. A `]` that comes first is a member. */
const CLASS_PART = String.raw`(?:\[:\^?[a-z]+:\]|\\[dDsSwW]|\\[pP](?:\{[^}]*\}|.)|${MEMBER}(?:-(?!\])${MEMBER})?)`;
const COUNT = '(?:0|[1-9][0-9]*)';

const TOKEN = new RegExp(
  [
    String.raw`\\Q(?<quoted>.*?)(?:\\E|$)`,
    String.raw`\(\?(?<flags>[imsU-]*)(?<scope>[:)])`,
    String.raw`(?<capture>\((?:\?P?<\w+>)?)`,
    String.raw`(?<times>[*+?]|\{${COUNT}(?:,${COUNT}?)?\})(?<reversed>\?)?`,
    String.raw`\[\^?${CLASS_PART}+?\]`,
    MEMBER,
  ].join('|'),
  'gsu',
);

const ANCHORS: Record<string, readonly [usually: Place, multiline?: Place]> = {
  '^': ['textStart', 'lineStart'],
  $: ['textEnd', 'lineEnd'],
  '\\A': ['textStart'],
  '\\z': ['textEnd'],
  '\\b': ['wordEdge'],
  '\\B': ['notWordEdge'],
};

function boundsOf(times: string): { min: number; max: number } {
  const counts = { '*': '0,', '+': '1,', '?': '0,1' }[times] ?? times.slice(1, -1);
  const [min, max = min] = counts.split(',');
  return { min: Number(min), max: max === '' ? Infinity : Number(max) };
}

/** The flags in force after a change such as `i-s`. */
function changed(flags: string, change: string): string {
  const [on = '', off = ''] = change.split('-');
  return [...new Set(flags + on)].filter((flag) => !off.includes(flag)).join('');
}

function literalOf(character: string, flags: string): Pattern {
  const point = character.codePointAt(0) as number;
  if (flags.includes('i')) return atomOf(`\\x{${point.toString(16)}}`, flags);
  return { kind: 'character', among: unionOf([[point, point]]) };
}

function atomOf(token: string, flags: string): Pattern {
  const [usually, multiline] = ANCHORS[token] ?? [];
  if (usually) return { kind: 'anchor', at: (flags.includes('m') && multiline) || usually };
  if (!/^[\\[.]/.test(token)) return literalOf(token, flags);
  return { kind: 'character', among: charactersMatching(`(?${flags}:${token})`) };
}

/** Reads a pattern that is known to be valid RE2. Only the group numbered `captured` still captures. */
export function parsePattern(source: string, captured = 0): Pattern {
  const tokens = source.matchAll(TOKEN);
  let groups = 0;

  /** Reads up to the end of the group. A change of flags lasts that long, through later alternatives too. */
  function readGroup(flags: string): Pattern {
    const alternatives: Pattern[] = [];
    let items: Pattern[] = [];
    for (let token = tokens.next().value; token && token[0] !== ')'; token = tokens.next().value) {
      const { quoted, flags: change = '', scope, capture, times, reversed } = token.groups ?? {};
      if (token[0] === '|') {
        alternatives.push(sequenceOf(items));
        items = [];
      } else if (times) {
        const lazy = Boolean(reversed) !== flags.includes('U');
        items.push({ kind: 'repeat', item: items.pop() as Pattern, ...boundsOf(times), lazy });
      } else if (capture) {
        items.push(++groups === captured ? { kind: 'capture', item: readGroup(flags) } : readGroup(flags));
      } else if (scope === ':') items.push(readGroup(changed(flags, change)));
      else if (scope) flags = changed(flags, change);
      else if (quoted !== undefined) items.push(...Array.from(quoted, (character) => literalOf(character, flags)));
      else items.push(atomOf(token[0], flags));
    }
    return choiceOf([...alternatives, sequenceOf(items)]);
  }

  return readGroup('');
}
