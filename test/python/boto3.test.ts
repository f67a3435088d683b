import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { AWS_KEYS, PROFILE, startClouds } from '../clouds/stand-in.ts';
import { createProject, type Project, ROOT } from '../support/project.ts';
import { programOf } from './environments.ts';

const FORK = { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '', AWS_DEFAULT_REGION: '' };

const startProject = () =>
  createProject({
    'agent.py': readFileSync(join(ROOT, 'test/clouds/agents/bedrock.py')),
    credentials: PROFILE,
    'agent-spec.yaml': JSON.stringify({
      agent: 'command',
      agentConfig: { command: [programOf('langgraph'), 'agent.py'] },
      contracts: [
        {
          name: 'stock',
          input: 'Is the lamp in stock?',
          sample: 1,
          timeout: '2m',
          assertions: [{ must_call_tool: 'stock' }, { must_contain_any: 'good: 3 left' }],
        },
      ],
    }),
  });

const stored = (project: Project) =>
  readdirSync(project.path('.agentspec'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join() + project.read('report.json');

it('records a streamed tool loop, signed again, and replays it on a fork', async () => {
  using project = startProject();
  const { url, calls } = await startClouds();
  const env = {
    ...AWS_KEYS,
    AWS_DEFAULT_REGION: 'eu-west-1',
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
  };

  const unrecorded = await project.test(['--mode', 'replay'], env);
  expect(unrecorded.report.contracts, unrecorded.output).toMatchObject([{ verdict: 'stale' }]);
  expect(calls).toEqual([]);

  const live = await project.test([], env);
  expect(live.exitCode, live.output).toBe(0);
  expect(live.report.contracts[0].trials).toMatchObject([{ tokens: 200, steps: 2 }]);
  expect(stored(project)).toContain('3 left');
  expect(stored(project) + live.output).not.toMatch(/made-up|Signature|AWS4/);

  const fork = await project.test([], FORK);
  expect(fork.exitCode, fork.output).toBe(0);
  expect(fork.report.totals).toMatchObject({ replayedCalls: 2, liveCalls: 0 });

  project.edit('agent.py', '3 left', 'none left');
  const broken = await project.test(['--mode', 'replay'], env);
  expect(broken.report.contracts).toMatchObject([{ verdict: 'stale' }]);
  expect(calls).toEqual(Array(2).fill(expect.stringMatching(/ eu-west-1\/bedrock$/)));
});

it('signs with a profile, and reports a wrong secret as an error', async () => {
  using project = startProject();
  const { url } = await startClouds();
  const env = { AWS_DEFAULT_REGION: 'eu-west-1', AWS_ENDPOINT_URL: url };

  const refused = await project.test([], {
    ...env,
    ...AWS_KEYS,
    AWS_SECRET_ACCESS_KEY: 'wrong-0123',
  });
  expect(refused.report.contracts).toMatchObject([{ verdict: 'error' }]);
  expect(refused.output).toContain('signature does not match');

  const profile = { AWS_PROFILE: 'work', AWS_SHARED_CREDENTIALS_FILE: project.path('credentials') };
  const live = await project.test([], { ...env, ...profile });
  expect(live.exitCode, live.output).toBe(0);
});
