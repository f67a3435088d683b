import { expect, it } from 'vitest';
import { readArchive } from '../../src/action/state/state-archive.ts';
import { mergeReports, readReport } from '../../src/engine/results/merge-reports.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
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

it('opens a baseline with a history, and the report and manifest that go with one', async () => {
  using project = openSamples();
  const cwd = project.path('baseline-gate');
  const found = {
    verdict: 'pass',
    totals: { passed: 1, known: 1, liveCalls: 0 },
    comparison: { before: 0.6, verdict: 'same' },
    changes: [],
    updated: { written: [] },
  };
  expect(await runEngine({ cwd, mode: 'replay', update: true })).toMatchObject(found);
  const shard = readReport(project.path('baseline-gate/shard.json'));
  expect(await mergeReports([shard], { cwd, update: true })).toMatchObject(found);
  expect(readArchive(project.path('baseline-gate/cache-entry'), []).drops).toEqual({
    reported: ['refund', 'voucher'],
    covered: ['voucher'],
  });

  const file = 'baseline-gate/.agentspec/agent-spec/baseline/voucher.json';
  project.edit(file, '"steps"', '"ofALaterRelease": 1, "steps"');
  expect((await runEngine({ cwd, mode: 'replay' })).totals.known).toBe(1);
  project.edit(file, 'x.xxx', 'x.x');
  await expect(runEngine({ cwd, mode: 'replay' })).rejects.toThrow('rows of one length');
});
