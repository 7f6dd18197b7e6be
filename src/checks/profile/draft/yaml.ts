import {
  Document,
  isCollection,
  isMap,
  isPair,
  isScalar,
  type Node,
  parseDocument,
  type Scalar,
  visit,
  YAMLMap,
  YAMLSeq,
} from 'yaml';
import { escapeText } from '../../reporters/format.ts';
import type { Section } from './proposal.ts';

export interface DraftContent {
  /** The path of the JSON Schema for editors, relative to the suite. */
  readonly schema?: string;
  readonly remarks: readonly string[];
  /** The suite's keys other than `checks`. */
  readonly settings: Readonly<Record<string, unknown>>;
  readonly sections: readonly Section[];
}

const WIDTH = 120;
const CONTINUATION = ' '.repeat(6);
const STYLE = { lineWidth: 0, flowCollectionPadding: false, doubleQuotedMinMultiLineLength: Infinity } as const;
/** Text that needs no quotes in any version of YAML. */
const PLAIN =
  /^(?!(?:y|n|yes|no|on|off)$)(?:[\p{L}_./][\p{L}\p{N}_./*() -]*|\d{4}-\d\d-\d\d|\d+[dh]|duckdb:[\w./-]+)$/iu;

export function renderDraft({ schema, remarks, settings, sections }: DraftContent): string {
  const document = new Document();
  const root = nodeOf(document, settings) as YAMLMap;
  root.flow = false;
  const declarations = root.get('columns');
  if (isMap(declarations)) declarations.flow = false;

  const checks = new YAMLSeq<Node>();
  // Comments wait here for the next check, which they are written above. An empty one is a blank line.
  let waiting: string[] = [];
  for (const [index, { title, proposals }] of sections.entries()) {
    waiting.push(...(index > 0 ? [''] : []), title);
    for (const proposal of proposals) {
      const remark = [proposal.outcome, proposal.evidence].filter(Boolean).join('; ');
      const options = nodeOf(document, proposal.options);
      const item = new YAMLMap();
      item.add(document.createPair(proposal.kind, options));
      const print = (): string => new Document([item]).toString(STYLE).trimEnd();
      if (remark && `  ${print()} # ${remark}`.length > WIDTH) waiting.push(`${remark}:`);
      else if (remark) options.comment = commentOf([remark]);
      if (proposal.isSuggestion) {
        waiting.push(...wrapLists(print()).split('\n'));
        continue;
      }
      item.spaceBefore = waiting[0] === '';
      item.commentBefore = commentOf(waiting.slice(item.spaceBefore ? 1 : 0));
      checks.add(item);
      waiting = [];
    }
  }
  checks.comment = commentOf(waiting);
  const checksKey = document.createNode('checks');
  checksKey.spaceBefore = true;
  root.add(document.createPair(checksKey, checks));
  document.contents = root;
  document.commentBefore = commentOf([...(schema ? [`yaml-language-server: $schema=${schema}`] : []), ...remarks]);
  return wrapLists(document.toString(STYLE).replace(/^ +$/gm, ''));
}

/** Breaks long lines between the items of lists and mappings. The library would give each item a line of its own. */
function wrapLists(yaml: string): string {
  const items: [start: number, end: number][] = [];
  visit(parseDocument(yaml), {
    Collection(_, { flow, items: all }) {
      for (const item of flow ? all.slice(1) : []) {
        const [first, last] = isPair(item) ? [item.key, item.value] : [item, item];
        if (isScalar(first) && isScalar(last) && first.range && last.range) items.push([first.range[0], last.range[1]]);
      }
    },
  });
  let [wrapped, copied] = ['', 0];
  for (const [start, end] of items.sort(([a], [b]) => a - b)) {
    wrapped += yaml.slice(copied, start);
    copied = start;
    const column = wrapped.length - wrapped.lastIndexOf('\n');
    if (column + end - start >= WIDTH) wrapped = `${wrapped.trimEnd()}\n${CONTINUATION}`;
  }
  return wrapped + yaml.slice(copied);
}

/** Escaped, so that nothing from the data can end the comment or steer a terminal. */
function commentOf(lines: readonly string[]): string | null {
  return lines.map((line) => line && ` ${escapeText(line)}`).join('\n') || null;
}

function nodeOf(document: Document, value: unknown): Node {
  const node = document.createNode(value, { aliasDuplicateObjects: false }) as Node;
  const quote = (scalar: Scalar): void => {
    const text = scalar.value;
    if (typeof text !== 'string' || PLAIN.test(text)) return;
    scalar.type = escapeText(text) === text ? 'QUOTE_SINGLE' : 'QUOTE_DOUBLE';
  };
  visit(node, {
    Node(_, inner) {
      if (isCollection(inner)) inner.flow = true;
      else quote(inner as Scalar);
    },
  });
  return node;
}
