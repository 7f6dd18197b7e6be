import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';

export interface WrittenSuite {
  place: string;
  yaml: string;
}

/** The YAML blocks of the README and the docs that are whole suites, having both `dataset` and `checks`. */
export function writtenSuites(): WrittenSuite[] {
  return globSync(['README.md', 'docs/*.md'])
    .sort()
    .flatMap((file) => suitesIn(file, readFileSync(file, 'utf8')));
}

export function suitesIn(file: string, markdown: string): WrittenSuite[] {
  return [...markdown.matchAll(/^( *)```ya?ml\r?\n(.*?)^\1```/gms)].flatMap(({ 1: indent, 2: block = '', index }) => {
    const place = `${file}:${markdown.slice(0, index).split('\n').length}`;
    const documents = block.replace(new RegExp(`^${indent}`, 'gm'), '').split(/^---.*\n/m);
    return documents
      .filter((yaml) => /^dataset:/m.test(yaml) && /^checks:/m.test(yaml))
      .map((yaml) => ({ place, yaml }));
  });
}
