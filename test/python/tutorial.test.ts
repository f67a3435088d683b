import { chmodSync, globSync, statSync } from 'node:fs';
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { load } from 'js-yaml';
import { expect, it } from 'vitest';
import { startGitHub } from '../action/support/github.ts';
import { blocksOf, blocksUnder, commandsIn, follow, runCommand } from '../docs/manual.ts';
import { createProject, entry } from '../support/project.ts';
import { KEY } from '../support/suite.ts';
import { activated, programOf } from './environments.ts';
import { startShop } from './shop.ts';

const codeIn = (language: string) =>
  blocksOf('docs/python.md')
    .filter((block) => block.language === language)
    .map(({ code }) => code);

it('leads from a LangGraph agent to a regression that a pull request and pytest catch', async () => {
  const [graph, recipe] = codeIn('python');
  const [before, after] = codeIn('diff')[0].replace(/^[-+]/gm, '').split('\n');
  await using shop = await startShop();
  using project = createProject({
    'graph.py': graph,
    'agent-spec.yaml': codeIn('yaml')[0],
    'requirements.txt': 'langgraph\nlangchain-openai\n',
    'test_contracts.py': recipe,
    // This checkout's CLI, in place of the one that npx would fetch.
    'bin/npx': `#!/bin/sh\nshift 3\nexec "${process.execPath}" "${entry('cli')}" "$@"\n`,
  });
  chmodSync(project.path('bin/npx'), 0o755);
  const variables = { ...activated('langgraph'), ...shop.env };

  const steps = [];
  for (const line of codeIn('sh').flatMap(commandsIn)) {
    const { exitCode, all } = await runCommand(project, line, {
      ...variables,
      OPENAI_API_KEY: KEY,
    });
    steps.push([exitCode, shop.streamed.splice(0).length, all]);
  }
  expect(steps).toEqual([
    [0, 40, expect.stringContaining('passed')],
    [0, 0, expect.stringContaining('Replayed 40')],
    [0, 0, expect.stringContaining('Wrote .github/workflows/agent-spec.yml')],
  ]);
  const workflow: any = load(project.read('.github/workflows/agent-spec.yml'));
  const [, , install, action] = workflow.jobs.check.steps;
  expect(install.run).toBe('pip install -r requirements.txt');

  const committed = globSync(['*.*', '.agentspec/**'], { cwd: project.dir })
    .filter((file) => statSync(project.path(file)).isFile())
    .map((file) => [file, project.read(file)]);
  const secrets = { OPENAI_API_KEY: KEY };
  await using github = await startGitHub(Object.fromEntries(committed), secrets, variables);
  const pull = github.openPull({ 'graph.py': graph.replace(before, after) });
  const job = await pull.run().job(action.with);
  expect(job.outputs, job.log).toMatchObject({ verdict: 'fail', regressions: '1' });
  for (const shown of ['must_not_call_tool: refund_order', 'refund at once']) {
    expect(pull.comments()[0].body).toContain(shown);
  }

  const env = { PATH: project.path('bin') + delimiter + variables.PATH };
  const pytest = () =>
    execa(programOf('langgraph', 'pytest'), { cwd: project.dir, env, reject: false });
  expect((await pytest()).stdout).toContain('1 passed');
  project.edit('graph.py', before, after);
  expect((await pytest()).stdout).toMatch(/stale[^]*1 failed/);
});

it("records and replays the README's Python agent", async () => {
  await using shop = await startShop();
  const spec = blocksUnder('README.md', 'A TypeScript agent').find(
    ({ language }) => language === 'yaml',
  )!;
  using project = createProject({ 'agent-spec.yaml': spec.code });
  const steps = await follow(project, blocksUnder('README.md', 'A Python agent'), {
    files: { python: 'support.py' },
    env: {
      ...activated('agents'),
      ...shop.env,
      OPENAI_API_KEY: KEY,
      OPENAI_AGENTS_DISABLE_TRACING: '1',
    },
    calls: () => shop.streamed.length,
  });
  expect(steps).toEqual([
    { exitCode: 0, calls: 20, output: expect.stringContaining('10 of 10') },
    { exitCode: 0, calls: 0, output: expect.stringContaining('Replayed 20') },
  ]);
});
