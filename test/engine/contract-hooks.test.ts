import { expect, it } from 'vitest';
import { runSuite } from '../../src/index.ts';
import { createProject } from '../support/project.ts';
import { specOf } from '../support/suite.ts';

const log = (word: string) => `echo "${word} $AGENTSPEC_CONTRACT" >> log`;

async function run(contract: object) {
  const top = { agent: 'mock', beforeEach: log('open'), afterEach: log('close') };
  const spec = specOf([{ name: 'A', input: 'good', sample: 1, ...contract }], top);
  using project = createProject({ 'agent-spec.yaml': spec });
  const { contracts } = await runSuite({ cwd: project.dir });
  return [contracts[0].verdict, ...project.read('log').trim().split('\n')];
}

it("runs a contract's hooks inside the suite's", async () => {
  expect(await run({ beforeEach: log('in'), afterEach: log('out') })).toEqual([
    'pass',
    'open A',
    'in A',
    'out A',
    'close A',
  ]);
});

it.each(['beforeEach', 'afterEach'])("cleans up after a contract's %s has failed", async (hook) => {
  expect(await run({ [hook]: 'exit 1' })).toEqual(['error', 'open A', 'close A']);
});

it('lets no cell write shell code', async () => {
  await expect(run({ beforeEach: 'echo {{id}}', cases: [{ id: 1 }] })).rejects.toThrow(
    '{{id}} is not filled into a hook',
  );
});
