/// <reference lib="dom" />
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { htmlReport } from '../../src/checks/reporters/html/report.ts';
import { junitReport } from '../../src/checks/reporters/junit.ts';
import type { RunResult } from '../../src/checks/results.ts';
import { ordersSuite, run, runFilledWith } from '../reporters/runs.ts';

const MARKUP = `"'></style></title><script>window.ran=1</script><img src="pixel.png" onerror="window.ran=1">]]>&amp;`;
const HOSTILE = `x${MARKUP}\u0000\u001b[2J\u202e\ud800\uffff`;
const SHOWN = `x${MARKUP}\\u0000\\u001b[2J\\u202e\\ud800\\uffff`;

const folder = mkdtempSync(join(tmpdir(), 'assay-report-'));
let browser: Browser | undefined;

function findChromium(): string {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const paths = (process.env.PATH ?? '').split(delimiter).flatMap((entry) => names.map((name) => join(entry, name)));
  const found = paths.find((path) => existsSync(path));
  if (found === undefined) throw new Error(`These tests need one of ${names.join(', ')} on PATH`);
  return found;
}

async function open(result: RunResult): Promise<{ page: Page; requests: string[]; messages: string[] }> {
  if (browser === undefined) throw new Error('Chromium did not start');
  const path = join(folder, 'report.html');
  writeFileSync(path, htmlReport(result));
  const page = await browser.newPage();
  const requests: string[] = [];
  const messages: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  page.on('console', (message) => messages.push(message.text()));
  await page.goto(pathToFileURL(path).href);
  return { page, requests, messages };
}

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findChromium() });
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

test('hostile values are shown as text, run nothing and fetch nothing', async () => {
  const { page, requests, messages } = await open(runFilledWith(HOSTILE));
  expect(await page.locator('h2').first().innerText()).toBe(SHOWN);
  expect(await page.locator('td.checked').first().innerText()).toContain('<script>window.ran=1</script>');
  expect(await page.locator('script, img').count()).toBe(0);
  expect(await page.evaluate('window.ran')).toBeUndefined();
  expect(requests).toEqual([page.url()]);
  expect(messages).toEqual([]);
});

test('the policy stops a script even if one got into the page', async () => {
  const { page } = await open(run(ordersSuite()));
  await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = 1' }));
  });
  expect(await page.evaluate('window.ran')).toBeUndefined();
});

test('problems come first and open, and passes are folded', async () => {
  const { page } = await open(run(ordersSuite()));
  const names = await page.locator('h3').allInnerTexts();
  expect(names.slice(0, 3)).toEqual(['expect(total)', 'in(status)', 'between(quantity)']);
  const blanks = await page.locator('.problem.warn td.checked').allInnerTexts();
  expect(blanks.slice(0, 4)).toEqual(['null', '""', '" "', '"null"']);
  expect(await page.getByText('primary_key(id)').isVisible()).toBe(false);
  await page.locator('.passes summary').click();
  expect(await page.getByText('primary_key(id)').isVisible()).toBe(true);
});

test('the page fits a phone and follows the colour scheme', async () => {
  const { page } = await open(run(ordersSuite(), ...runFilledWith('long'.repeat(80)).suites));
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const textColour = (): Promise<string> => page.evaluate(() => getComputedStyle(document.body).color);
  const light = await textColour();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await textColour()).not.toBe(light);
});

test('JUnit output is well-formed XML whatever the data holds', async () => {
  const { page } = await open(run());
  const parsed = await page.evaluate(
    (xml) => {
      const document = new DOMParser().parseFromString(xml, 'application/xml');
      const names = Array.from(document.querySelectorAll('testcase'), (element) => element.getAttribute('name'));
      return { error: document.querySelector('parsererror')?.textContent ?? null, names };
    },
    junitReport(runFilledWith(HOSTILE)),
  );
  expect(parsed).toEqual({ error: null, names: [...Array(6).fill(SHOWN), 'readable'] });
});
