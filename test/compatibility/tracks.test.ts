import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { bisect } from '../../src/engine/bisect/bisect.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { openSamples } from './samples.ts';

// A red branch, on which an edit doubled a refund, after an update and a bisect.
it("opens a start-up, a service's and a user's track, arguments, a branch's failures and bisect's trials", async () => {
  using project = openSamples();
  const cwd = project.path('tracks');
  cpSync(project.path('tracks/.agentspec'), project.path('tracks/base'), { recursive: true });
  const env = { ...process.env, ORDERS: 'http://127.0.0.1:9' };
  const options = { cwd, env, mode: 'replay', baselineFrom: 'base', revision: 'red' } as const;

  const report = await runEngine(options);
  expect(report).toMatchObject({
    startUp: { spend: { replayedCalls: 1 } },
    totals: { services: { replayedCalls: 5 }, user: { replayedCalls: 2 } },
    contracts: [{ verdict: 'fail', alreadyFailing: true }, { verdict: 'pass' }],
  });

  const blamed = await runEngine({ ...options, revision: 'another' });
  expect(blamed.drift[0]?.message).toBe('refund.amount: 24 (3 of 3) -> 48 (5 of 5)');
  expect((await bisect(blamed, options)).contracts[0]?.bisection).toMatchObject({
    causes: [[{ edit: { now: 'twice ' } }]],
    spend: { liveCalls: 0 },
  });
});
