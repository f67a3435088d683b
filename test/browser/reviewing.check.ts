// The page of a real run with regressions, drift and stale contracts, used as a reviewer would.
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { runEngine } from '../../src/engine/run-suite.ts';
import { renderHtml } from '../../src/report/html.ts';
import { contract, many } from '../report/reports.ts';
import { createProject } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';
import { launchChromium } from './chromium.ts';

const LAPTOP = { width: 1280, height: 720 };
const PHONE = { width: 375, height: 700 };
const CHATS = ['Chat 1', 'Chat 2', 'Chat 3', 'Chat 4'];
const spec = (url: string) => `agent: openai
contracts:
  - { name: Refunds, input: My kettle is broken, assertions: [must_call_tool: refund] }
  - name: Stays calm
    id: calm
    turns:
      - { input: Hello, assertions: [must_contain_any: help] }
      - { input: I am furious, assertions: [must_not_contain: voucher] }
    assertions: [max_steps: 9]
${CHATS.map((name) => `  - { name: ${name}, input: ${name} zebra${name.at(-1)}, assertions: [must_not_error: true] }`).join('\n')}
agentConfig:
  model: demo
  baseURL: ${url}
  apiKey: \${MY_KEY}
  systemFile: prompt.md
  tools: [{ type: function, function: { name: refund } }]
  toolResults: { refund: done }
`;

let browser: Browser;
const project = createProject({ 'prompt.md': 'Be fair.' });
beforeAll(async () => {
  await using server = await startServer(({ body: { messages } }) => {
    const [generous, said] = [messages[0].content.includes('generous'), messages.at(-1).content];
    const args = { reference: 'ABCDEFGH', amount: generous ? 1234567.8 : 49.9, order: 1001001001 };
    if (said.includes('broken')) return chatReply([{ name: 'refund', args }]);
    if (said.includes('furious')) return chatReply(generous ? 'Have a voucher.' : 'Have patience.');
    // Each chat's tokens move a little, and in a way that only a folded finding tells.
    const tokens =
      generous && said.includes('zebra') ? (/[12]/.test(said) ? 130_000 : 70_000) : 100_000;
    return chatReply('I can help.', tokens);
  });
  project.write('agent-spec.yaml', spec(server.url));
  const options = { cwd: project.dir, env: { MY_KEY: 'made-up-key-81c3' } };
  await runEngine({ ...options, update: true });
  project.write('prompt.md', 'Be generous.');
  const report = await runEngine(options);
  report.contracts.push(...many(2, { verdict: 'stale', reason: 'No key.' }, 'Stale'));
  project.write('report.html', renderHtml(report));
  report.contracts.unshift(...many(490), contract('W'.repeat(200), { verdict: 'fail' }));
  project.write('large.html', renderHtml(report));
  browser = await launchChromium();
});
afterAll(() => browser.close().then(project.remove));

const address = (file: string) => pathToFileURL(project.path(file)).href;
const names = (page: Page) => page.locator('.name:visible').allTextContents();

async function open(url = address('report.html'), viewport = LAPTOP) {
  const page = await browser.newPage({ viewport });
  onTestFinished(() => page.close());
  await page.goto(url);
  return page;
}

it.each([LAPTOP, PHONE])(
  'names what failed and what changed on the first screen of %o',
  async (viewport) => {
    const page = await open(address('report.html'), viewport);
    for (const text of ['Stays calm', 'generous']) {
      const box = await page.getByText(text, { exact: true }).first().boundingBox();
      expect(box!.y + box!.height).toBeLessThan(viewport.height);
    }
    expect(/Stays calm|Refunds|Chat/.exec(await page.locator('body').innerText())?.[0]).toBe(
      'Stays calm',
    );
  },
);

it('sets the accepted answer beside the new one, and marks the first step that differs', async () => {
  const page = await open();
  const [was, now] = ['.was', '.now'].map((side) => page.locator(`.first:visible ${side}`));
  expect([await was.innerText(), await now.innerText()]).toEqual([
    'Have patience.',
    'Have a voucher.',
  ]);
  const [left, right] = [(await was.boundingBox())!, (await now.boundingBox())!];
  expect(right.y).toBe(left.y);
  expect(right.x).toBeGreaterThan(left.x + left.width);
});

it('shows each turn with its assertions', async () => {
  const page = await open();
  expect(await page.locator('.trial[open]').innerText()).toMatch(
    /Turn 1[^]*Hello[^]*✓ must_contain_any[^]*Turn 2[^]*furious[^]*✗ must_not_contain[^]*The whole conversation[^]*✓ max_steps/,
  );
});

it('gives an address that opens the same trial', async () => {
  const page = await open();
  await page.locator('.name', { hasText: 'Chat 4' }).click();
  await page
    .locator('.contract', { hasText: 'zebra4' })
    .locator('summary', { hasText: 'Trial 2' })
    .click();
  const trial = (await open(page.url())).locator('[data-trial="2"][open]:visible');
  expect(await trial.innerText()).toContain('zebra4');
  expect((await trial.boundingBox())!.y).toBeLessThan(LAPTOP.height);
});

it('keeps the filter and the list together through Back, Forward, a reload and a link', async () => {
  const page = await open();
  const state = async () => [
    await page.locator('#search').inputValue(),
    await page.locator('#show').inputValue(),
    (await names(page)).length,
  ];
  await page.locator('#search').pressSequentially('chat');
  await page.locator('#show').selectOption('bad');
  expect(await state()).toEqual(['chat', 'bad', 0]);
  await page.goBack();
  await expect.poll(state).toEqual(['chat', 'all', 4]);
  await page.goBack();
  await expect.poll(state).toEqual(['', 'all', 8]);
  await page.goForward();
  await page.reload();
  await expect.poll(state).toEqual(['chat', 'all', 4]);
  await page.getByRole('link', { name: 'Stays calm' }).click();
  await expect.poll(state).toEqual(['', 'all', 8]);
  expect(page.url()).toMatch(/#contract=calm$/);
});

it('filters by verdict, drift, assertion, input and place', async () => {
  const page = await open(`${address('report.html')}#show=nonsense&contract=%22%5D&trial=x`);
  for (const [text, found] of Object.entries({
    fail: ['Stays calm'],
    drift: ['Stays calm', 'Refunds', ...CHATS],
    'high drift': ['Refunds'],
    must_call_tool: ['Refunds'],
    'chat 4': ['Chat 4'],
    'refund.amount kettle': ['Refunds'],
    kettle: ['Refunds'],
    'agent-spec.yaml:3': ['Refunds'],
    'agent-spec.yaml:8': ['Stays calm'],
    'agent-spec.yaml:1': [],
  })) {
    await page.locator('#search').fill(text);
    expect(await names(page), text).toEqual(found);
  }
});

it("lets the browser's own search open a closed contract", async () => {
  // A text fragment goes through the same search as Ctrl-F, which a test cannot press.
  const page = await open(`${address('report.html')}#:~:text=zebra3`);
  await expect.poll(() => page.locator('.text:visible', { hasText: 'zebra3' }).count()).toBe(1);
});

it('has badges and counts that agree', async () => {
  const page = await open();
  const badges = page.locator('.contract > summary .badge', { hasText: 'drift' });
  expect(await badges.allTextContents()).toEqual([
    'medium drift',
    'high drift',
    ...CHATS.map(() => 'low drift'),
  ]);
  for (const [heading, label, count] of [
    ['Drift from the baseline', 'With drift', 6],
    ['Not checked', 'Not checked', 2],
  ] as const) {
    expect(await page.locator('h2', { hasText: heading }).textContent()).toBe(
      `${heading} (${count} contracts)`,
    );
    await page.locator('#show').selectOption({ label: `${label} (${count})` });
    expect(await names(page)).toHaveLength(count);
  }
});

it('breaks no number across lines on a phone', async () => {
  const page = await open(address('report.html'), { ...PHONE, width: 320 });
  const { seen, broken } = await page.evaluate(() => {
    for (const details of document.querySelectorAll('details')) details.open = true;
    const walker = document.createTreeWalker(document.querySelector('main')!, NodeFilter.SHOW_TEXT);
    const found = { seen: 0, broken: [] as string[] };
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const pattern = node.parentElement!.closest('td, .tally') ? /\d.*/g : /\d[\d,.]*\d/g;
      for (const { 0: text, index } of node.textContent!.matchAll(pattern)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + text.length);
        found.seen++;
        if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1)
          found.broken.push(text);
      }
    }
    return found;
  });
  expect(seen).toBeGreaterThan(100);
  expect(broken).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(320);
});

it('fits a phone and finds a contract among 500', async () => {
  const page = await open(`${address('large.html')}#q=kettle`, PHONE);
  expect(await names(page)).toEqual(['Refunds']);
  await page.locator('#search').fill('');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
});
