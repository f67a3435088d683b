import { expect, it, onTestFinished } from 'vitest';
import { planUpstreams } from '../../src/agents/process/upstreams.ts';
import { planKeys } from '../../src/agents/provider-keys.ts';
import { BEDROCK, BEDROCK_MANTLE, inRegion, VERTEX } from '../../src/gateway/clouds/hosts.ts';
import { createProject } from '../support/project.ts';

const HOME = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' };
const settingOf = (dir: string, keyless = false) => ({
  dir,
  env: {},
  keyless,
  addSecret() {},
  warn() {},
});

/** The clouds' variables that get a placeholder. */
function replaced(env: object, { files = {}, keyless = false, keyEnv = [] as string[] } = {}) {
  const { dir, remove } = createProject(files);
  onTestFinished(remove);
  const { changes } = planKeys({ ...HOME, HOME: dir, ...env }, keyEnv, settingOf(dir, keyless));
  return Object.keys(changes).filter((name) => /^AWS_|^GOOGLE_APP/.test(name));
}

it.each([
  ['keys', { AWS_ACCESS_KEY_ID: 'id' }, {}],
  ['a profile', { AWS_PROFILE: 'work' }, {}],
  ['a web identity', { AWS_WEB_IDENTITY_TOKEN_FILE: 'token' }, {}],
  ["a container's role", { AWS_CONTAINER_CREDENTIALS_RELATIVE_URI: '/role' }, {}],
  ["an instance's role", { AWS_EC2_METADATA_DISABLED: 'false' }, {}],
  ['a default profile', {}, { '.aws/config': '[default]' }],
  ['keys in .env', {}, { '.env': '\uFEFFAWS_ACCESS_KEY_ID=id\r\n' }],
])(
  "leaves %s to AWS's other services, and in replay mode keeps Bedrock from them",
  (_what, env, files) => {
    const google = { GOOGLE_APPLICATION_CREDENTIALS: 'own.json' };
    expect(replaced({ ...env, ...google }, { files })).toEqual([]);
    expect(replaced({ ...env, ...google }, { files, keyless: true })).toEqual([
      'AWS_BEARER_TOKEN_BEDROCK',
    ]);
  },
);

it('gives placeholders, a region and no metadata server where there are no credentials', () => {
  expect(replaced({}).sort()).toEqual([
    'AWS_ACCESS_KEY_ID',
    'AWS_DEFAULT_REGION',
    'AWS_EC2_METADATA_DISABLED',
    'AWS_REGION',
    'AWS_SECRET_ACCESS_KEY',
    'GOOGLE_APPLICATION_CREDENTIALS',
  ]);
});

it("replaces Google's credentials only in replay mode, when they could reach a model unseen", () => {
  const name = 'GOOGLE_APPLICATION_CREDENTIALS';
  const files = { '.config/gcloud/application_default_credentials.json': '{}' };
  expect(replaced({}, { files, keyless: true })).not.toContain(name);
  expect(replaced({ VERTEXAI_PROJECT: 'p' }, { files })).not.toContain(name);
  expect(replaced({ VERTEXAI_PROJECT: 'p' }, { files, keyless: true })).toContain(name);
  expect(replaced({}, { files, keyless: true, keyEnv: [name] })).toContain(name);
});

it.each([
  [`${VERTEX}/v1/projects/p/locations/us-east5/x`, 'us-east5-aiplatform.googleapis.com'],
  [`${VERTEX}/v1/projects/p/locations/eu/x`, 'aiplatform.eu.rep.googleapis.com'],
  [`${VERTEX}/v1/projects/p/locations/global/x`, 'aiplatform.googleapis.com'],
  [`${BEDROCK}/knowledgebases/k/retrieve`, 'bedrock-agent-runtime.eu-west-1.amazonaws.com'],
  [`${BEDROCK_MANTLE}/anthropic/v1/messages`, 'bedrock-mantle.eu-west-1.api.aws'],
  ['https://proxy.test/v1/projects/p/locations/eu/x', 'proxy.test'],
])('finds the host of %s', (url, host) => {
  expect(inRegion(new URL(url), undefined, { AWS_DEFAULT_REGION: 'eu-west-1' }).host).toBe(host);
});

it.each([
  [{ OLLAMA_HOST: '0.0.0.0' }, 'OLLAMA_API_BASE', 'http://0.0.0.0:11434'],
  [{ OLLAMA_HOST: ':8080' }, 'OLLAMA_HOST', 'http://127.0.0.1:8080'],
  [{ OLLAMA_HOST: '[::1]/llm' }, 'OLLAMA_HOST', 'http://[::1]:11434/llm'],
  [
    { AWS_ENDPOINT_URL: 'http://stack.test' },
    'AWS_ENDPOINT_URL_BEDROCK_RUNTIME',
    'http://stack.test',
  ],
  [{ AWS_ENDPOINT_URL: 'http://stack.test' }, 'AWS_ENDPOINT_URL', undefined],
  [{ OPENAI_BASE_URL: 'http://proxy.test/v1' }, 'OPENAI_API_BASE', 'http://proxy.test/v1'],
  [{ AZURE_OPENAI_API_KEY: '' }, 'OPENAI_API_BASE', undefined],
])('with %o, sends the calls of %s to %s', (env, variable, url) => {
  expect(planUpstreams({}, env, settingOf('.')).get(variable)).toBe(url);
});
