import type { Dialect } from '../expression/dialect.ts';
import { TEXT } from '../expression/types.ts';

/** SQL for a row of texts as one text, which is the same for two rows only if they are. */
export function signatureSql(texts: readonly string[], dialect: Dialect): string {
  const part = (text: string): string =>
    dialect.using(
      text,
      (value) => `coalesce(${dialect.concat(dialect.cast(dialect.length(value), TEXT), "':'", value)}, '-')`,
    );
  return dialect.concat(...texts.map(part));
}

export function signatureOf(texts: readonly (string | null)[]): string {
  return texts.map((text) => (text === null ? '-' : `${[...text].length}:${text}`)).join('');
}

export function parseSignature(signature: string): (string | null)[] {
  const characters = [...signature];
  const texts: (string | null)[] = [];
  for (let at = 0; at < characters.length; ) {
    const start = characters[at] === '-' ? undefined : characters.indexOf(':', at) + 1;
    const end = start ? start + Number(characters.slice(at, start - 1).join('')) : at + 1;
    texts.push(start ? characters.slice(start, end).join('') : null);
    at = end;
  }
  return texts;
}
