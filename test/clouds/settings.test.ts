import { existsSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { readOwnCode } from '../../src/agents/process/own-code.ts';
import { findUnroutedClient } from '../../src/agents/process/unrouted-clients.ts';
import { planUpstreams } from '../../src/agents/process/upstreams.ts';
import { planKeys } from '../../src/agents/provider-keys.ts';
import { BEDROCK, BEDROCK_MANTLE, inRegion, VERTEX } from '../../src/gateway/clouds/hosts.ts';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { createProject } from '../support/project.ts';
import { AWS_KEYS, PROFILE } from './stand-in.ts';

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
  const agent = { keys: keyEnv, code: readOwnCode([], dir) };
  const { changes } = planKeys({ ...HOME, HOME: dir, ...env }, settingOf(dir, keyless), agent);
  return Object.keys(changes).filter((name) => /^AWS_|^GOOGLE_APP/.test(name));
}

it.each([
  ['keys', { AWS_ACCESS_KEY_ID: 'id' }, {}],
  ['a profile', { AWS_PROFILE: 'work' }, {}],
  ['a web identity', { AWS_WEB_IDENTITY_TOKEN_FILE: 'token' }, {}],
  ["a container's role", { AWS_CONTAINER_CREDENTIALS_RELATIVE_URI: '/role' }, {}],
  ["an instance's role", { AWS_EC2_METADATA_DISABLED: 'false' }, {}],
  ['a default profile', {}, { '.aws/config': '[default]' }],
  ['keys in a folder below', {}, { 'config/prod.env': 'AWS_ACCESS_KEY_ID=id' }],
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

it("replaces Google's credentials only in replay mode, when the spec calls them a key", () => {
  const name = 'GOOGLE_APPLICATION_CREDENTIALS';
  const files = { '.config/gcloud/application_default_credentials.json': '{}' };
  expect(replaced({}, { files, keyless: true })).not.toContain(name);
  expect(replaced({ VERTEXAI_PROJECT: 'p' }, { files, keyless: true })).not.toContain(name);
  expect(replaced({}, { files, keyless: true, keyEnv: [name] })).toContain(name);
});

it.each([
  [`${VERTEX}/v1/projects/p/locations/us-east5/x`, 'us-east5-aiplatform.googleapis.com'],
  [`${VERTEX}/v1/projects/p/locations/eu/x`, 'aiplatform.eu.rep.googleapis.com'],
  [`${VERTEX}/v1/projects/p/locations/global/x`, 'aiplatform.googleapis.com'],
  [`${BEDROCK}/model/m/converse`, 'bedrock-runtime.eu-west-1.amazonaws.com'],
  [`${BEDROCK_MANTLE}/anthropic/v1/messages`, 'bedrock-mantle.eu-west-1.api.aws'],
  ['https://proxy.test/v1/projects/p/locations/eu/x', 'proxy.test'],
])('finds the host of %s', (url, host) => {
  expect(inRegion(new URL(url), undefined, { AWS_DEFAULT_REGION: 'eu-west-1' }).host).toBe(host);
});

it.each([
  [{ OLLAMA_HOST: '0.0.0.0' }, 'OLLAMA_HOST', 'http://0.0.0.0:11434'],
  [{ OLLAMA_HOST: 'https://cloud.test' }, 'OLLAMA_API_BASE', 'http://127.0.0.1:11434'],
  [{ AWS_ENDPOINT_URL: 'http://stack.test' }, 'ANTHROPIC_BEDROCK_BASE_URL', BEDROCK],
  [{}, 'AWS_BEDROCK_RUNTIME_ENDPOINT', undefined],
  [{ GEMINI_API_BASE: 'http://proxy.test' }, 'GEMINI_API_BASE', 'http://proxy.test'],
  [{ AWS_USE_FIPS_ENDPOINT: 'true' }, 'AWS_ENDPOINT_URL_BEDROCK_RUNTIME', undefined],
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
  expect(routed({}, env).upstreams.get(variable)).toBe(url);
});

function routed(files: Record<string, string>, env = {}, keyless = false) {
  const { dir, remove } = createProject(files);
  onTestFinished(remove);
  const warnings: string[] = [];
  const setting = { ...settingOf(dir, keyless), warn: (text: string) => void warnings.push(text) };
  const code = readOwnCode([], dir);
  const upstreams = planUpstreams({}, { HOME: dir, ...env }, setting, code);
  return { upstreams, warnings, unrouted: findUnroutedClient(code, env, upstreams) };
}

const BOTO = { 'agent.py': 'boto3.client("bedrock-runtime")' };

it.each<[string, Record<string, string>]>([
  ['OPENAI_API_BASE', { '.env': '\uFEFFOPENAI_API_BASE=http://private.test\r\n' }],
  ['OPENAI_API_BASE', { 'app/llm.py': 'os.getenv("OPENAI_API_BASE", "http://private.test")' }],
  ['OPENAI_API_BASE', { 'a.py': 'import llama_index\nopenai.base_url = "http://private.test"' }],
  ['OPENAI_API_BASE', { 'a.py': 'import llama_index\nos.environ["OPENAI_BASE_URL"] = PRIVATE' }],
  ['OLLAMA_HOST', { 'a.ts': "process.env.OLLAMA_HOST ?? 'http://gpu.test'" }],
  ['OLLAMA_HOST', { 'a.py': 'subprocess.Popen(["ollama", "serve"])' }],
  ['OLLAMA_API_BASE', { 'a.py': 'class Settings:\n  ollama_api_base: str = "http://gpu.test"' }],
  ['GOOGLE_VERTEX_BASE_URL', { 'app/.env.local': 'GOOGLE_VERTEX_BASE_URL=http://private.test' }],
  ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME', { ...BOTO, '.env': 'AWS_ENDPOINT_URL=http://vpc.test' }],
  [
    'AWS_ENDPOINT_URL_BEDROCK_RUNTIME',
    {
      ...BOTO,
      '.aws/config': '[services own]\nbedrock_runtime =\n  endpoint_url = http://vpc.test',
    },
  ],
])('leaves %s unset beside %o, and says so, unless it is exported', (variable, files) => {
  const { upstreams, warnings } = routed(files);
  expect(upstreams.get(variable)).toBeUndefined();
  expect(warnings).toEqual([expect.stringContaining(`${variable} is left unset`)]);
  expect(routed(files, { [variable]: 'http://own.test' }).upstreams.get(variable)).toBe(
    'http://own.test',
  );
});

it('routes a variable that the code reads in replay mode, where no call can go astray', () => {
  const files = { 'a.py': 'getenv("OLLAMA_HOST", "http://gpu.test")' };
  expect(routed(files, {}, true)).toEqual(routed({}));
});

it("masks a profile's keys, though a replay signs nothing", () => {
  using project = createProject({ '.aws/credentials': PROFILE.replaceAll('\n', '\r\n') });
  const secrets: string[] = [];
  const addSecret = (value: string) => void secrets.push(value);
  planKeys({ ...HOME, HOME: project.dir }, { ...settingOf(project.dir, true), addSecret });
  expect(secrets).toEqual(Object.values(AWS_KEYS));
});

it.each(['SignedHeaders=host, Signature=', 'botocore.auth [DEBUG] Signature:\n'])(
  'masks the signature that an agent logs after %j',
  (lead) => {
    const redactor = createRedactor({ redact: [] }, {});
    expect(redactor.mask(lead + '0f'.repeat(32))).toBe(`${lead}[REDACTED]`);
  },
);

it("takes no comment, example, test or dependency for the program's own code", () => {
  const text = 'OLLAMA_HOST="bedrock/m"';
  const places = ['.env.example', 'tests/a.py', 'node_modules/a/a.js', 'e/lib/site-packages/a.py'];
  const files = { 'a.py': `# ${text}`, ...Object.fromEntries(places.map((name) => [name, text])) };
  expect(routed(files)).toEqual(routed({}));
});

it("says that a provider's base URL in a .env file is passed over", () => {
  const { upstreams, warnings } = routed({ '.env': 'ANTHROPIC_BASE_URL=http://private.test' });
  expect(upstreams.get('ANTHROPIC_BASE_URL')).toBe('https://api.anthropic.com');
  expect(warnings).toEqual([expect.stringContaining('passed over')]);
});

it.each([
  ["import ollama from 'ollama';", "Ollama's client"],
  ["import { generateText } from 'ai';\ngenerateText({ model: 'openai/m' })", "AI SDK's gateway"],
  ["import { vertex } from '@ai-sdk/google-vertex';", 'Vertex AI through the AI SDK'],
  ['completion("vertex_ai/m")', 'Vertex AI through LiteLLM'],
  ['completion("bedrock/m")', 'Bedrock through LiteLLM'],
  ['client(endpoint_url="https://bedrock-runtime.test")', 'an address of its own'],
])('knows that %s goes round the gateway', (source, client) => {
  expect(routed({ 'a.ts': source }).unrouted).toContain(client);
});

it.each([
  ['AWS_REGION', 'os.getenv("AWS_REGION", "eu-west-1")'],
  ['AWS_ACCESS_KEY_ID', "process.env.AWS_ACCESS_KEY_ID ?? 'minio'"],
  ['GOOGLE_APPLICATION_CREDENTIALS', 'environ.setdefault("GOOGLE_APPLICATION_CREDENTIALS", KEY)'],
])("puts no placeholder in %s over the code's own default", (name, source) => {
  expect(replaced({}, { files: { 'a.py': source } })).not.toContain(name);
  expect(replaced({}, { files: { 'a.py': `os.getenv("${name}", "")` } })).toContain(name);
});

it.each(['AnthropicBedrock(\n  aws_profile="work")', 'boto3.client("bedrock")'])(
  'gives %s no Bedrock key in replay mode',
  (source) => {
    const options = { files: { 'a.py': source }, keyless: true };
    expect(replaced({ AWS_PROFILE: 'work' }, options)).not.toContain('AWS_BEARER_TOKEN_BEDROCK');
  },
);

it("gives Google's placeholder to an agent alone, and not beside an emulator", () => {
  const accountOf = (env: object, agent?: { keys: [] }) =>
    planKeys({ ...HOME, HOME: '/nowhere', ...env }, settingOf('/nowhere'), agent).changes
      .GOOGLE_APPLICATION_CREDENTIALS;
  expect(existsSync(accountOf({}, { keys: [] })!)).toBe(true);
  expect(accountOf({})).toBeUndefined();
  expect(accountOf({ FIRESTORE_EMULATOR_HOST: 'x' }, { keys: [] })).toBeUndefined();
});
