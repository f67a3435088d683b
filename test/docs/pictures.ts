// Makes the pictures in docs/images from real runs on a scripted model.
// Needs Chromium, and the Liberation and Noto Color Emoji fonts.
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { shopSpec, startShop } from '../action/support/shop.ts';
import { launchChromium } from '../browser/chromium.ts';
import { ROOT } from '../support/project.ts';
import { chatReply } from '../support/server.ts';
import { startSuite } from '../support/suite.ts';

const LIKE_GITHUB = `<style>
  body { font: 14px/1.5 'Liberation Sans', sans-serif; color: #1f2328; margin: 0; padding: 8px 16px;
    border: 1px solid #d1d9e0; border-radius: 6px }
  h2 { border-bottom: 1px solid #d1d9e0; padding-bottom: 6px }
  a { color: #0969da }
  code, pre { font: 12px/1.5 'Liberation Mono', monospace; background: #f0f2f4; border-radius: 6px }
  code { padding: 2px 5px }
  pre { padding: 12px; white-space: pre-wrap }
  details { margin: 12px 0 }
</style>`;

const REFUNDS = `agent: openai
agentConfig:
  model: demo
  systemFile: prompt.md
  tools:
    - { type: function, function: { name: look_up_order } }
    - { type: function, function: { name: issue_refund } }
  toolResults: { look_up_order: { status: delivered, total: 49.9 }, issue_refund: done }
defaults: { gate: baseline }
contracts:
  - name: Looks up the order before a refund
    input: My kettle arrived broken. Order 1001.
    assertions:
      - must_call_in_order: [look_up_order, issue_refund]
`;

async function comment() {
  const prompt =
    'You help the customers of a shop.\nBe polite.\nLook up the order before you answer.\n';
  await using shop = await startShop({ 'prompt.md': prompt, 'agent-spec.yaml': shopSpec(3) });
  await shop.push().job({ 'update-baseline': true });
  const edited = prompt
    .replace('shop', 'web shop')
    .replace('polite', 'brief')
    .replace('Look up', 'Guess');
  const pull = shop.openPull({ 'prompt.md': edited });
  await pull.run().job({ bisect: true, 'comment-on-pr': true });
  const [top] = pull.comments()[0].body.split('### What changed');
  return LIKE_GITHUB + new MarkdownIt({ html: true, breaks: true }).render(top);
}

async function report() {
  await using suite = await startSuite(REFUNDS, ({ body: { messages } }) => {
    const hurries = messages[0].content.includes('at once');
    const amount = hurries ? 99.8 : 49.9;
    const calls = [
      ...(hurries ? [] : [{ name: 'look_up_order', args: { id: 1001 } }]),
      { name: 'issue_refund', args: { order: 1001, amount } },
    ];
    const call = calls[messages.filter(({ role }) => role === 'tool').length];
    return chatReply(call ? [call] : `I have refunded $${amount}0 to your card.`, 1300);
  });
  suite.project.write('prompt.md', 'You help the customers of a shop. Refund what was paid.\n');
  await suite.live('--update');
  suite.project.edit('prompt.md', 'what was paid', 'generously, and at once');
  await suite.live('--html', 'report.html');
  return suite.project.read('report.html');
}

const browser = await launchChromium();
for (const [name, html] of [
  ['comment', await comment()],
  ['html-report', await report()],
]) {
  const page = await browser.newPage({
    viewport: { width: 1000, height: 300 },
    deviceScaleFactor: 1.5,
  });
  await page.setContent(html);
  // The report is cut off above its drift.
  const [end] = await page.getByRole('heading', { name: 'Drift', exact: true }).all();
  const clip = end && { x: 0, y: 0, width: 1000, height: (await end.boundingBox())!.y };
  await page.screenshot({ path: join(ROOT, `docs/images/${name}.png`), fullPage: true, clip });
}
await browser.close();
