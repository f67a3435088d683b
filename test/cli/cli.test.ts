import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createProject, ROOT } from '../support/project.ts';

const FAILING = `agent: mock
contracts:
  - name: Says goodbye
    input: hello there
    assertions:
      - must_contain_any: goodbye
`;

it('writes a starter spec that passes with no key', async () => {
  using project = createProject();
  expect((await project.cli(['init'])).exitCode).toBe(0);
  const { exitCode, report } = await project.test();
  expect(exitCode).toBe(0);
  expect(report.contracts).toMatchObject([{ verdict: 'pass', warnings: [] }]);
});

it('tells a Python project how to name its agent', async () => {
  using project = createProject({ 'pyproject.toml': '', 'uv.lock': '' });
  const advice = /agent: \.\/your_file\.py:chat\n.*python: \[uv, run, python\]/;
  expect((await project.cli(['init'])).stdout).toMatch(advice);
  expect(project.read('agent-spec.yaml')).toMatch(advice);
  expect((await project.test()).exitCode).toBe(0);
});

it('writes the example workflow, and overwrites nothing', async () => {
  using project = createProject({ 'agent-spec.yaml': 'mine' });
  expect((await project.cli(['init', '--workflow'])).stdout).toContain('Kept agent-spec.yaml');
  expect(project.read('agent-spec.yaml')).toBe('mine');
  expect(project.read('.github/workflows/agent-spec.yml')).toBe(
    readFileSync(join(ROOT, 'examples/github-action-workflow.yml'), 'utf8'),
  );
});

it('lists which keys are set, and never their values', async () => {
  using project = createProject();
  const { stdout } = await project.cli(['list'], {
    GROQ_API_KEY: 'value-of-the-key',
    DEEPSEEK_API_KEY: '',
  });
  expect(stdout).toMatch(/GROQ_API_KEY +set/);
  expect(stdout).toMatch(/DEEPSEEK_API_KEY +not set/);
  expect(stdout).not.toContain('value-of-the-key');
});

it("gives the package's version", async () => {
  using project = createProject();
  expect((await project.cli(['--version'])).stdout).toBe(
    JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version,
  );
});

it('shows a failure with its line and what the agent did, writes every report, and exits 1', async () => {
  using project = createProject({ 'agent-spec.yaml': FAILING });
  const { exitCode, output, report } = await project.test([
    '--junit',
    'out/r.xml',
    '--html',
    'out/r.html',
    '--markdown',
    'out/r.md',
  ]);
  expect([exitCode, report.verdict]).toEqual([1, 'fail']);
  for (const shown of ['must_contain_any', 'agent-spec.yaml:6', 'hello there'])
    expect(output).toContain(shown);
  for (const file of ['out/r.xml', 'out/r.html', 'out/r.md'])
    expect(project.read(file)).toContain('Says goodbye');
});

it('uses colour only where it is wanted', async () => {
  using project = createProject({ 'agent-spec.yaml': FAILING });
  const hasColour = async (env) =>
    String((await project.cli(['test'], env)).stdout).includes('\u001B[');
  expect([
    await hasColour({}),
    await hasColour({ FORCE_COLOR: '1' }),
    await hasColour({ FORCE_COLOR: '1', NO_COLOR: '1' }),
  ]).toEqual([false, true, false]);
});

it.each([
  [['test', '--mode', 'replya'], '--mode is "replya"'],
  [['test', '--concurrency', '0'], '--concurrency is "0"'],
  [['test', '--shard', '5/4'], '--shard is "5/4"'],
  [['test', '--shard', '1/4', '--update'], 'agentspec merge'],
  [['test', '--filter', 'greets'], 'Says goodbye'],
  [['test', '--config', 'nowhere.yaml'], 'nowhere.yaml'],
  [['test', '--agent', 'opnai'], 'Did you mean "openai"'],
  [['test', '--fitler', 'x'], '--filter'],
  [['test', 'agent-spec.yaml'], 'too many arguments'],
  [['merge', 'nowhere.json'], 'no such report'],
  [[], 'Usage'],
])('exits 2 for %j, and says why', async (args, said) => {
  using project = createProject({ 'agent-spec.yaml': FAILING });
  const { exitCode, stderr } = await project.cli(args);
  expect(stderr).toContain(said);
  expect(exitCode).toBe(2);
});

it('is not green when a report that was asked for cannot be written', async () => {
  using project = createProject({ 'agent-spec.yaml': FAILING.replace(': goodbye', ': hello') });
  const { exitCode, stderr } = await project.cli(['test', '--junit', 'agent-spec.yaml/r.xml']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('--junit: could not write')]);
});

it.each([
  ['ends the process with 0', 'export default () => process.exit(0);', [1, 3]],
  ['leaves a timer running', 'setInterval(() => {}, 1000); export default () => "goodbye";', [0]],
])('gives a true exit code when a module %s', async (_what, source, codes) => {
  using project = createProject({
    'agent-spec.yaml': FAILING.replace('mock', './agent.mjs'),
    'agent.mjs': source,
  });
  expect(codes).toContain((await project.cli(['test'])).exitCode);
});

it.each([
  ['a mistake in the spec', ['test', '--shard', '1/2']],
  ['a wrong flag before them', ['test', '--shard', '3/2']],
  ['a refused merge', ['merge', 'absent.json']],
])('leaves no older report after %s', async (_why, args) => {
  const formats = ['json', 'junit', 'html', 'markdown'];
  using project = createProject({ 'agent-spec.yaml': 'contracts: 7' });
  for (const format of formats) project.write(format, 'All is well.');
  const { exitCode } = await project.cli([
    ...args,
    ...formats.flatMap((name) => [`--${name}`, name]),
  ]);
  expect(exitCode).toBe(2);
  expect(formats.filter((format) => existsSync(project.path(format)))).toEqual([]);
});

it('merges into a report that it reads, and names a next command that can only be ours', async () => {
  using project = createProject();
  expect((await project.cli(['init'])).stdout).toMatch(
    /npx --allow-git=root 'github:org\/agent-spec#v[\d.]+' test$/,
  );
  await project.test(['--shard', '1/1']);
  expect((await project.cli(['merge', 'report.json', '--json=report.json'])).exitCode).toBe(0);
});
