import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { VERSION } from '../../src/base/version.ts';
import { ROOT } from '../support/project.ts';
import { startGitHub } from './support/github.ts';
import { reproduce } from './support/reproduce.ts';
import { ACTION } from './support/runner.ts';
import { ACCEPT, BASELINE, CASSETTE, shopSpec, startShop } from './support/shop.ts';

const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');

describe('the Action refuses', () => {
  it('wrong inputs, all at once', async () => {
    await using github = await startGitHub({});
    const step = await github.push().job({
      mode: 'replya',
      shard: '1/2',
      merge: 'TRUE',
      'fail-on-drift': 'yes',
      storage: 's3',
      'artifact-name': 'a/b',
      'retention-days': 0,
    });

    expect(step).toMatchObject({ exitCode: 1, outputs: { verdict: 'unchecked' } });
    expect(step.errors.map(({ message }) => message)).toEqual([
      expect.stringContaining('mode is "replya"'),
      'The input fail-on-drift is "yes"; expected true or false',
      'The input storage is "s3"; expected git or cache',
      expect.stringContaining('artifact-name is "a/b"'),
      expect.stringContaining('retention-days is "0"'),
      expect.stringContaining('merge and shard'),
    ]);
  });

  it('a missing folder, a merge with no shards, and a checkout without the pull request', async () => {
    await using shop = await startShop();
    const pull_request = shop.openPull({}).data;
    const target = shop.startRun('pull_request_target', 'refs/heads/main', shop.tip(), {
      pull_request,
    });
    const refusals = {
      'no such folder': await shop.push().job({ 'working-directory': 'agnet' }),
      'no shard of agent-spec.yaml': await shop.push().job({ merge: true }),
      "none of the pull request's changes": await target.job(),
    };

    for (const [reason, step] of Object.entries(refusals)) {
      expect(step).toMatchObject({ exitCode: 1, summary: expect.stringContaining(reason) });
    }
  });

  it.each([CASSETTE, BASELINE])('a damaged %s, by its path in the repository', async (file) => {
    await using shop = await startShop({ [file]: '{"schemaVersion": 1, ' });
    const step = await shop.openPull({}).run().job();

    expect(step.exitCode).toBe(1);
    expect(step.errors).toMatchObject([{ file, message: expect.stringContaining('cut short') }]);
  });
});

describe('the inputs', () => {
  it('choose what runs, and name the artifact and how long it is kept', async () => {
    await using shop = await startShop({
      'specs/shop.yaml': shopSpec(3).replace('prompt.md', '../prompt.md'),
    });
    const step = await shop.push().job({
      config: 'specs/shop.yaml',
      filter: 'an order',
      model: 'other-model',
      'no-regression': true,
      'artifact-name': 'evidence',
      'retention-days': 7,
    });

    expect(step.report).toMatchObject({ baseline: 'skipped', totals: { contracts: 1, passed: 1 } });
    const [{ name, expiresAt, bytes }] = shop.results.artifacts;
    expect(name).toBe('evidence');
    expect(Math.round((Date.parse(expiresAt) - Date.now()) / 86_400_000)).toBe(7);
    for (const file of [
      'report.json',
      'report.html',
      'state/shop/models/other-model/cassettes/delivery.json',
    ]) {
      expect(bytes.includes(file), file).toBe(true);
    }
    const local = await reproduce(shop, step.summary);
    expect(local.exitCode, local.output).toBe(0);
  });

  it('run only the contracts with the tag, and take no other for removed', async () => {
    await using shop = await startShop({
      'agent-spec.yaml': shopSpec(3).replace('id: delivery', 'id: delivery\n    tags: [smoke]'),
    });
    await shop.push().job(ACCEPT);
    const step = await shop.push().job({ ...ACCEPT, tag: 'smoke' });

    expect(step.report).toMatchObject({ changes: [], contracts: [{ id: 'delivery' }] });
    expect(shop.list()).toEqual(expect.arrayContaining([BASELINE, CASSETTE]));
    expect(step.summary).toContain('Only contracts tagged `smoke` were run');
    const local = await reproduce(shop, step.summary);
    expect(local.output).toContain('1 of 1 contract');
    expect((await shop.push().job({ tag: 'smok' })).exitCode).toBe(1);
  });

  it.each([
    ['v1', `v${VERSION}`],
    ['0123abc', '0123abc'],
  ])('come with commands that run the CLI of the release that @%s was', async (ref, release) => {
    await using shop = await startShop();
    const env = { GITHUB_ACTION_REPOSITORY: 'org/agent-spec', GITHUB_ACTION_REF: ref };
    const { summary } = await shop.push().job({}, { env });
    expect(summary).toContain(`npx --allow-git=root 'github:org/agent-spec#${release}' test`);
  });

  it('are all documented, as are the outputs', () => {
    const docs = read('docs/action.md');
    const names = Object.keys({ ...ACTION.inputs, ...ACTION.outputs });
    expect(names.filter((name) => !new RegExp(`^\\|[^|]*\`${name}\``, 'm').test(docs))).toEqual([]);
  });

  it('are the only ones that the example workflows use', () => {
    const used = readdirSync(join(ROOT, 'examples'))
      .filter((file) => file.startsWith('github-action'))
      .flatMap((file) => Object.values<any>((load(read(`examples/${file}`)) as any).jobs))
      .flatMap(({ steps }) => steps.filter(({ uses }: any) => uses === 'org/agent-spec@v1'))
      .flatMap((step) => Object.keys(step.with));

    expect(used).toContain('shard');
    expect(used.filter((name) => !(name in ACTION.inputs))).toEqual([]);
  });
});
