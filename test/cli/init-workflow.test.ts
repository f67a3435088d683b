import { existsSync } from 'node:fs';
import { load } from 'js-yaml';
import { expect, it } from 'vitest';
import { installSteps } from '../../src/cli/init/install-steps.ts';
import { needsOf } from '../../src/cli/init/spec-needs.ts';
import { starterWorkflow } from '../../src/cli/init/starter-workflow.ts';
import { loadSuite } from '../../src/spec/load-suite.ts';
import { git } from '../action/support/git-host.ts';
import { createProject } from '../support/project.ts';

const spec = (head: string) =>
  `${head}\ncontracts: [{ name: Greets, input: Hi, assertions: [{ must_contain_any: [Hello] }] }]\n`;
const USUAL = ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'GEMINI_API_KEY'];
const ANY = ['node', 'python', 'go'];

it.each([
  ['agent: claude', ['ANTHROPIC_API_KEY'], []],
  ['agent: gemini\njudge: { agent: claude }', ['GEMINI_API_KEY', 'ANTHROPIC_API_KEY'], []],
  ['agent: openai\nagentConfig: { provider: ollama, model: m }', [], []],
  [
    'agent: openai\nagentConfig: { provider: azure, model: m }',
    ['AZURE_OPENAI_API_KEY', 'AZURE_OPENAI_ENDPOINT'],
    [],
  ],
  ['agent: claude\nagentConfig: { apiKeyEnv: OURS, toolHandlers: t.js }', ['OURS'], ['node']],
  ['agent: openai\nagentConfig: { apiKey: "${OURS}" }', ['OURS'], []],
  ['agent: ./agent.ts', USUAL, ['node']],
  ['agent: ./graph.py:chat', USUAL, ['python']],
  ['agent: claude\ndefaults: { always: [custom: ./a.py] }', ['ANTHROPIC_API_KEY'], ['python']],
  ['agent: http\nagentConfig: { url: "${STAGING}/chat" }', ['STAGING'], []],
  [
    'agent: command\nagentConfig: { command: a, keyEnv: K, env: { A: "${PATH}", B: "${DB_PASSWORD}" } }',
    ['K', 'DB_PASSWORD'],
    ANY,
  ],
])('knows what a runner needs for %j', async (head, secrets, languages) => {
  using project = createProject({ 'agent-spec.yaml': spec(head), 't.js': '', 'agent.ts': '' });
  const suite = await loadSuite({ config: 'agent-spec.yaml', cwd: project.dir });
  expect(needsOf(suite)).toEqual({ secrets, languages });
});

it.each([
  [['package-lock.json', 'a: b/package.json'], 'npm ci', undefined],
  [['yarn.lock', 'a: b/pnpm-lock.yaml'], 'pnpm install', 'a: b'],
  [['a: b/package.json'], 'npm install', 'a: b'],
  [['uv.lock', 'a: b/pyproject.toml'], 'uv sync', undefined],
  [['a: b/requirements.txt'], 'pip install -r', 'a: b'],
])('installs by the nearest lock file among %j', (files, command, folder) => {
  using project = createProject(Object.fromEntries(files.map((file) => [file, ''])));
  const install = installSteps(project.dir, 'a: b', ['node', 'python', 'go']);
  const workflow: any = load(
    starterWorkflow({ folder: 'a: b', branch: 'main', secrets: [], install }),
  );
  const [, setup, step, action] = workflow.jobs.check.steps;
  expect(setup.uses).toMatch(/^actions\/setup-/);
  expect([step.run, step['working-directory']]).toEqual([expect.stringContaining(command), folder]);
  expect(action.with['working-directory']).toBe('a: b');
});

it("writes a package's workflow where GitHub reads it, and has GitHub fold the stored files", async () => {
  using project = createProject({
    'packages/bill/agent-spec.yaml': spec('agent: ./agent.ts\njudge: { agent: claude }'),
    'packages/bill/.gitattributes': '*.png binary',
    'package-lock.json': '{}',
  });
  git(project.dir, 'init', '--template=');
  git(project.dir, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/trunk');
  const init = () =>
    project.cli(['init', '--workflow'], {}, { cwd: project.path('packages/bill') });
  expect((await init()).stdout).toContain('ANTHROPIC_API_KEY');

  expect(existsSync(project.path('packages/bill/.github'))).toBe(false);
  const workflow: any = load(project.read('.github/workflows/agent-spec-packages-bill.yml'));
  expect(workflow.on.push.branches).toEqual(['trunk']);
  expect(workflow.concurrency.group).toMatch(/^agent-spec-packages-bill-/);
  expect(workflow.jobs.check.name).toBe('check packages/bill');
  for (const { steps } of Object.values<any>(workflow.jobs)) {
    expect(steps[2]).toEqual({ run: 'npm ci' });
    expect(steps[3].env.ANTHROPIC_API_KEY).toBe('${{ secrets.ANTHROPIC_API_KEY }}');
    for (const step of steps.slice(3)) expect(step.with['working-directory']).toBe('packages/bill');
  }

  await init();
  expect(project.read('packages/bill/.gitattributes').split('\n')).toHaveLength(3);
  const cassette = 'packages/bill/.agentspec/agent-spec/cassettes/a.json';
  expect(git(project.dir, 'check-attr', 'linguist-generated', cassette)).toMatch(/: true$/);
});
