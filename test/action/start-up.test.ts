import { expect, it } from 'vitest';
import { specOf } from '../support/suite.ts';
import { ACCEPT, startShop } from './support/shop.ts';

const agentOf = (topic: string) => `
const ask = (content) => fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
  method: 'POST',
  headers: { 'content-type': 'application/json', authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
  body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] }),
}).then((response) => response.json());
await ask('${topic}');
export default async (input) => (await ask(input)) && 'good';`;

const SPEC = specOf(
  ['one', 'two', 'three', 'four'].map((input) => ({ input, sample: 1 })),
  { agent: './agent.mjs' },
);

it("keeps the first shard's start-up, and replays it for a fork", async () => {
  const storage = 'cache';
  await using shop = await startShop({ 'agent-spec.yaml': SPEC, 'agent.mjs': agentOf('index') });
  const run = shop.push();
  for (const index of [1, 2]) {
    await run.job({ storage, shard: `${index}/2` }, { job: 'shard', matrix: { index } });
  }
  const merged = await run.job({ storage, ...ACCEPT, merge: true }, { job: 'merge' });
  expect([merged.exitCode, shop.calls()], merged.log).toEqual([0, 6]);
  expect(merged.report.warnings).toEqual([expect.stringContaining('each recorded')]);

  const ofFork = async (files: Record<string, string>) =>
    (await shop.openPull(files, { fork: true }).run().job({ storage })).outputs.verdict;
  expect(await ofFork({ 'README.md': 'Hello' })).toBe('pass');
  expect(await ofFork({ 'agent.mjs': agentOf('another index') })).toBe('unchecked');
  expect(shop.calls()).toBe(0);
}, 180_000);
