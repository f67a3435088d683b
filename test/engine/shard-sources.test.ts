import { expect, it } from 'vitest';
import { mergeReports } from '../../src/engine/results/merge-reports.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { git } from '../action/support/git-host.ts';
import { createProject, type Project } from '../support/project.ts';
import { specOf } from '../support/suite.ts';

/** Skipped contracts start no agent, and what a shard notes of its sources does not depend on that. */
const specWith = (top: object, contract = {}) => specOf([{ skip: true, ...contract }], top);

async function mergeAround(project: Project, change: () => void, env = {}) {
  const cwd = project.dir;
  const second = await runEngine({ cwd, env: {}, shard: { index: 2, count: 2 } });
  change();
  const first = await runEngine({ cwd, env, shard: { index: 1, count: 2 } });
  return mergeReports([first, second], { cwd });
}

it.each([
  ['prompt.md', { agentConfig: { systemFile: 'prompt.md' } }, {}],
  ['prompt.md', {}, { agentConfig: { systemFile: 'prompt.md' } }],
  ['tools.mjs', { agentConfig: { toolHandlers: './tools.mjs' } }, {}],
  ['agent.ts', { agent: './agent.ts' }, {}],
  ['setup.ts', { setup: 'setup.ts' }, {}],
  ['seed.sh', { beforeEach: 'sh seed.sh; true' }, {}],
  [
    'app/main.py',
    { agent: 'command', agentConfig: { command: 'python3 "main.py"', cwd: 'app' } },
    {},
  ],
  ['judge.md', { judge: { agent: 'openai', agentConfig: { systemFile: 'judge.md' } } }, {}],
  ['check.ts', {}, { assertions: [{ custom: './check.ts' }] }],
])('refuses shards that differ in %s', async (file, top, contract) => {
  using project = createProject({ 'agent-spec.yaml': specWith(top, contract), [file]: 'one\n' });
  const same = await mergeAround(project, () => project.write(file, 'one\r\n'));
  expect(same.run.sources).toBeUndefined();
  await expect(mergeAround(project, () => project.write(file, 'two\n'))).rejects.toThrow(
    `they differ in ${file}.`,
  );
});

it('refuses shards with different judges', async () => {
  const judged = (model: string) =>
    specWith({ judge: { agent: 'openai', agentConfig: { model } } });
  using project = createProject({ 'agent-spec.yaml': judged('one') });
  await expect(
    mergeAround(project, () => project.write('agent-spec.yaml', judged('two'))),
  ).rejects.toThrow("the spec's settings");
});

it('warns of another variable or tracked file, but not of a cassette or a log', async () => {
  const agentConfig = { command: 'python3 main.py 2> agent.log', env: { STYLE: '${STYLE}' } };
  const cassette = '.agentspec/agent-spec/cassettes/other.json';
  using project = createProject({
    'agent-spec.yaml': specWith({ agent: 'command', agentConfig }),
    'imported.py': '',
    [cassette]: '',
  });
  git(project.dir, 'init', '--template=');
  git(project.dir, 'add', '.');
  const doubts = async (file: string, env = {}) =>
    (await mergeAround(project, () => project.write(file, 'changed'), env)).warnings.join();

  expect(await doubts(cassette)).toBe('');
  expect(await doubts('agent.log')).toBe('');
  expect(await doubts('agent.log', { STYLE: 'curt' })).toContain('differ in ${STYLE}.');
  expect(await doubts('imported.py')).toContain('differ in the files that git tracks.');
});
