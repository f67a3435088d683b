import { chmodSync, globSync } from 'node:fs';
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { strToU8, zipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { specMark } from '../../src/action/github/artifact-name.ts';
import { createProject, entry, type Project } from '../support/project.ts';
import { git, GIT_ENV } from './support/git-host.ts';
import { serve } from './support/http.ts';
import { NPX } from './support/reproduce.ts';
import { FORK, REPOSITORY, startRestApi, TOKENS } from './support/rest-api.ts';
import {
  ACCEPT,
  BASELINE,
  CASSETTE,
  PROMPTS,
  type Shop,
  shopSpec,
  startShop,
} from './support/shop.ts';

const SERVER = { GITHUB_SERVER_URL: 'http://github.localhost', ...GIT_ENV };
const ORIGIN = `git@github.localhost:${REPOSITORY}.git`;

const PACKAGE = 'packages/bill';

/** A monorepo's pull request that fails on drift, and a laptop with its branch and a key. */
async function startDrift(shop: Shop, laptop: Project, storage: string) {
  const inputs = { storage, 'working-directory': PACKAGE };
  await shop
    .push({
      [`${PACKAGE}/agent-spec.yaml`]: `${shopSpec()}cassettes: { write: on-update }\n${storage === 'git' ? 'defaults: { gate: baseline }' : ''}`,
      [`${PACKAGE}/prompt.md`]: PROMPTS.good,
    })
    .job({ ...inputs, ...ACCEPT });
  const pull = shop.openPull({ [`${PACKAGE}/prompt.md`]: PROMPTS.wordy });
  const check = () => pull.run().job({ ...inputs, 'fail-on-drift': true, 'comment-on-pr': true });
  expect((await check()).outputs).toMatchObject({ verdict: 'fail', drift: 'high' });
  const [{ body }] = pull.comments();
  expect(body).toMatch(/^## ❌ `packages\/bill`: /);
  shop.calls();

  const cwd = laptop.path('shop');
  git(laptop.dir, 'clone', '--template=', '--branch', pull.data.head.ref, shop.bare, cwd);
  git(cwd, 'remote', 'set-url', 'origin', ORIGIN);
  const env = { ...SERVER, ...shop.keyed, GITHUB_API_URL: shop.api.url, GH_TOKEN: TOKENS.user };
  return { pull, check, body, cwd, env };
}

it("follows the comment's advice as written, for no call", async () => {
  await using shop = await startShop();
  using laptop = createProject({ 'bin/npx': NPX });
  chmodSync(laptop.path('bin/npx'), 0o755);
  const { pull, check, body, cwd, env } = await startDrift(shop, laptop, 'git');

  const [, advice] = /If it is intended, run `(.*?)` and commit/.exec(body)!;
  const PATH = laptop.path('bin') + delimiter + process.env.PATH;
  await execa('sh', ['-ec', advice], {
    cwd,
    env: { ...env, PATH, NODE: process.execPath, CLI: entry('cli') },
  });
  git(cwd, 'add', '--all');
  const files = git(cwd, 'diff', '--cached', '--name-only').split('\n');
  expect(files).toEqual([BASELINE, CASSETTE].map((file) => `${PACKAGE}/${file}`));
  pull.commit(Object.fromEntries(files.map((file) => [file, laptop.read(`shop/${file}`)])));
  expect([(await check()).outputs.verdict, shop.calls()]).toEqual(['pass', 0]);
}, 180_000);

it('with storage: cache, advises the label, and gives a laptop what CI paid for', async () => {
  await using shop = await startShop();
  using laptop = createProject();
  const { pull, check, body, cwd, env } = await startDrift(shop, laptop, 'cache');

  const cli = (...args: string[]) => laptop.cli(args, env, { cwd: `${cwd}/${PACKAGE}` });
  expect((await cli('pull', '--pr', '1')).stdout).toContain('of pull request 1');
  expect((await cli('pull', '--repo', REPOSITORY)).stdout).toContain('of main');
  expect((await cli('test')).exitCode).toBe(0);
  git(cwd, 'checkout', 'main');
  expect((await cli('test')).exitCode).toBe(0);
  expect(git(cwd, 'status', '--porcelain')).toBe('');

  pull.label(/If it is intended, add the label `(.*?)`/.exec(body)![1]);
  expect([(await check()).outputs.verdict, shop.calls()]).toEqual(['pass', 0]);
}, 180_000);

describe('agentspec pull', () => {
  const NAME = `agent-spec-${specMark('agent-spec.yaml')}`;
  const FOLDER = 'state/agent-spec/cassettes';
  const cassette = JSON.stringify({
    schemaVersion: 1,
    contract: 'Refund',
    trials: [{ index: 0, id: 'abc', recordedAt: '2026-01-01T00:00:00.000Z', turns: [] }],
  });
  const zipOf = (files: Record<string, string>) => {
    const all = { 'manifest.json': '{"spec":"agent-spec.yaml"}', ...files };
    return zipSync(
      Object.fromEntries(Object.entries(all).map(([name, text]) => [name, strToU8(text)])),
    );
  };
  const GOOD = zipOf({ [`${FOLDER}/refund.json`]: cassette });

  let artifact: { name: string; expired?: boolean; zip: Uint8Array };
  const downloads: (string | undefined)[] = [];
  let blobs: Awaited<ReturnType<typeof serve>>;
  let api: Awaited<ReturnType<typeof startRestApi>>;
  beforeAll(async () => {
    blobs = await serve(
      ({ raw }) => (downloads.push(raw.headers.authorization), { body: artifact.zip }),
    );
    api = await startRestApi(
      { artifactsOf: () => [{ id: 1, ...artifact }], blobUrl: () => blobs.url },
      () => '',
    );
    const head = { ref: 'main', sha: 'a', repo: { full_name: FORK } };
    api.addPull({ head, base: head });
  });
  afterAll(() => Promise.all([blobs.close(), api.close()]));

  interface Case extends Partial<typeof artifact> {
    args?: string[];
    origin?: string;
    token?: string;
    run?: object;
    status?: number;
  }

  async function pull({
    args = [],
    origin = ORIGIN,
    token = TOKENS.user,
    run,
    status,
    ...rest
  }: Case) {
    artifact = { name: NAME, zip: GOOD, ...rest };
    const head_repository = { full_name: REPOSITORY };
    api.runs[0] = {
      id: 7,
      event: 'push',
      head_sha: 'a',
      head_branch: 'main',
      head_repository,
      ...run,
    };
    api.faults[0] = (request) => !!status && request.endsWith('/zip') && { status };
    using project = createProject({
      'shop/agent-spec.yaml': shopSpec(),
      'shop/prompt.md': '',
      'bin/gh': `#!/bin/sh\n[ "$*" = "auth token --hostname github.localhost" ] && echo ${token}`,
    });
    chmodSync(project.path('bin/gh'), 0o755);
    const cwd = project.path('shop');
    git(cwd, 'init', '--template=');
    if (origin) git(cwd, 'remote', 'add', 'origin', origin);
    const PATH = project.path('bin') + delimiter + process.env.PATH;
    const env = { ...SERVER, GITHUB_API_URL: api.url, GH_TOKEN: '', PATH };
    const { exitCode, all } = await project.cli(['pull', ...args], env, { cwd });
    const written = globSync(['**/*.json', 'shop/.agentspec/**/*.json'], { cwd: project.dir });
    return { exitCode, output: String(all), written };
  }

  it('writes only to the ignored folder, and keeps the token from the storage host', async () => {
    const strays = [
      '../x',
      `${FOLDER}/../../../../x`,
      `${FOLDER}/..\\x`,
      `${FOLDER}/..`,
      'state/agent-spec/baseline/x',
    ];
    const files = [...strays, `${FOLDER}/refund`].map((name) => [`${name}.json`, cassette]);
    const origin = `https://me:word@github.localhost/${REPOSITORY}`;
    const args = ['--artifact', 'ours'];
    expect(
      await pull({ zip: zipOf(Object.fromEntries(files)), origin, name: 'ours', args }),
    ).toEqual({
      exitCode: 0,
      output: expect.stringContaining('1 contract from run 7 of main'),
      written: [
        expect.stringMatching(
          /^shop\/\.agentspec\/agent-spec\/local\/cassettes\/refund\/[\w-]+\.run\.json$/,
        ),
      ],
    });
    expect(downloads).toEqual([undefined]);
  });

  it.each<[Case, string]>([
    [{ token: '' }, 'no usable token'],
    [{ token: 'wrong' }, 'The token is wrong'],
    [{ origin: '' }, 'no git remote named origin'],
    [
      { origin: `https://elsewhere.localhost/${REPOSITORY}` },
      'not a repository on github.localhost',
    ],
    [{ name: 'coverage' }, 'No recent run of main'],
    [{ run: { head_repository: { full_name: FORK } } }, 'No recent run of main'],
    [{ run: { event: 'workflow_run' } }, 'No recent run of main'],
    [{ args: ['--pr', '1'] }, 'comes from a fork'],
    [{ expired: true }, 'run 7 of main has expired'],
    [{ status: 410 }, 'has expired'],
    [{ zip: GOOD.slice(0, 50) }, 'cannot be used'],
    [
      { zip: zipOf({ [`${FOLDER}/a.json`]: cassette, [`${FOLDER}/b.json`]: '{' }) },
      'b.json: this cassette',
    ],
  ])('refuses case %#, and stores nothing', async (given, words) => {
    expect(await pull(given)).toEqual({
      exitCode: 2,
      output: expect.stringContaining(words),
      written: [],
    });
  });
});
