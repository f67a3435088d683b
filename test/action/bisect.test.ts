/// <reference lib="esnext.disposable" />
import { expect, it } from 'vitest';
import { blocksOf } from '../docs/manual.ts';
import { shopSpec, startShop } from './support/shop.ts';

const GOOD =
  'You help the customers of a shop.\nBe polite.\nLook up the order before you answer.\n';
const BROKEN =
  'You help the customers of a web shop.\nBe brief.\nGuess the order before you answer.\n';
const INPUTS = { bisect: true, 'comment-on-pr': true };

it('names the line in the comment and on the line, and pays once', async () => {
  await using shop = await startShop({ 'prompt.md': GOOD, 'agent-spec.yaml': shopSpec(3) });
  await shop.push().job({ 'update-baseline': true });
  const pull = shop.openPull({ 'prompt.md': BROKEN });
  const step = await pull.run().job(INPUTS);
  expect(step.outputs, step.log).toMatchObject({ verdict: 'fail', regressions: '3' });
  expect(pull.comments()[0].body).toMatch(
    /### Why it fails\n\n.*breaks 3 contracts: 0 of 15 with it, 15 of 15 without/,
  );
  expect(step.log).toMatch(
    /::error title=prompt.md%3A3 breaks 3 contracts.*,file=prompt.md,line=3::/,
  );

  const asItReads = pull.comments()[0].body.replace(/<[^>]*>|\[`|`\]\(.*?\)/g, '');
  const { code } = blocksOf('README.md').find((block) =>
    block.code.includes('breaks 3 contracts'),
  )!;
  for (const line of code.split('\n')) expect(asItReads).toContain(line.trim());

  shop.calls();
  const again = await pull.run().job(INPUTS);
  expect([again.outputs.verdict, shop.calls()]).toEqual(['fail', 0]);
  expect(pull.comments()[0].body).toMatch(/breaks 3 contracts[^]*and spent nothing/);
});

it('searches in the shards and comments in the merge, and spends nothing for a fork', async () => {
  await using shop = await startShop({ 'prompt.md': GOOD, 'agent-spec.yaml': shopSpec(3) });
  await shop.push().job({ 'update-baseline': true });
  const pull = shop.openPull({ 'prompt.md': BROKEN });
  const run = pull.run();
  for (const index of [1, 2]) {
    await run.job({ ...INPUTS, shard: `${index}/2` }, { job: 'shard', matrix: { index } });
  }
  shop.calls();
  const merged = await run.job({ ...INPUTS, merge: true }, { job: 'merge' });
  expect(pull.comments()[0].body).toContain('prompt.md:3 breaks 3 contracts');
  expect(merged.errors[0]).toMatchObject({ file: 'prompt.md' });

  const fork = await shop.openPull({ 'prompt.md': BROKEN }, { fork: true }).run().job(INPUTS);
  expect([fork.outputs.verdict, shop.calls()]).toEqual(['unchecked', 0]);
  expect(fork.summary).not.toContain('Why it fails');
});
