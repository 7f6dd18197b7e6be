import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatValue } from '../../src/checks/reporters/format.ts';
import { htmlReport } from '../../src/checks/reporters/html/report.ts';
import { junitReport } from '../../src/checks/reporters/junit.ts';
import { prettyReport } from '../../src/checks/reporters/pretty.ts';
import { runFilledWith } from './runs.ts';

const MARKUP = ['<script>', '</style>', '<!--', ']]>', '&', '&amp;', '"', "'", '" onclick="', '\\', ' ', '__proto__'];
const CONTROLS = ['\u001b[2J', '\u009b', '\0', '\r', '\n', '\t', '\u202e', '\u2066', '\u2028', '\ud800', '\uffff'];
const unit = fc.oneof(fc.constantFrom(...MARKUP, ...CONTROLS), fc.string({ unit: 'binary', maxLength: 3 }));
const hostile = fc.string({ unit, minLength: 1 }).filter((text) => text !== '');
const settings = { seed: 1, numRuns: 100 };

const STEERING = /(?!\n)[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufffe\uffff]/u;

/** The tags and attribute names of a document, without its text. */
function skeleton(document: string): string[] {
  return (document.match(/<[^>]*>?/g) ?? []).map((tag) => tag.replace(/"[^"]*"/g, '""'));
}

test('no text can steer a terminal', async () => {
  const property = fc.asyncProperty(hostile, fc.constantFrom(30, 80, Infinity), async (text, width) => {
    expect(await prettyReport(runFilledWith(text), { color: false, width })).not.toMatch(STEERING);
  });
  await fc.assert(property, settings);
});

test.each([htmlReport, junitReport])('no text changes the structure of %o', (report) => {
  const harmless = skeleton(report(runFilledWith('text')));
  const property = fc.property(hostile, (text) => {
    const document = report(runFilledWith(text));
    expect(skeleton(document)).toEqual(harmless);
    expect(document).not.toMatch(STEERING);
    expect(document).not.toMatch(/&(?!amp;|lt;|gt;|quot;|#39;)|]]>/);
  });
  fc.assert(property, settings);
});

test('a text never looks like the way another is shown', () => {
  const property = fc.property(hostile, (text) => {
    const shown = formatValue(text);
    if (shown !== text) expect(formatValue(shown)).not.toBe(shown);
  });
  fc.assert(property, settings);
});
