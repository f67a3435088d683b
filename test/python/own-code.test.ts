import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { createProject, ROOT } from '../support/project.ts';
import { programOf } from './environments.ts';

const RUNNER = 'src/agents/worker/runner.py';
const FILES = globSync('{src,examples,bench,test/python}/**/*.py', { cwd: ROOT });

async function complaintsOf(tool: string, args: string[]) {
  const options = { cwd: ROOT, reject: false, all: true } as const;
  const { exitCode, all } = await execa(programOf('langgraph', tool), args, options);
  return exitCode === 0 ? null : all;
}

it('passes ruff', async () => {
  const settings = ['--no-cache', '--config=src=[]', '--line-length=100', '--target-version=py310'];
  expect(
    await complaintsOf('ruff', ['check', ...settings, '--select=E4,E7,E9,F,B,I,UP,SIM', ...FILES]),
  ).toBeNull();
  expect(await complaintsOf('ruff', ['format', '--diff', ...settings, ...FILES])).toBeNull();
  expect(FILES).toContain(RUNNER);
});

it.each(['linux', 'win32'])('has a runner that passes mypy --strict for %s', async (platform) => {
  const settings = ['--strict', '--python-version=3.10', '--cache-dir=/dev/null'];
  expect(await complaintsOf('mypy', [...settings, `--platform=${platform}`, RUNNER])).toBeNull();
});

it('has a runner that needs only the standard library of Python 3.10', async () => {
  using project = createProject({
    'agent.py': `import sys
async def run(input, context):
    return f"{sys.version_info[:2]} {len(context.history)} {1 / int(input)}"`,
    'agent-spec.yaml': `agent: ./agent.py
agentConfig: { python: [${JSON.stringify(programOf('py310'))}, -S] }
defaults: { sample: 1 }
contracts:
  - name: answers
    turns: [{ input: '1' }, { input: '2' }]
    assertions: [must_contain_all: '(3, 10) 2 0.5']
  - { name: raises, input: '0', assertions: [must_not_error: true] }`,
  });
  const { report, output } = await project.test();
  expect(
    report?.contracts.map(({ verdict }: any) => verdict),
    output,
  ).toEqual(['pass', 'fail']);
  expect(output).toContain('ZeroDivisionError: division by zero (agent.py:3)');
});
