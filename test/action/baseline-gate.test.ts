import { expect, it } from 'vitest';
import { ACCEPT, BASELINE, PROMPTS, shopSpec, startShop } from './support/shop.ts';

const LABEL = 'agent-spec:accept-drop';
const spec = (contracts: number) =>
  `defaults: { gate: baseline, history: 6 }\n${shopSpec(contracts)}`;

it('takes in a drop that a label accepted, and none that came after the label', async () => {
  await using shop = await startShop({ 'agent-spec.yaml': spec(2) });
  await shop.push().job(ACCEPT);
  const wanting = (input: string) =>
    spec(2).replace(`${input}\n`, `${input}\n    agentConfig: { systemFile: broken.md }\n`);
  const pull = shop.openPull({
    'agent-spec.yaml': wanting('order 1001'),
    'broken.md': PROMPTS.broken,
  });
  expect((await pull.run().job()).summary).toContain(`add the label ${LABEL}`);

  pull.label(LABEL);
  pull.commit({ 'prompt.md': PROMPTS.broken });
  const later = await pull.run().job();
  expect(later.report.contracts.map(({ verdict }) => verdict)).toEqual(['known', 'fail']);
  expect(later.summary).toContain('remove it and add it again');

  pull.commit({ 'prompt.md': PROMPTS.fixed });
  const accepted = await pull.run().job();
  expect(accepted).toMatchObject({ exitCode: 0, outputs: { passed: '1', known: '1' } });
  expect(accepted.summary).toMatch(/Worse, and accepted[^]*Accepted drops/);

  shop.calls();
  const merged = await pull.merge().job(ACCEPT);
  expect(merged.exitCode, merged.log).toBe(0);
  expect(shop.calls()).toBe(0);
  expect(shop.show(BASELINE)).toContain('"xxxxxx"');
});

it('makes a known failure only in a manual run with accept-drop, and replays it for a fork', async () => {
  await using shop = await startShop({ 'agent-spec.yaml': spec(1), 'prompt.md': PROMPTS.broken });
  const inputs = { ...ACCEPT, storage: 'cache', 'accept-drop': true };
  const pushed = await shop.push().job(inputs);
  expect(pushed).toMatchObject({ exitCode: 1, outputs: { failed: '1' } });
  expect(pushed.summary).toContain('only in a manual run');

  const manual = await shop
    .startRun('workflow_dispatch', 'refs/heads/main', shop.tip())
    .job(inputs);
  expect(manual).toMatchObject({ exitCode: 0, outputs: { known: '1' } });
  const fork = shop.openPull({ 'README.md': 'A shop.' }, { fork: true });
  expect(await fork.run().job({ storage: 'cache' })).toMatchObject({
    exitCode: 0,
    outputs: { known: '1' },
  });
});

it("accepts a fork's drop by the label, and not by the baseline that it commits", async () => {
  await using shop = await startShop({ 'agent-spec.yaml': spec(1) });
  await shop.push().job(ACCEPT);
  const pull = shop.openPull({ 'prompt.md': PROMPTS.broken }, { fork: true });
  // Stands for the contributor's own `--update --accept-drop`.
  const { ref, sha } = pull.data.head;
  await shop
    .startRun('workflow_dispatch', `refs/heads/${ref}`, sha)
    .job({ ...ACCEPT, 'accept-drop': true });

  expect((await pull.run().job()).outputs).toMatchObject({ verdict: 'fail', regressions: '1' });
  pull.label(LABEL);
  expect((await pull.run().job()).outputs).toMatchObject({ verdict: 'pass', known: '1' });
});
