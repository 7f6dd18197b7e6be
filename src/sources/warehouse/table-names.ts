interface Part {
  readonly text: string;
  readonly isQuoted: boolean;
}

const PART = /(?:^|(?<=\.))(?:"((?:[^"]|"")+)"|([^.]*))(?:\.|$)/gy;

function partsOf(name: string): Part[] {
  return [...name.matchAll(PART)].map(([, quoted, bare = '']) => ({
    text: quoted?.replaceAll('""', '"') ?? bare,
    isQuoted: quoted !== undefined,
  }));
}

/** The ways to join neighbouring unquoted parts so that at most `most` remain, those that join least first. */
function groupings(parts: readonly Part[], most: number): string[][] {
  if (parts.length === 0) return [[]];
  if (most === 0) return [];
  return parts.flatMap((_, last) => {
    const group = parts.slice(0, last + 1);
    if (last > 0 && group.some(({ isQuoted }) => isQuoted)) return [];
    const head = group.map(({ text }) => text).join('.');
    return groupings(parts.slice(last + 1), most - 1).map((tail) => [head, ...tail]);
  });
}

export interface Readings {
  /** With every dot outside quotes as a separator. Undefined if that gives too many parts. */
  readonly plain: string[] | undefined;
  readonly all: string[][];
}

/** The paths of at most `most` parts that a name could mean, since a dot may also belong to a part. */
export function readingsOf(name: string, most: number): Readings {
  const parts = partsOf(name);
  const all = name.includes('\0') ? [] : groupings(parts, most).filter((path) => !path.includes(''));
  return { plain: all.find((path) => path.length === parts.length), all };
}

/** A name whose plain reading is this path. */
export const labelOf = (path: readonly string[]): string =>
  path.map((part) => (/^"|\./.test(part) ? `"${part.replaceAll('"', '""')}"` : part)).join('.');

/** Leaves out the leading parts that the URL supplies. */
export function shortestLabel(path: readonly string[], home: readonly string[]): string {
  return labelOf(path.slice(path.findIndex((part, level) => part !== home[level])));
}
