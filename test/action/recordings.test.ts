import { gunzipSync, gzipSync, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { createProject } from '../support/project.ts';
import { FORK } from './support/rest-api.ts';
import { ACCEPT, CASSETTE, PROMPTS, type Shop, shopSpec, startShop } from './support/shop.ts';

/** The cassette that an author gets by recording on their own machine. */
async function recordLocally(shop: Shop, prompt: string) {
  using laptop = createProject({ 'agent-spec.yaml': shopSpec(), 'prompt.md': prompt });
  await laptop.test([], shop.keyed);
  shop.calls();
  return laptop.read(CASSETTE);
}

describe("a pull request's cached recordings", () => {
  it('stay red through a push and a newer cassette on main, until the author commits one', async () => {
    await using shop = await startShop();
    const pull = shop.openPull({ 'prompt.md': PROMPTS.fixed });
    shop.model.forgetful = true;
    const first = pull.run();
    expect((await first.job()).outputs.verdict).toBe('fail');

    // From here on, any new roll would pass.
    shop.model.forgetful = false;
    shop.commit('main', { [CASSETTE]: await recordLocally(shop, PROMPTS.good) });
    pull.commit({ 'README.md': 'Unrelated.' });
    const pushed = await pull.run().job();
    expect(pushed.report).toMatchObject({ verdict: 'fail', changes: [] });
    expect(shop.calls()).toBe(0);

    shop.commit('main', { [CASSETTE]: null });
    pull.commit({ [CASSETTE]: await recordLocally(shop, PROMPTS.fixed) });
    const committed = await pull.run().job();
    expect(committed.report.verdict).toBe('pass');
    expect(committed.report.changes).toContainEqual({
      contract: expect.any(String),
      kind: 'cassette',
    });

    expect((await first.rerun().job()).outputs.verdict).toBe('fail');
    expect(shop.calls()).toBe(0);
  });

  it('keep what a cancelled run has paid for, and the run posts no comment', async () => {
    await using shop = await startShop();
    const pull = shop.openPull({ 'prompt.md': PROMPTS.fixed });
    const run = pull.run();
    let count = 0;
    const cancelled = await run.job(
      { concurrency: 1, 'comment-on-pr': true },
      {
        onStart: (kill) => {
          shop.model.intercept = () =>
            ++count === 3 ? new Promise(() => kill('SIGINT')) : undefined;
        },
      },
    );
    expect(cancelled.exitCode).toBe(1);
    expect(pull.comments()).toEqual([]);
    shop.calls();

    expect((await run.rerun().job()).outputs.verdict).toBe('pass');
    expect(shop.calls()).toBe(4);
  });
});

describe('a damaged recording in the cache', () => {
  it('is passed over with a warning, since nobody could mend it there', async () => {
    await using shop = await startShop();
    const run = shop.openPull({}).run();
    await run.job();
    const [entry] = shop.results.caches;
    const [unpack, pack] =
      entry.bytes[0] === 0x1f ? [gunzipSync, gzipSync] : [zstdDecompressSync, zstdCompressSync];
    const archive = unpack(entry.bytes).toString('latin1').replace('"trials"', '<<<<<<< ');
    entry.bytes = pack(Buffer.from(archive, 'latin1'));

    const step = await run.rerun().job();
    expect(step.outputs.verdict).toBe('pass');
    expect(step.warnings).toEqual([expect.stringContaining('refund.json was not used')]);
  });
});

describe("a branch's cached recordings", () => {
  it('do not bring back a cassette that a push deletes', async () => {
    await using shop = await startShop();
    await shop.push().job(ACCEPT);
    const old = shop.show(CASSETTE);

    await shop.push({ [CASSETTE]: null }).job(ACCEPT);
    expect(shop.show(CASSETTE)).not.toBe(old);
    expect(shop.calls()).toBe(12);
  });

  it('let a second step accept what the first has re-recorded', async () => {
    await using shop = await startShop();
    await shop.push().job(ACCEPT, { job: 'accept' });
    const old = shop.show(CASSETTE);

    const run = shop.startRun('schedule', 'refs/heads/main', shop.tip());
    await run.job({ mode: 'record', 'fail-on-drift': true });
    await run.job({ mode: 'replay', ...ACCEPT });
    expect(shop.show(CASSETTE)).not.toBe(old);
    expect(shop.calls()).toBe(12);
    const names = shop.results.artifactsOf(run.id).map(({ name }) => name);
    expect(new Set(names).size).toBe(2);
  });
});

describe('an outage of the cache', () => {
  it('is a warning, but cannot turn a red run green on a re-run', async () => {
    await using shop = await startShop();
    const run = shop.openPull({}).run();
    shop.results.down.add('GetCacheEntryDownloadURL');
    shop.model.forgetful = true;
    const first = await run.job();
    expect(first.report).toMatchObject({ verdict: 'fail', unchecked: [] });
    expect(first.warnings).toEqual([expect.stringContaining('Cached recordings were not used')]);

    shop.model.forgetful = false;
    expect((await run.rerun().job()).outputs.verdict).toBe('unchecked');
    shop.results.down.clear();
    expect((await run.rerun().rerun().job()).outputs.verdict).toBe('fail');
  });
});

describe('adoption', () => {
  it('takes in the merges whose own run never started, and none that had one', async () => {
    await using shop = await startShop({ 'agent-spec.yaml': shopSpec(2) });
    await shop.push().job(ACCEPT);
    const pulls = ['1001', '1002'].map((order) =>
      shop.openPull({ 'agent-spec.yaml': shopSpec(2).replace(order, `9${order}`) }),
    );
    for (const pull of pulls) await pull.run().job();
    shop.calls();

    pulls[0].merge();
    const step = await pulls[1].merge().job(ACCEPT);
    expect([step.exitCode, step.warnings, shop.calls()]).toEqual([0, [], 0]);
    expect(shop.show(CASSETTE)).toContain('91001');
    expect((await shop.push().job(ACCEPT)).log).not.toContain('Adopting');
  });

  it("takes nothing from a fork's run, even of the same commit", async () => {
    await using shop = await startShop();
    const pull = shop.openPull({ 'prompt.md': PROMPTS.fixed });
    await pull.run().job();
    shop.api.runs[0].head_repository = { full_name: FORK };
    shop.calls();

    const step = await pull.merge().job(ACCEPT);
    expect(step.warnings).toEqual([]);
    expect(shop.calls()).toBe(6);
  });

  it('names the permission that it lacks, and records instead', async () => {
    await using shop = await startShop();
    shop.api.faults.push((request) => request.includes('/actions/') && { status: 403, body: {} });

    const step = await shop.openPull({ 'prompt.md': PROMPTS.fixed }).merge().job(ACCEPT);
    expect(step.exitCode).toBe(0);
    expect(step.warnings).toEqual([expect.stringMatching(/not adopted: .*actions: read/)]);
  });
});
