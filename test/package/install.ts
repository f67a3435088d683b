// The package as users get it: packed, and from a git URL, each installed into an empty folder.
// It fetches Node 20 and three versions of npm; the test runners and SDKs are linked in from this checkout.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LLMock } from '@copilotkit/aimock';
import { execa } from 'execa';
import { blocksOf } from '../docs/manual.ts';
import '../support/offline.ts';
import { createProject, type Project, ROOT } from '../support/project.ts';
import { JEST_TEST, LOADED_PACKAGES, TYPED_CONSUMER, VITEST_TEST } from './consumers.ts';

const LINKED = ['vitest', 'jest', 'openai', '@anthropic-ai/sdk', '@google/genai', '@types/node'];
const QUIET = ['--no-audit', '--no-fund', '--loglevel=error'];
const tool = (name: string) => join(ROOT, 'node_modules/.bin', name);

async function pack(workshop: Project) {
  await execa('npm', ['pack', '--pack-destination', workshop.dir, ...QUIET], { cwd: ROOT });
  return workshop.path(readdirSync(workshop.dir).find((file) => file.endsWith('.tgz'))!);
}

/** A repository of the checkout's files as they are now, committed or not. */
async function gitUrl(workshop: Project) {
  const { stdout: files } = await execa({
    cwd: ROOT,
    lines: true,
  })`git ls-files --cached --others --exclude-standard`;
  const { stdout: deleted } = await execa({ cwd: ROOT, lines: true })`git ls-files --deleted`;
  for (const file of files)
    if (!deleted.includes(file)) cpSync(join(ROOT, file), workshop.path(`repo/${file}`));
  const git = execa({ cwd: workshop.path('repo') });
  await git`git init --quiet`;
  await git`git add .`;
  await git`git -c user.name=test -c user.email=test@example.com commit --quiet --message=release`;
  return `git+${pathToFileURL(workshop.path('repo')).href}`;
}

async function fetchNode20(workshop: Project) {
  const name = `node-${process.platform}-${process.arch}`;
  await execa('npm', [
    'install',
    '--prefix',
    workshop.path('node20'),
    `${name}@20.20.2`,
    '--prefer-offline',
    ...QUIET,
  ]);
  return workshop.path(`node20/node_modules/${name}/bin/node`);
}

/** The manual's commands as written, with the git URL in the place of GitHub's. */
async function checkManual(workshop: Project, url: string, version: string) {
  const prefix = workshop.path(`npm-${version}`);
  await execa('npm', [
    'install',
    '--prefix',
    prefix,
    `npm@${version}`,
    '--prefer-offline',
    ...QUIET,
  ]);
  const [{ code }] = blocksOf('docs/cli.md');
  // A line with no end must not swallow ours.
  using project = createProject({ 'package.json': '{}', '.npmrc': 'fund=false' });
  await execa(process.execPath, [join(ROOT, 'dist/cli.js'), 'init'], { cwd: project.dir });
  const script = `${code.replaceAll('github:org/agent-spec', url)}npm ci\nnode_modules/.bin/agentspec test`;
  const { stdout } = await execa('sh', ['-ec', script], {
    cwd: project.dir,
    stdin: 'ignore',
    extendEnv: false,
    env: {
      PATH: [join(prefix, 'node_modules/.bin'), dirname(process.execPath), process.env.PATH].join(
        delimiter,
      ),
      HOME: prefix,
      npm_config_registry: 'http://127.0.0.1:9',
      npm_config_audit: 'false',
      npm_config_update_notifier: 'false',
    },
  });
  assert.equal(stdout.match(/1 of 1 contracts? passed/g)?.length, 3, stdout);
}

/** Runs a test runner against a provider, then with the provider stopped. */
async function recordsAndReplays(project: Project, runner: string, args: string[]) {
  const provider = new LLMock({ host: '127.0.0.1', port: 0 }).onMessage('Hello?', {
    content: 'Hello there.',
  });
  const env = {
    PROVIDER_URL: await provider.start(),
    AGENTCASSETTE_DIR: `${runner}-cassettes/cassettes`,
  };
  const run = () => execa(tool(runner), args, { cwd: project.dir, env });
  await run().finally(() => provider.stop());
  assert.equal(readdirSync(project.path(env.AGENTCASSETTE_DIR)).length, 3);
  await run();
}

async function checkInstall(source: string, nodes: string[]) {
  using project = createProject({
    'package.json': '{ "private": true }',
    'loaded.cjs': LOADED_PACKAGES,
  });
  const run = execa({ cwd: project.dir });
  await run`npm install --offline --allow-git=root ${source} ${QUIET}`;
  assert.deepEqual(
    readdirSync(project.path('node_modules')).filter((name) => !name.startsWith('.')),
    ['agent-spec'],
  );

  for (const node of nodes) {
    await run`${node} node_modules/.bin/agentspec init`;
    assert.match((await run`${node} node_modules/.bin/agentspec test`).stdout, /passed/);
    assert.deepEqual(JSON.parse((await run`${node} loaded.cjs`).stdout), {
      loaded: [],
      shipped: ['openai', 'anthropic', 'google', 'actions'],
    });
  }

  for (const name of LINKED) {
    mkdirSync(dirname(project.path(`node_modules/${name}`)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), project.path(`node_modules/${name}`));
  }
  project.write('esm.test.mjs', VITEST_TEST);
  await recordsAndReplays(project, 'vitest', ['run', 'esm.test.mjs']);
  project.write('common.test.js', JEST_TEST);
  await recordsAndReplays(project, 'jest', ['common.test.js', '--no-cache']);

  for (const file of ['use.mts', 'use.cts']) project.write(file, TYPED_CONSUMER);
  await run`${tool('tsc')} --strict --noEmit --module nodenext --types node use.mts use.cts`;
}

/** The parts of the bundle that load late, on an older Node than they were built with. */
async function checkAgents(node: string) {
  const provider = new LLMock({ host: '127.0.0.1', port: 0 }).onMessage('Hello?', {
    content: 'Hello there.',
  });
  const url = await provider.start();
  const key = 'a-made-up-key';
  const env = {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: key,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: key,
  };
  const contracts = [
    {
      name: 'Greets {{who}}',
      cases: 'who.csv',
      input: 'Hello?',
      assertions: [{ must_match: '/Hello/' }],
    },
  ];
  using project = createProject({
    'who.csv': 'who\nAda\n',
    'agent.ts':
      "import { extractFingerprint } from 'agent-spec';\nexport default (input: string) => input + typeof extractFingerprint;",
  });
  const agents = {
    openai: {},
    claude: {},
    gemini: {},
    './agent.ts': {},
    command: { command: 'cat' },
  };
  try {
    for (const [agent, agentConfig] of Object.entries(agents)) {
      project.write(
        'agent-spec.yaml',
        JSON.stringify({ agent, agentConfig, contracts, beforeEach: 'true' }),
      );
      const args = [
        'test',
        '--update',
        '--html',
        'r.html',
        '--junit',
        'r.xml',
        '--markdown',
        'r.md',
      ];
      await execa(node, [join(ROOT, 'dist/cli.js'), ...args], { cwd: project.dir, env });
    }
  } finally {
    await provider.stop();
  }
}

using workshop = createProject();
const tarball = await pack(workshop);
await execa(tool('publint'), ['run', tarball, '--strict']);
await execa(tool('attw'), [tarball]);
console.log('publint and attw accept the package');

const node20 = await fetchNode20(workshop);
await checkAgents(node20);
console.log('the built-in, module and command agents run on Node 20');
await execa(tool('vitest'), ['run', 'test/faults/proxy.test.ts'], {
  cwd: ROOT,
  env: { TEST_NODE: node20, TEST_BUNDLE: '1' },
});
console.log('live calls go through a proxy on Node 20');
const url = await gitUrl(workshop);
for (const version of ['10.9.11', '11.21.3', '12.2.3']) await checkManual(workshop, url, version);
console.log("the manual's install works on npm 10, 11 and 12, and so does a later npm ci");
for (const [how, source] of [
  ['tarball', tarball],
  ['git URL', url],
] as const) {
  await checkInstall(source, [node20, process.execPath]);
  console.log(
    `from a ${how}: the CLI runs on Node 20 and 24, Vitest and Jest record and replay, and the types hold`,
  );
}
