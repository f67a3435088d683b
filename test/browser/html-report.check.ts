import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { renderHtml } from '../../src/report/html.ts';
import { renderJUnit } from '../../src/report/junit.ts';
import * as make from '../report/reports.ts';
import { createProject } from '../support/project.ts';
import { startServer } from '../support/server.ts';
import { launchChromium } from './chromium.ts';

const { contract, many, report, reportFilledWith } = make;
const MIXED = report(
  [
    contract('Greets'),
    contract('Refunds 退款', { verdict: 'fail', baseline: make.BASELINE }),
    contract('Escalates', { verdict: 'stale', reason: 'No key.' }),
  ],
  { drift: [make.finding({ contract: 'Greets' })] },
);

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

async function open(html: string, options: BrowserContextOptions = {}) {
  const project = createProject({ 'report.html': html });
  const page = await browser.newPage(options);
  onTestFinished(() => page.close().then(project.remove));
  const problems: string[] = [];
  page.on('console', (message) => problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (request) => request.isNavigationRequest() || problems.push(request.url()));
  await page.goto(pathToFileURL(project.path('report.html')).href);
  return { page, problems, names: () => page.locator('.name:visible').allTextContents() };
}

it('keeps hostile text as text, and asks for nothing', async () => {
  const hostile = make.HOSTILE_PIECES.filter((piece) => /^[ -~]+$/.test(piece)).join('');
  const { page, problems } = await open(renderHtml(reportFilledWith(hostile)));
  for (const name of (await page.locator('.name').all()).slice(1)) await name.click();
  expect(await page.locator('.body:visible').count()).toBe(4);
  expect(await page.locator('.steps .text').first().textContent()).toBe(hostile);
  expect(await page.locator('.name').allTextContents()).toEqual(Array(4).fill(hostile));
  expect(await page.locator('img, a:not([href^="#"]), [onerror]').count()).toBe(0);
  expect(await page.evaluate('window.hacked')).toBeUndefined();
  expect(problems).toEqual([]);
});

it('works as the CLI writes it', async () => {
  using project = createProject({
    'agent-spec.yaml': `agent: mock
contracts:
  - { name: Echoes, input: hello, assertions: [must_contain_any: hello] }
  - { name: Stays quiet, input: '<b>hello</b>', assertions: [must_not_contain: hello] }
`,
  });
  expect((await project.cli(['test', '--html', 'report.html'])).exitCode).toBe(1);
  const { page, problems, names } = await open(project.read('report.html'));
  expect(await page.locator('.at-fault:visible').innerText()).toMatch(/^Agent[^]*<b>hello<\/b>/);
  await page.getByRole('searchbox').fill('echoes');
  expect(await names()).toEqual(['Echoes']);
  expect(problems).toEqual([]);
});

it('has a policy that would stop markup that got past the escaping', async () => {
  await using server = await startServer(() => ({}));
  const injected = `<img src="${server.url}/x"><script>window.hacked = 1</script><main>`;
  const { page, problems } = await open(renderHtml(MIXED).replace('<main>', injected));
  expect(await page.evaluate('window.hacked')).toBeUndefined();
  expect(server.requests).toEqual([]);
  expect(problems.join()).toContain('Content Security Policy');
});

it('is filtered and opened by keyboard alone', async () => {
  const { page, names } = await open(renderHtml(MIXED));
  expect(await names()).toEqual(['Refunds 退款', 'Escalates', 'Greets']);
  await page.keyboard.press('/');
  await page.keyboard.type('GREET');
  expect(await names()).toEqual(['Greets']);
  expect(await page.getByRole('status').textContent()).toBe('1 of 3 shown');
  for (const key of ['Tab', 'Tab', 'Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
  expect(await page.locator('.steps:visible').innerText()).toMatch(
    /refund\?[^]*search_kb[^]*30 days/,
  );
});

it('filters by verdict, drift and tool', async () => {
  const { page, names } = await open(renderHtml(MIXED));
  for (const [label, name] of [
    ['Failed (1)', 'Refunds 退款'],
    ['Not checked (1)', 'Escalates'],
    ['With drift (1)', 'Greets'],
  ]) {
    await page.getByLabel('Show').selectOption({ label });
    expect(await names()).toEqual([name]);
  }
  await page.getByLabel('Show').selectOption({ label: 'All (3)' });
  await page.getByRole('searchbox').fill('create_ticket');
  expect(await names()).toEqual(['Refunds 退款']);
});

it('draws the interval to scale, and the tool paths beside the baseline', async () => {
  const { page } = await open(renderHtml(MIXED));
  const failed = page.locator('.contract').first();
  const track = (await failed.locator('.interval .track').boundingBox())!;
  const band = (await failed.locator('.band').boundingBox())!;
  const [low, high] = MIXED.contracts[1].interval;
  expect((band.x - track.x) / track.width).toBeCloseTo(low, 2);
  expect(band.width / track.width).toBeCloseTo(high - low, 2);
  const rows = await failed.locator('table').first().locator('tbody tr').allTextContents();
  expect(rows).toEqual(['create_ticket 0 of 3 2 of 3', 'search_kb 3 of 3 1 of 3']);
  expect(await failed.locator('.at-fault:visible').innerText()).toContain('must_call_tool');
});

it.each([
  ['light', 'rgb(255, 255, 255)'],
  ['dark', 'rgb(16, 19, 24)'],
] as const)('follows the %s scheme, and fits a phone', async (colorScheme, background) => {
  const viewport = { width: 375, height: 700 };
  const { page } = await open(renderHtml(MIXED), { colorScheme, viewport });
  expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe(background);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(375);
});

it('can be read without scripts', async () => {
  const { page, names } = await open(renderHtml(MIXED), { javaScriptEnabled: false });
  expect(await names()).toHaveLength(3);
  await page.locator('.name').last().click();
  expect(await page.locator('.body').last().innerText()).toContain('Trial 3');
  expect(await page.locator('#search').isVisible()).toBe(false);
});

it('finds one contract among 1,000, and opens it', async () => {
  const { page, names } = await open(renderHtml(report(many(1000))));
  await page.locator('#search').fill('contract 987');
  expect(await names()).toEqual(['contract 987']);
  await page.locator('.name:visible').click();
  expect(await page.locator('.trial:visible').count()).toBe(3);
});

it("writes JUnit that the browser's strict XML parser accepts", async () => {
  const { page } = await open('<!doctype html>');
  const xml = renderJUnit(reportFilledWith(make.HOSTILE_PIECES.join('')));
  const found = await page.evaluate((text) => {
    const document = new DOMParser().parseFromString(text, 'application/xml');
    return ['parsererror', 'testcase'].map((name) => document.querySelectorAll(name).length);
  }, xml);
  expect(found).toEqual([0, 5]);
});
