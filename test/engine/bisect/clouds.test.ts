import '../../frameworks/loopback-only.mjs';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { bisect } from '../../../src/engine/bisect/bisect.ts';
import { runEngine } from '../../../src/engine/run-suite.ts';
import { AWS_KEYS, startClouds } from '../../clouds/stand-in.ts';
import { createProject, ROOT } from '../../support/project.ts';

const urlOf = (name: string) =>
  pathToFileURL(`${ROOT}/node_modules/${name}/dist-cjs/index.js`).href;

const agentFor = (endpoint: string) => `
import { readFileSync } from 'node:fs';
import sdk from '${urlOf('@aws-sdk/client-bedrock-runtime')}';
import http from '${urlOf('@smithy/node-http-handler')}';
const requestHandler = new http.NodeHttpHandler();
const client = new sdk.BedrockRuntime({ endpoint: '${endpoint}', region: 'eu-west-1', requestHandler });
export default async function run(content) {
  const { modelId, system, works } = JSON.parse(readFileSync(new URL('setup.json', import.meta.url)));
  const body = { anthropic_version: 'bedrock-2023-05-31', system, messages: [{ role: 'user', content }] };
  await client.invokeModel({ modelId, body: JSON.stringify(body) });
  return works ? 'good' : 'bad';
}`;

it('signs a Bedrock call again once its prompt and its model are put back', async () => {
  const clouds = await startClouds();
  for (const [name, value] of Object.entries(AWS_KEYS)) vi.stubEnv(name, value);
  const project = createProject({
    'agent.mjs': agentFor(clouds.url),
    'agent-spec.yaml': `agent: ./agent.mjs
contracts: [{ name: a, input: hi, assertions: [{ must_contain_any: good }] }]`,
  });
  onTestFinished(() => (vi.unstubAllEnvs(), project.remove()));
  const setUp = (modelId: string, system: string, works: boolean) =>
    project.write('setup.json', JSON.stringify({ modelId, system, works }));
  const options = { cwd: project.dir };
  setUp('anthropic.large-v1:0', 'Be polite to everyone.', true);
  expect((await runEngine({ ...options, update: true })).verdict).toBe('pass');
  setUp('anthropic.small-v1:0', 'Be brisk to everyone.', false);
  const failed = await runEngine(options);

  clouds.calls.length = 0;
  const { contracts } = await bisect(failed, options);
  // Only requests that were just as accepted lead to this answer.
  expect(contracts[0]!.bisection).toMatchObject({ kind: 'elsewhere', tally: { passes: 0 } });
  expect(clouds.calls.filter((call) => !call.endsWith(' eu-west-1/bedrock'))).toEqual([]);
  expect(clouds.calls.join()).toContain('/model/anthropic.large-v1%3A0/invoke');
});
