import { expect, it } from 'vitest';
import { PROMPTS, startShop } from './support/shop.ts';

it.each(['git', 'cache'])(
  'does not blame a README for a red main, with storage: %s',
  async (storage) => {
    await using shop = await startShop();
    const onMain = { storage, 'update-baseline': true };
    const onPull = { storage, 'comment-on-pr': true };
    await shop.push().job(onMain, { job: 'accept' });

    const red = await shop.push({ 'prompt.md': PROMPTS.broken }).job(onMain, { job: 'accept' });
    expect(red.outputs).toMatchObject({ verdict: 'fail', regressions: '1' });
    const docs = shop.openPull({ 'README.md': 'Our shop.' });
    const step = await docs.run().job(onPull);
    expect(step.exitCode, step.log).toBe(1);
    expect(step.outputs).toMatchObject({ verdict: 'fail', failed: '1', regressions: '0' });
    expect(docs.comments()[0].body).toMatch(/^## ❌ Already failing on the base branch/);
  },
);
