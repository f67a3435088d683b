import { expect, it } from 'vitest';
import { createProject } from '../support/project.ts';
import { specOf } from '../support/suite.ts';

const NEGATIVE = { sample: 1, assertions: [{ must_not_contain: 'password' }] };

it.each([['no-such-agent --flag'], [['no-such-agent', '--flag']]])(
  'names the command %j, which does not exist',
  async (command) => {
    const spec = specOf([NEGATIVE], { agent: 'command', agentConfig: { command } });
    using project = createProject({ 'agent-spec.yaml': spec });
    const { exitCode, output } = await project.test();
    expect([2, 3]).toContain(exitCode);
    expect(output).toContain('no-such-agent');
  },
);

it('fails an agent that exits 1 in silence, though all assertions are negative', async () => {
  const spec = specOf([NEGATIVE], { agent: 'command', agentConfig: { command: 'exit 1' } });
  using project = createProject({ 'agent-spec.yaml': spec });
  const { exitCode, report } = await project.test();
  expect([exitCode, report.contracts[0].trials]).toMatchObject([
    1,
    [{ passed: false, error: expect.stringContaining('exited with code 1') }],
  ]);
});
