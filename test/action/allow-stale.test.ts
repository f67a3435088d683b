import { describe, expect, it } from 'vitest';
import { PROMPTS, startShop } from './support/shop.ts';

const NO_KEY = { OPENAI_API_KEY: '' };
const DEPENDABOT = { ...NO_KEY, GITHUB_ACTOR: 'dependabot[bot]' };

describe('allow-stale', () => {
  it.each([
    { allow: 'never', who: 'a fork', fork: true, env: {}, passes: false },
    { allow: 'forks', who: 'a fork', fork: true, env: {}, passes: true },
    { allow: 'forks', who: 'Dependabot', fork: false, env: DEPENDABOT, passes: true },
    { allow: 'forks', who: 'a branch with no key', fork: false, env: NO_KEY, passes: false },
    { allow: 'always', who: 'a branch with no key', fork: false, env: NO_KEY, passes: true },
  ])(
    '$allow, for $who: passes is $passes, and never silently',
    async ({ allow, fork, env, passes }) => {
      await using shop = await startShop();
      const run = shop.openPull({ 'prompt.md': PROMPTS.fixed }, { fork }).run();
      const step = await run.job({ 'allow-stale': allow }, { env });

      expect(step.exitCode).toBe(passes ? 0 : 1);
      expect(step.outputs.verdict).toBe('unchecked');
      expect(step.summary).toMatch(/^## ⚠️/);
      expect(step.warnings.join().includes('only because of allow-stale')).toBe(passes);
      expect(shop.calls()).toBe(0);
    },
  );

  it('tells Dependabot where its key goes, and which permission its token lacks', async () => {
    await using shop = await startShop();
    shop.api.faults.push((request) => request.startsWith('POST') && { status: 403, body: {} });
    const { summary } = await shop
      .openPull({})
      .run()
      .job({ 'comment-on-pr': true }, { env: DEPENDABOT });
    expect(summary).toMatch(/gets only Dependabot secrets[^]*permission pull-requests: write/);
  });

  it('does not excuse a suite that is all skipped', async () => {
    await using shop = await startShop();
    const spec =
      'agent: mock\ncontracts: [{name: a, input: hi, skip: true, assertions: [max_steps: 1]}]';
    const run = shop.openPull({ 'agent-spec.yaml': spec }).run();
    const step = await run.job({ 'allow-stale': 'always' });
    expect([step.exitCode, step.outputs.verdict]).toEqual([1, 'unchecked']);
    expect(step.summary).toContain('Every contract is skipped');
  });

  it('does not excuse a rejected key', async () => {
    await using shop = await startShop();
    shop.model.intercept = () => 401;
    expect((await shop.push().job({ 'allow-stale': 'always' })).exitCode).toBe(1);
  });
});
