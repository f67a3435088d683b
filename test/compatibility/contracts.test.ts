import { expect, it } from 'vitest';
import { readArchive } from '../../src/action/state/state-archive.ts';
import { readCassette, saveTrial } from '../support/cassettes.ts';
import { CONTRACT_CASSETTE, openSamples, sample } from './samples.ts';

it.each([
  ['agent-spec.yaml', { passed: 3, replayedCalls: 7, judge: { replayedCalls: 2 } }],
  ['own-agent.yaml', { passed: 1, replayedCalls: 8 }],
])('replays %s with no key, and finds it as its baseline has it', async (spec, totals) => {
  using project = openSamples();
  const { exitCode, output, report } = await project.test(['--config', spec, '--mode', 'replay']);
  expect(exitCode, output).toBe(0);
  expect(report).toMatchObject({ baseline: 'compared', drift: [], changes: [], totals });
});

it('writes a cassette back as it was, so that an upgrade makes no diff', async () => {
  using project = openSamples();
  const path = project.path(CONTRACT_CASSETTE);
  const { contract, trials } = readCassette(path)!;
  await saveTrial(path, contract, trials[0]!, { dropOthers: false });
  expect(project.read(CONTRACT_CASSETTE)).toBe(sample(CONTRACT_CASSETTE));
});

it("merges the shards' reports, and compares them with the baseline", async () => {
  using project = openSamples();
  const reports = ['reports/shard-1.json', 'reports/shard-2.json'];
  const { exitCode, all } = await project.cli(['merge', ...reports, '--json', 'merged.json']);
  expect(exitCode, String(all)).toBe(0);
  expect(JSON.parse(project.read('merged.json'))).toMatchObject({
    baseline: 'compared',
    changes: [],
    totals: { passed: 3, trials: 4 },
  });
});

it("opens the Action's artifact, and replays from it", async () => {
  using project = openSamples();
  const { files, replaced, ...run } = readArchive(project.path('artifact'), [
    'agent-spec/cassettes',
  ]);
  expect(run).toMatchObject({ spec: 'agent-spec.yaml', runId: 7, attempt: 1 });
  expect([...files.keys()]).toEqual(Object.keys(replaced));

  const { report } = await project.test(['--dir', 'artifact/state', '--filter', 'Greets']);
  expect(report).toMatchObject({ verdict: 'pass', totals: { replayedCalls: 1 } });
});
