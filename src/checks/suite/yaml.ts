import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, visit } from 'yaml';
import { parseDecimal } from '../../expression/decimal.ts';
import { messageOf } from '../../expression/errors.ts';
import { DefinitionError, type Path } from './problems.ts';

export const MAX_DEFINITION_BYTES = 5_000_000;

/** A definition as plain data, with where it came from. */
export interface Definition {
  readonly value: unknown;
  /** What its paths are relative to. */
  readonly folder: string;
  readonly defaultName?: string;
  /** The file and line of a key, where there is a file. */
  placeOf(path: Path): string | undefined;
}

/** The documents of a YAML or JSON file. */
export function readDefinitions(file: string): Definition[] {
  const lines = new LineCounter();
  const place = (offset: number): string => `${file}:${lines.linePos(offset).line}`;
  try {
    if (statSync(file).size > MAX_DEFINITION_BYTES)
      throw new Error(`it is larger than the limit of ${MAX_DEFINITION_BYTES / 1e6} MB for a definition`);
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
    const documents = parseAllDocuments(text, {
      lineCounter: lines,
      prettyErrors: false,
      merge: true,
      logLevel: 'silent',
    });
    const [fault] = documents.flatMap(({ errors }) => errors);
    if (fault)
      throw new DefinitionError([
        `${place(fault.pos[0])}: not valid YAML: ${fault.message}${QUOTING_HINTS[fault.code] ?? ''}`,
      ]);
    return documents.flatMap((document) => {
      keepNumbersAsWritten(document);
      const value: unknown = document.toJS();
      const defaultName = path.parse(file).name;
      return value === null
        ? []
        : { value, folder: path.dirname(file), defaultName, placeOf: (at: Path) => place(offsetOf(document, at)) };
    });
  } catch (error) {
    throw error instanceof DefinitionError
      ? error
      : new DefinitionError([`${file}: cannot read it: ${messageOf(error)}`]);
  }
}

const QUOTE_WHOLE = '. If this is an expression or a query, put all of it in quotes, or after >- on a line of its own';
const QUOTING_HINTS: Record<string, string> = {
  BAD_DQ_ESCAPE: '. Put a pattern in single quotes',
  MISSING_CHAR: QUOTE_WHOLE,
  UNEXPECTED_TOKEN: QUOTE_WHOLE,
  BLOCK_AS_IMPLICIT_KEY: QUOTE_WHOLE,
};

/** A number that JavaScript would change, such as 007 or 9007199254740993, stays text. So does any in a list of words. */
function keepNumbersAsWritten(document: Document): void {
  const isWord = (item: unknown): boolean =>
    isScalar(item) && (typeof item.value === 'string' || /^0\d/.test(item.source ?? ''));
  visit(document, {
    Seq(_, { items }) {
      if (!items.some(isWord)) return;
      for (const item of items) if (isScalar(item) && typeof item.value === 'number') item.value = item.source;
    },
    Scalar(_, node) {
      if (typeof node.value !== 'number' || node.source === undefined) return;
      const isFaithful =
        Number.isFinite(node.value) && !/^(\+|-?0\d)/.test(node.source) && parseDecimal(node.source)?.eq(node.value);
      if (!isFaithful) node.value = node.source;
    },
  });
}

/** Of the deepest key on the path that the document has. */
function offsetOf(document: Document, at: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of at) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const marker = pair?.key ?? node;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}
