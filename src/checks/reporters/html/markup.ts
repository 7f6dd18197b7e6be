import { escapeText } from '../format.ts';

const SOURCE = Symbol('source');

/** HTML that is safe to emit. Only `html` makes it, so text cannot reach a page unescaped. */
export interface Markup {
  readonly [SOURCE]: string;
}

/** Null and false render as nothing. */
export type Content = Markup | string | number | null | false | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Escapes whatever is interpolated, for element content and for quoted attributes. Drops the template's indentation. */
export function html(literals: TemplateStringsArray, ...contents: Content[]): Markup {
  let source = '';
  literals.forEach((literal, index) => {
    source += (literal.includes('\n') ? literal.replace(/\n +/g, '\n') : literal) + render(contents[index] ?? null);
  });
  return { [SOURCE]: source };
}

export function render(content: Content): string {
  if (content === null || content === false) return '';
  if (typeof content !== 'object') {
    return escapeText(String(content)).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
  }
  return SOURCE in content ? content[SOURCE] : content.map(render).join('');
}
