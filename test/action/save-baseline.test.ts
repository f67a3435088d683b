import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { git } from './support/git-host.ts';
import { TOKENS } from './support/rest-api.ts';
import { ACCEPT, BASELINE, CASSETTE, PROMPTS, shopSpec, startShop } from './support/shop.ts';

describe('update-baseline with storage: git', () => {
  it('commits only our files, on top of a branch that moves, and only when they changed', async () => {
    await using shop = await startShop();
    const run = shop.push();
    shop.commit('main', { 'README.md': 'Moved before the push.' });
    const late = shop.commit('late', { 'NOTES.md': 'Moved during the push.' });
    // The first push finds that another got there first.
    shop.home.write(
      'remote.git/hooks/pre-receive',
      `#!/bin/sh\nrm "$0"\necho ${late} > refs/heads/main\n`,
    );
    chmodSync(shop.home.path('remote.git/hooks/pre-receive'), 0o755);

    const step = await run.job(ACCEPT, {
      before(workspace) {
        writeFileSync(join(workspace, 'build.log'), 'Staged by an earlier step.');
        git(workspace, 'add', 'build.log');
      },
    });
    expect(step.exitCode, step.log).toBe(0);
    expect(shop.tip('main^')).toBe(late);
    expect(git(shop.bare, 'diff', '--name-only', late, 'main')).toBe(`${BASELINE}\n${CASSETTE}`);

    const next = shop.push();
    expect((await next.job(ACCEPT)).summary).toContain('up to date');
    expect(shop.tip()).toBe(next.sha);
  });

  it("lets the newer commit's files win, whichever run ends last", async () => {
    await using shop = await startShop();
    const older = shop.push();
    const newer = shop.push({ 'prompt.md': PROMPTS.wordy });

    await older.job(ACCEPT);
    await newer.job(ACCEPT);
    expect(shop.show(CASSETTE)).toContain('every step');
    const late = await older.rerun().job(ACCEPT);
    expect(late.exitCode).toBe(0);
    expect(late.summary).toContain('Not saved: 2 files');
    expect(shop.show(CASSETTE)).toContain('every step');
  });

  it('fails the step when the push is refused, and does not call it saved', async () => {
    await using shop = await startShop();
    const run = shop.push();
    const step = await run.job({ ...ACCEPT, 'github-token': TOKENS.read });

    expect(step.exitCode).toBe(1);
    expect(step.report).toMatchObject({ verdict: 'pass', updated: null });
    expect(step.summary).toMatch(/The baseline was not saved: .*contents: write/);
    expect(step.log + step.summary).not.toMatch(/Saved|updated/);
    expect(shop.tip()).toBe(run.sha);
  });

  it("pushes nothing from a pull request's merge commit that another event checked out", async () => {
    await using shop = await startShop();
    const ref = shop.openPull({ 'prompt.md': PROMPTS.wordy }).run().sha;
    const run = shop.startRun('issue_comment', 'refs/heads/main', shop.tip());
    const step = await run.job(ACCEPT, { ref });

    expect(step.summary).toContain('update-baseline does nothing here');
    expect(shop.tip()).toBe(run.sha);
  });

  it('keeps a whole cassette when its re-recording is cut short', async () => {
    await using shop = await startShop();
    await shop.push().job(ACCEPT);
    const run = shop.push();
    let count = 0;
    shop.model.intercept = () => (++count > 2 ? 401 : undefined);

    const step = await run.job({ ...ACCEPT, mode: 'record', concurrency: 1 });
    expect(step.outputs.verdict).toBe('unchecked');
    expect(shop.tip()).toBe(run.sha);
  });

  it('opens and then updates one pull request, with no force, for a protected branch', async () => {
    await using shop = await startShop();
    git(shop.bare, 'config', 'receive.denyNonFastForwards', 'true');
    const inputs = { ...ACCEPT, 'commit-mode': 'pull-request' };

    await shop.push().job(inputs);
    const run = shop.push({ 'agent-spec.yaml': shopSpec(2) });
    const step = await run.job(inputs);
    expect(step.exitCode, step.log).toBe(0);
    expect(step.report.updated).toBeNull();
    expect(shop.calls()).toBe(12);
    expect(shop.tip()).toBe(run.sha);
    expect(shop.api.pulls).toMatchObject([
      { base: { ref: 'main' }, body: expect.stringContaining(run.sha) },
    ]);
    const proposed = git(shop.bare, 'diff', '--name-only', `main...${shop.api.pulls[0].head.ref}`);
    expect(proposed.split('\n')).toEqual(Array(4).fill(expect.stringMatching(/^\.agentspec\//)));
  });

  it('links to the branch where Actions may not open a pull request, but fails for a lack of permission', async () => {
    await using shop = await startShop();
    const inputs = { ...ACCEPT, 'commit-mode': 'pull-request' };
    let message = 'GitHub Actions is not permitted to create or approve pull requests.';
    shop.api.faults.push(
      (request) => request === 'POST /pulls' && { status: 403, body: { message } },
    );
    const run = shop.push();

    const step = await run.job(inputs);
    expect(step.exitCode, step.log).toBe(0);
    expect(step.report.updated).toBeNull();
    const [, branch] = /shop\/compare\/main\.\.\.(\S+),/.exec(step.warnings.join())!;
    expect(shop.list(branch)).toContain(BASELINE);

    message = 'Resource not accessible by integration';
    expect((await run.rerun().job(inputs)).exitCode).toBe(1);
  });

  it('is left to the merge step by shards', async () => {
    await using shop = await startShop({ 'agent-spec.yaml': shopSpec(3) });
    const run = shop.push();
    for (const shard of ['1/2', '2/2']) await run.job({ ...ACCEPT, shard });
    expect(shop.tip()).toBe(run.sha);

    const step = await run.job({ ...ACCEPT, merge: true });
    expect(step.exitCode, step.log).toBe(0);
    expect(shop.tip('main^')).toBe(run.sha);
    expect(shop.list().filter((file) => file.startsWith('.agentspec/'))).toHaveLength(6);
  });
});

describe('update-baseline with storage: cache', () => {
  const inputs = { storage: 'cache', ...ACCEPT };

  it("brings back what a re-run saved, and not an older commit's late save", async () => {
    await using shop = await startShop();
    const older = shop.push({ 'prompt.md': PROMPTS.fixed });
    const run = shop.push({ 'prompt.md': PROMPTS.good });
    await run.job(inputs);
    const again = await run.rerun().job({ ...inputs, mode: 'record' });
    expect((await older.job(inputs)).summary).toContain('The baseline was not saved');

    const step = await shop.openPull({}).run().job({ storage: 'cache', mode: 'replay' });
    expect(step.report).toMatchObject({ verdict: 'pass', baseline: 'compared' });
    const recordings = ({ report }: any) =>
      report.contracts[0].trials.map((t: any) => t.recording.id);
    expect(recordings(step)).toEqual(recordings(again));
  });

  it('does not replace a baseline that it could not look up', async () => {
    await using shop = await startShop();
    shop.results.down.add('GetCacheEntryDownloadURL');
    const step = await shop.push().job(inputs);

    expect(step.exitCode).toBe(1);
    expect(step.report).toMatchObject({
      verdict: 'unchecked',
      updated: null,
      unchecked: [expect.stringMatching(/cached baseline could not be read: .*outage/)],
    });
    expect(shop.results.caches.filter(({ key }) => key.includes('accepted'))).toEqual([]);
  });

  it('warns of a failure to store in the cache and in artifacts, and leaves the verdict alone', async () => {
    await using shop = await startShop();
    for (const method of ['CreateCacheEntry', 'CreateArtifact']) {
      shop.results.down.add(method);
    }
    const step = await shop.push().job(inputs);

    expect(step.exitCode, step.log).toBe(0);
    expect(step.errors).toEqual([]);
    expect(step.report).toMatchObject({ verdict: 'pass', updated: null });
    expect(step.warnings.join('\n')).toMatch(/baseline was not saved[^]*not uploaded/);
    expect(step.summary).not.toMatch(/Saved|gh run download/);
  });
});
