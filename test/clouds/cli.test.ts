import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createProject } from '../support/project.ts';
import { specOf } from '../support/suite.ts';
import { PROFILE, startClouds } from './stand-in.ts';

it('records a module and its judge on Bedrock with a profile, and replays them on a fork', async () => {
  const { url, calls } = await startClouds();
  const assertions = [{ must_call_tool: 'stock' }, { must_satisfy: 'It gives the stock.' }];
  const spec = specOf([{ input: 'bedrock', sample: 1, timeout: '50s', assertions }], {
    agent: join(import.meta.dirname, 'agents/agent.mjs'),
    judge: { agent: 'claude', agentConfig: { provider: 'bedrock', model: 'judge' } },
  });
  using project = createProject({ 'agent-spec.yaml': spec, credentials: PROFILE });
  const NODE_OPTIONS = `--import=${new URL('../frameworks/loopback-only.mjs', import.meta.url).href}`;

  const live = await project.test([], {
    NODE_OPTIONS,
    AWS_PROFILE: 'work',
    AWS_SHARED_CREDENTIALS_FILE: project.path('credentials'),
    AWS_REGION: 'eu-west-1',
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
  });
  expect(live.exitCode, live.output).toBe(0);
  expect(live.output + JSON.stringify(live.report)).not.toContain('made-up');

  const fork = await project.test([], { NODE_OPTIONS });
  expect(fork.exitCode, fork.output).toBe(0);
  expect(fork.report.totals).toMatchObject({ replayedCalls: 2, judge: { replayedCalls: 1 } });
  expect(calls).toEqual(Array(3).fill(expect.stringMatching(/ eu-west-1\/bedrock$/)));
});
