import type { Characters } from './characters.ts';

export type Place = 'textStart' | 'textEnd' | 'lineStart' | 'lineEnd' | 'wordEdge' | 'notWordEdge';

export interface Repeat {
  readonly kind: 'repeat';
  readonly item: Pattern;
  readonly min: number;
  /** May be `Infinity`. */
  readonly max: number;
  readonly lazy: boolean;
}

/** A pattern with its flags applied and its classes spelled out. It captures at most one group. */
export type Pattern =
  | { readonly kind: 'character'; readonly among: Characters }
  | { readonly kind: 'anchor'; readonly at: Place }
  | { readonly kind: 'sequence'; readonly items: readonly Pattern[] }
  | { readonly kind: 'choice'; readonly items: readonly Pattern[] }
  | { readonly kind: 'capture'; readonly item: Pattern }
  | Repeat;

/** The parts that match one after another. */
export function stepsOf(pattern: Pattern): readonly Pattern[] {
  return pattern.kind === 'sequence' ? pattern.items : [pattern];
}

export function sequenceOf(parts: readonly Pattern[]): Pattern {
  const items = parts.flatMap(stepsOf);
  return items.length === 1 ? (items[0] as Pattern) : { kind: 'sequence', items };
}

export function choiceOf(items: readonly Pattern[]): Pattern {
  return items.length === 1 ? (items[0] as Pattern) : { kind: 'choice', items };
}

/** The pattern and all that is inside it. */
export function nodesOf(pattern: Pattern): Pattern[] {
  const children = 'items' in pattern ? pattern.items : 'item' in pattern ? [pattern.item] : [];
  return [pattern, ...children.flatMap(nodesOf)];
}

/** Applies `change` to every node, innermost first. */
export function rewrite(pattern: Pattern, change: (node: Pattern) => Pattern): Pattern {
  if ('item' in pattern) return change({ ...pattern, item: rewrite(pattern.item, change) });
  if (!('items' in pattern)) return change(pattern);
  const items = pattern.items.map((item) => rewrite(item, change));
  return change(pattern.kind === 'sequence' ? sequenceOf(items) : choiceOf(items));
}

export function canBeEmpty(pattern: Pattern): boolean {
  switch (pattern.kind) {
    case 'character':
      return false;
    case 'anchor':
      return true;
    case 'sequence':
      return pattern.items.every(canBeEmpty);
    case 'choice':
      return pattern.items.some(canBeEmpty);
    case 'capture':
      return canBeEmpty(pattern.item);
    case 'repeat':
      return pattern.min === 0 || canBeEmpty(pattern.item);
  }
}

export function isLoop(pattern: Pattern): pattern is Repeat {
  return pattern.kind === 'repeat' && pattern.max > 1;
}

export function hasCapture(pattern: Pattern): boolean {
  return nodesOf(pattern).some(({ kind }) => kind === 'capture');
}

/** The same pattern, preferring to repeat as often as it can. It matches the same texts. */
export function greedy(pattern: Pattern): Pattern {
  return rewrite(pattern, (node) => (node.kind === 'repeat' ? { ...node, lazy: false } : node));
}
