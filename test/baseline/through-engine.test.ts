import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { runEngine } from '../../src/engine/run-suite.ts';
import { createProject } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';

it('confirms drift in recorded trials, finds it again on replay, and accepts it', async () => {
  await using server = await startServer(({ body }) =>
    chatReply('done', JSON.stringify(body).includes('at length') ? 1600 : 1000),
  );
  const spec = (system: string) =>
    JSON.stringify({
      agent: 'openai',
      agentConfig: { model: 'test-model', baseURL: server.url, apiKey: 'made-up-key' },
      contracts: Array.from({ length: 20 }, (_, at) => ({
        name: `c${at}`,
        input: `question ${at}`,
        assertions: [{ must_contain_any: 'done' }],
        agentConfig: { system: at === 7 ? system : 'Answer.' },
      })),
    });
  using project = createProject({ 'agent-spec.yaml': spec('Answer.') });
  const options = { cwd: project.dir, failOnDrift: true };
  const high = async (more = {}) => {
    const { verdict, drift, totals } = await runEngine({ ...options, ...more });
    return [verdict, totals.liveCalls, drift.filter(({ severity }) => severity === 'high')];
  };
  const finding = {
    contract: 'c7',
    kind: 'tokens',
    severity: 'high',
    message: 'tokens 1,000 -> 1,600 (+60%)',
    accepted: false,
  };

  await runEngine({ ...options, update: true });
  cpSync(project.path('.agentspec'), project.path('base'), { recursive: true });
  expect(await high()).toEqual(['pass', 0, []]);

  project.write('agent-spec.yaml', spec('Answer at length.'));
  expect(await high()).toEqual(['fail', 5, [finding]]);
  expect(await high({ baselineFrom: project.path('base') })).toEqual(['fail', 0, [finding]]);

  expect((await runEngine({ ...options, update: true })).updated?.written).toEqual(['c7']);
  expect(await high({ baselineFrom: project.path('base') })).toEqual([
    'pass',
    0,
    [{ ...finding, accepted: true }],
  ]);
});

it.each([
  ['skip', 'skipped'],
  ['quarantine', 'quarantined'],
])('lists %s until an update notes it, and keeps the trials for its return', async (key, kind) => {
  using project = createProject();
  const run = (output: string, more: object, update = false) => {
    const contract = { name: 'a', input: 'hi', assertions: [{ must_contain_any: 'yes' }], ...more };
    const spec = { agent: 'mock', agentConfig: { script: [{ output }] }, contracts: [contract] };
    project.write('agent-spec.yaml', JSON.stringify(spec));
    return runEngine({ cwd: project.dir, update });
  };
  const setAside = { [key]: true };
  const listed = [{ contract: 'a', kind }];

  await run('yes', {}, true);
  expect((await run('no', setAside, true)).changes).toEqual(listed);
  expect(await run('no', { ...setAside, passRate: 0.9 }, true)).toMatchObject({
    changes: [],
    updated: { written: [] },
  });
  expect((await run('no', {})).contracts[0]!.regression).toBe(true);

  await run('yes', {}, true);
  expect((await run('no', setAside)).changes).toEqual(listed);
});
