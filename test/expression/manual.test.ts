import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { examples, Fixture } from './harness.ts';

const data = new Fixture({ unused: ['integer', '1'] });
const page = readFileSync(new URL('../../docs/expressions.md', import.meta.url), 'utf8');
const blocks = [...page.matchAll(/^```(assay|lusid-formula)\n(.*?)^```/gms)];

test.each(
  blocks.flatMap(([, flavour, lines = '']) => examples(lines).map((example) => [...example, flavour] as const)),
)('the manual is right that %s → %s', async (text, answer, flavour) =>
  expect(await data.answer(text, flavour as 'assay' | 'lusid-formula')).toBe(answer),
);
