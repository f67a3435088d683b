import { expect, it } from 'vitest';
import { createProject } from '../support/project.ts';
import { specOf, startSuite } from '../support/suite.ts';
import { filesIn, good } from './support.ts';

/** Deep enough that an escape would still land in the project, where it is seen. */
const STATE = 'a/b/c/state';
const OWN_FILES = ['agent-spec.yaml', 'report.json', 'agent.mjs', 'Agent.mjs'];
const IGNORE_FILE = `${STATE}/agent-spec/local/.gitignore`;

/** The files that the runs wrote. Each must be in the state folder, and apart on any disk. */
function storedFiles(dir: string) {
  const files = Object.keys(filesIn(dir)).filter(
    (file) => ![...OWN_FILES, IGNORE_FILE].includes(file),
  );
  for (const file of files) {
    expect(file).toMatch(
      new RegExp(`^${STATE}/agent-spec(/[\\p{L}\\p{N}][\\p{L}\\p{N}._-]*)+$`, 'u'),
    );
  }
  const folded = files.map((file) => file.normalize('NFD').toUpperCase());
  expect(new Set(folded).size).toBe(files.length);
  return files;
}

it('refuses every id that is no plain file name, each at its line', async () => {
  const ids = ['../x', '..', '/tmp/x', 'a/b', 'a\\b', 'C:x', '.git', 'NUL', 'x.', 'x'.repeat(181)];
  using project = createProject({ 'agent-spec.yaml': specOf(ids.map((id) => ({ id }))) });
  const { exitCode, output } = await project.test();
  expect([exitCode, output.match(/^agent-spec\.yaml:\d+: /gm)?.length]).toEqual([2, ids.length]);
});

it.each([
  ['Refund', 'refund'],
  ['caf\u00E9', 'cafe\u0301'],
])('refuses the ids %s and %s, which some disks take for one', async (...ids) => {
  using project = createProject({ 'agent-spec.yaml': specOf(ids.map((id) => ({ id }))) });
  expect(await project.test()).toMatchObject({
    exitCode: 2,
    output: expect.stringMatching(/^agent-spec\.yaml:\d+: .*\bid\b/),
  });
});

it('gives every name a file of its own in the state folder', async () => {
  const names = ['../../x', '..\\..\\x', '/x', '..', 'Refund', 'refund', 'CON', '退'.repeat(150)];
  const spec = specOf(names.map((name) => ({ name, id: undefined, sample: 1 })));
  await using suite = await startSuite(spec, good);
  expect((await suite.live('--dir', STATE, '--update')).exitCode).toBe(0);
  expect(storedFiles(suite.project.dir)).toHaveLength(names.length * 2);
});

it('gives every --model and --agent a folder of its own in the state folder', async () => {
  await using suite = await startSuite(specOf([{ sample: 1 }]), good);
  const { project } = suite;
  const models = ['../../../../x', '..', 'Org/Model', 'org/model', 'org-model', 'ORG-MODEL'];
  for (const model of models) {
    expect((await suite.live('--dir', STATE, '--model', model)).report.totals.liveCalls).toBe(1);
  }
  const agents = ['./agent.mjs', './Agent.mjs', './a/../agent.mjs', project.path('agent.mjs')];
  for (const agent of agents) {
    project.write(
      agent.endsWith('Agent.mjs') ? 'Agent.mjs' : 'agent.mjs',
      'export default () => "good"',
    );
    expect((await suite.live('--dir', STATE, '--agent', agent, '--update')).exitCode).toBe(0);
  }
  const files = storedFiles(project.dir);
  expect(files.filter((file) => file.includes('/models/'))).toHaveLength(models.length);
  expect(files.filter((file) => file.includes('/agents/')).length).toBeGreaterThanOrEqual(2);
});

it("refuses a shard's report whose id leaves the baseline folder", async () => {
  await using suite = await startSuite(specOf(), good);
  await suite.live('--dir', STATE, '--shard', '1/1');
  suite.project.edit('report.json', '"id": "c0"', '"id": "../../../x"');
  const { exitCode } = await suite.project.cli([
    'merge',
    'report.json',
    '--update',
    '--dir',
    STATE,
  ]);
  expect([exitCode, storedFiles(suite.project.dir).length]).toEqual([2, 1]);
});
