import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { git } from './support/git-host.ts';
import { reproduce } from './support/reproduce.ts';
import { ACCEPT, BASELINE, CASSETTE, PROMPTS, shopSpec, startShop } from './support/shop.ts';

describe('the baseline of a pull request', () => {
  it.each(['git', 'cache'])(
    'is never one that it brings or saves, with storage: %s',
    async (storage) => {
      await using shop = await startShop();
      await shop.push().job(ACCEPT);
      const files = { [BASELINE]: shop.show(BASELINE), [CASSETTE]: shop.show(CASSETTE) };
      shop.commit('main', { '.agentspec': null });
      const before = shop.tip();

      const inputs = { storage, ...ACCEPT, 'require-baseline': true, 'allow-stale': 'always' };
      const step = await shop.openPull(files).run().job(inputs);
      expect(step.exitCode).toBe(1);
      expect(step.report).toMatchObject({
        verdict: 'unchecked',
        baseline: 'missing',
        updated: null,
      });
      expect(step.summary).toContain('update-baseline does nothing on a pull request');
      expect(step.summary).toContain('require-baseline is set');
      expect(shop.tip()).toBe(before);
      expect(shop.results.caches.filter(({ key }) => key.includes('accepted'))).toEqual([]);
    },
  );

  it('is not called lacking when the pull request only changes what it holds', async () => {
    await using shop = await startShop();
    await shop.push().job(ACCEPT);
    const pull = shop.openPull({ 'agent-spec.yaml': shopSpec().replace('1001', '2002') });

    const step = await pull.run().job({ 'require-baseline': true });
    expect(step.report).toMatchObject({ verdict: 'pass', changes: [{ kind: 'input' }] });
  });

  it('comes from the commit that it was merged onto, or the run is unchecked', async () => {
    await using shop = await startShop();
    // The payload's base stays at this commit, which has no baseline.
    const pull = shop.openPull({ 'README.md': 'A shop.' });
    await shop.push().job(ACCEPT);
    const run = pull.run();

    const withoutCredentials = (workspace: string) =>
      git(workspace, 'config', '--remove-section', 'http.http://github.localhost/');
    expect((await run.job({}, { before: withoutCredentials })).report.baseline).toBe('compared');

    const cutOff = await run.job({ 'github-token': 'expired', 'allow-stale': 'always' });
    expect([cutOff.exitCode, cutOff.outputs.verdict]).toEqual([1, 'unchecked']);
    expect(cutOff.summary).toContain('The base branch could not be read: git fetch failed');
  });

  it('needs git, unless nothing is compared or nothing is committed', async () => {
    await using shop = await startShop();
    const run = shop.openPull({}).run();
    const before = (workspace: string) => rmSync(`${workspace}/.git`, { recursive: true });

    expect((await run.job({}, { before })).report).toMatchObject({
      verdict: 'unchecked',
      unchecked: [expect.stringContaining('not a git checkout')],
    });
    expect((await run.job({ 'no-regression': true }, { before })).exitCode).toBe(0);
    expect((await run.job({ storage: 'cache' }, { before })).exitCode).toBe(0);
  });

  it('makes the run unchecked when the cache holds it and cannot give it', async () => {
    await using shop = await startShop();
    const inputs = { storage: 'cache' };
    await shop.push().job({ ...inputs, ...ACCEPT });
    shop.results.caches.find(({ key }) => key.includes('accepted'))!.bytes = Buffer.from('broken');

    expect((await shop.openPull({}).run().job(inputs)).report).toMatchObject({
      verdict: 'unchecked',
      unchecked: [expect.stringContaining('The cached baseline could not be read')],
    });
  });
});

describe('drift', () => {
  const strict = { 'fail-on-drift': true };
  const files = { 'agent-spec.yaml': shopSpec(2) };

  it('is accepted by a committed baseline that holds these very trials', async () => {
    await using shop = await startShop(files);
    await shop.push().job(ACCEPT);
    const pull = shop.openPull({ 'prompt.md': PROMPTS.wordy });
    const { ref, sha } = pull.data.head;
    await shop.startRun('push', `refs/heads/${ref}`, sha).job(ACCEPT);

    const step = await pull.run().job(strict);
    expect(step.exitCode, step.log).toBe(0);
    expect(step.report.drift).toContainEqual(
      expect.objectContaining({ severity: 'high', accepted: true }),
    );
  });

  it("is not accepted on a re-run by a label that only the first attempt's payload has", async () => {
    await using shop = await startShop(files);
    await shop.push().job(ACCEPT);
    const pull = shop.openPull({ 'prompt.md': PROMPTS.wordy });
    pull.label('agent-spec:accept');
    const run = pull.run();
    shop.api.faults.push((request) => request.includes('/pulls/') && { status: 500, body: {} });

    expect((await run.job(strict)).outputs.verdict).toBe('pass');
    expect((await run.rerun().job(strict)).outputs.verdict).toBe('fail');
  });

  it('is accepted by the label in the merge queue, which pays for nothing again', async () => {
    await using shop = await startShop(files);
    await shop.push().job(ACCEPT);
    const pull = shop.openPull({ 'prompt.md': PROMPTS.wordy });
    await pull.run().job(strict);
    shop.calls();

    const queued = pull.enqueue();
    expect((await queued.job(strict)).outputs).toMatchObject({ verdict: 'fail', drift: 'high' });
    pull.label('agent-spec:accept');
    expect((await queued.rerun().job(strict)).outputs).toMatchObject({
      verdict: 'pass',
      drift: 'high',
    });
    expect((await pull.merge().job(ACCEPT)).report.updated.written).toHaveLength(2);
    expect(shop.calls()).toBe(0);
  });
});

describe('working-directory', () => {
  it('is where the commands that reproduce a run work too', async () => {
    await using shop = await startShop({
      'app/agent-spec.yaml':
        'agent: ./agent.mjs\ncontracts: [{ name: a, input: b, assertions: [must_contain_any: hello] }]',
      'app/agent.mjs':
        "import fs from 'node:fs'; export default () => fs.readFileSync('answer.txt', 'utf8');",
      'app/answer.txt': 'hello',
    });
    const step = await shop.push().job({ 'working-directory': 'app' });

    expect(step.exitCode, step.log).toBe(0);
    const local = await reproduce(shop, step.summary);
    expect(local.exitCode, local.output).toBe(0);
  });

  it.each(['git', 'cache'])(
    'keeps packages with the same contract apart, with storage: %s',
    async (storage) => {
      const [a, b] = ["packages/a's shop", 'packages/b'];
      await using shop = await startShop(
        Object.fromEntries(
          [a, b].flatMap((dir) => [
            [`${dir}/agent-spec.yaml`, shopSpec()],
            [`${dir}/prompt.md`, PROMPTS.good],
          ]),
        ),
      );
      const inputs = (dir: string) => ({
        storage,
        'working-directory': dir,
        'comment-on-pr': true,
      });
      await shop.push().job({ ...inputs(a), ...ACCEPT });

      const pull = shop.openPull({
        [`${a}/prompt.md`]: PROMPTS.broken,
        [`${b}/prompt.md`]: PROMPTS.broken,
      });
      const run = pull.run();
      const inA = await run.job(inputs(a));
      shop.model.intercept = () => 401;
      const inB = await run.job(inputs(b));

      expect(inA.outputs).toMatchObject({ verdict: 'fail', regressions: '1' });
      expect(inA.errors[0]).toMatchObject({ file: `${a}/agent-spec.yaml`, line: '16' });
      expect(inA.summary).toContain(`/blob/${run.sha}/packages/a's%20shop/agent-spec.yaml#L16`);
      expect(inB.report).toMatchObject({ verdict: 'unchecked', baseline: 'missing' });
      expect(pull.comments()).toHaveLength(2);
      const local = await reproduce(shop, pull.comments()[0].body);
      expect(local.exitCode, local.output).toBe(1);
      expect(local.output).toContain('1 regression');
    },
  );
});
