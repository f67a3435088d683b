import { describe, expect, it } from 'vitest';
import { git } from './support/git-host.ts';
import { reproduce } from './support/reproduce.ts';
import { ACTION } from './support/runner.ts';
import { KEY, PROMPTS, shopSpec, startShop } from './support/shop.ts';

const findings = (report: any) => ({
  verdict: report.verdict,
  // The two runs are separate live runs, whose latencies depend on the machine's load.
  drift: report.drift.filter(({ kind }: any) => kind !== 'latency'),
  contracts: report.contracts.map(({ name, verdict, passRate }: any) => [name, verdict, passRate]),
});

describe.each(['git', 'cache'])("a repository's life with storage: %s", (storage) => {
  const onPull = { storage, 'comment-on-pr': true, 'fail-on-drift': true, 'allow-stale': 'forks' };
  const onMain = { storage, 'update-baseline': true };

  const startSix = () => startShop({ 'agent-spec.yaml': shopSpec(6) });

  async function startWithBaseline() {
    const shop = await startSix();
    const step = await shop.push().job(onMain, { job: 'accept' });
    expect(step.exitCode, step.log).toBe(0);
    shop.calls();
    return shop;
  }

  it('makes the baseline on main', async () => {
    await using shop = await startSix();
    const run = shop.push();
    const step = await run.job(onMain, { job: 'accept' });

    expect(step.exitCode, step.log).toBe(0);
    expect(step.warnings).toEqual([]);
    expect(shop.calls()).toBe(6 * 3 * 2);
    expect(step.outputs).toMatchObject({ verdict: 'pass', passed: '6', 'live-tokens': '10800' });
    expect(Object.keys(step.outputs).sort()).toEqual(Object.keys(ACTION.outputs).sort());
    expect(step.summary).toContain('Saved the baseline');
    expect(git(step.workspace, 'status', '--porcelain', '--ignored')).toBe('');
    const added = git(shop.bare, 'diff', '--name-only', run.sha, 'main')
      .split('\n')
      .filter(Boolean);
    expect(added).toHaveLength(storage === 'git' ? 12 : 0);
    expect(added.filter((file) => !file.startsWith('.agentspec/agent-spec/'))).toEqual([]);
    const author = git(shop.bare, 'log', '-1', '--format=%an');
    expect(author).toBe(storage === 'git' ? 'github-actions[bot]' : 'Developer');
  });

  it('checks a docs-only pull request with no model call', async () => {
    await using shop = await startWithBaseline();
    const docs = shop.openPull({ 'README.md': 'A shop.' });
    const step = await docs.run().job(onPull);

    expect(step.exitCode, step.log).toBe(0);
    expect(shop.calls()).toBe(0);
    expect(step.report).toMatchObject({ baseline: 'compared', drift: [], changes: [] });
    expect(step.outputs).toMatchObject({ verdict: 'pass', drift: 'none', 'live-tokens': '0' });
    expect(docs.comments()[0].body).toMatch(/^## ✅/);
  });

  it('fails, annotates and comments on a prompt edit that regresses, until it is fixed', async () => {
    await using shop = await startWithBaseline();
    const pull = shop.openPull({ 'prompt.md': PROMPTS.broken });
    const run = pull.run();
    const step = await run.job(onPull);

    expect(step.exitCode).toBe(1);
    expect(shop.calls()).toBeGreaterThan(0);
    expect(step.outputs).toMatchObject({ verdict: 'fail', failed: '6', regressions: '6' });
    expect(step.errors[0]).toMatchObject({ file: 'agent-spec.yaml', line: '16' });
    expect(step.errors.length).toBeLessThanOrEqual(10);
    const [{ body }] = pull.comments();
    expect(body).toMatch(/^## ❌/);
    expect(body).toContain('must_call_tool: get_order');
    expect(body + step.summary + step.log).not.toContain(KEY);

    const local = await reproduce(shop, body);
    expect(local.exitCode, local.output).toBe(1);
    expect(local.output).toContain('6 of 6 contracts failed (6 regressions)');

    // A re-run is still red, with no model call.
    const rerun = await run.rerun().job(onPull);

    expect(rerun.outputs).toMatchObject({ verdict: 'fail', regressions: '6' });
    expect(shop.calls()).toBe(0);

    // A fix turns the same comment green.
    pull.commit({ 'prompt.md': PROMPTS.fixed });
    const fixed = await pull.run().job(onPull);

    expect(fixed.exitCode, fixed.log).toBe(0);
    expect(shop.calls()).toBeGreaterThan(0);
    expect(fixed.report.baseline).toBe('compared');
    expect(pull.comments().map(({ body }) => body.slice(0, 4))).toEqual(['## ✅']);
  });

  it('fails on drift, until a label accepts it and the merge makes it the baseline', async () => {
    await using shop = await startWithBaseline();
    // An earlier push leaves recordings that the merge must not adopt.
    const pull = shop.openPull({ 'prompt.md': PROMPTS.fixed });
    await pull.run().job(onPull);
    pull.commit({ 'prompt.md': PROMPTS.wordy });
    const run = pull.run();
    const drifted = await run.job(onPull);
    expect(drifted.exitCode).toBe(1);
    expect(drifted.outputs).toMatchObject({ verdict: 'fail', failed: '0', drift: 'high' });
    expect(drifted.summary).toContain('add the label agent-spec:accept');
    expect((await reproduce(shop, drifted.summary)).exitCode).toBe(1);
    shop.calls();

    pull.label('agent-spec:accept');
    const accepted = await run.rerun().job(onPull);
    expect(accepted.exitCode, accepted.log).toBe(0);
    expect(accepted.outputs).toMatchObject({ verdict: 'pass', drift: 'high' });
    expect(shop.calls()).toBe(0);
    expect((await reproduce(shop, pull.comments()[0].body)).exitCode).toBe(0);

    // Main adopts the pull request's recordings, with no model call.
    const merged = await pull.merge().job(onMain, { job: 'accept' });

    expect(merged.exitCode, merged.log).toBe(0);
    expect(shop.calls()).toBe(0);
    expect(merged.report.updated.written).toHaveLength(6);

    // A fork replays them with no key, and is told why there is no comment.
    const fork = shop.openPull({ 'README.md': 'A fine shop.' }, { fork: true });
    const forked = await fork.run().job(onPull);

    expect(forked.exitCode, forked.log).toBe(0);
    expect(forked.report).toMatchObject({ verdict: 'pass', baseline: 'compared', drift: [] });
    expect(forked.summary).toMatch(/^## ✅/);
    expect(forked.warnings).toEqual([
      expect.stringMatching(/not in a comment: a fork's.*read-only/),
    ]);
    expect(fork.comments()).toEqual([]);
  }, 180_000);

  it('merges four shards to the verdict and findings of one job, and refuses a gap', async () => {
    await using shop = await startWithBaseline();
    const pull = shop.openPull({ 'prompt.md': PROMPTS.broken });
    const whole = await pull.run().job({ ...onPull, 'comment-on-pr': false });
    const run = pull.run();
    const shard = (attempt: typeof run, index: number) =>
      attempt.job({ ...onPull, shard: `${index}/4` }, { job: 'shard', matrix: { index } });
    const merge = (attempt: typeof run) =>
      attempt.job({ ...onPull, merge: true }, { job: 'merge' });

    for (const index of [1, 2, 3]) await shard(run, index);
    expect(pull.comments()).toEqual([]);
    const partial = await merge(run);
    expect(partial.exitCode).toBe(1);
    expect(partial.report).toMatchObject({
      drift: [],
      unchecked: [expect.stringContaining('4/4')],
    });

    // "Re-run failed jobs" keeps the earlier attempt's artifacts.
    const again = run.rerun();
    await shard(again, 4);
    shop.calls();
    await shard(again, 1);
    const merged = await merge(again);
    expect(shop.calls()).toBe(0);
    expect(findings(merged.report)).toEqual(findings(whole.report));
    expect(merged.report.drift).not.toEqual([]);
    expect(pull.comments()).toHaveLength(1);
    const local = await reproduce(shop, pull.comments()[0].body);
    expect(local.output).toContain('6 of 6 contracts failed (6 regressions)');
  }, 180_000);
});
