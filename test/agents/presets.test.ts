import { afterEach, expect, it, vi } from 'vitest';
import { resolveEndpoint } from '../../src/agents/model/endpoint.ts';
import { listProviders } from '../../src/agents/model/presets.ts';
import { DUMMY_KEY } from '../../src/redaction/redactor.ts';
import { NO_KEY } from '../support/outcomes.ts';
import { chatReply } from '../support/server.ts';
import { KEY, rig, serve, tool } from './rig.ts';

afterEach(() => vi.unstubAllEnvs());

const setting = (env: Record<string, string>, keyless = false) => ({
  dir: '.',
  env,
  keyless,
  addSecret() {},
  warn() {},
});

it.each([
  ['openai', 'OPENAI_API_KEY', 'max_completion_tokens'],
  ['deepseek', 'DEEPSEEK_API_KEY', 'max_tokens'],
  ['moonshot', 'MOONSHOT_API_KEY', 'max_completion_tokens'],
  ['qwen', 'DASHSCOPE_API_KEY', 'max_tokens'],
  ['zhipu', 'ZHIPU_API_KEY', 'max_tokens'],
  ['minimax', 'MINIMAX_API_KEY', 'max_completion_tokens'],
  ['yi', 'YI_API_KEY', 'max_tokens'],
  ['baichuan', 'BAICHUAN_API_KEY', 'max_tokens'],
  ['siliconflow', 'SILICONFLOW_API_KEY', 'max_tokens'],
  ['openrouter', 'OPENROUTER_API_KEY', 'max_tokens'],
  ['groq', 'GROQ_API_KEY', 'max_completion_tokens'],
])('%s sends %s and %s, and names its default model', async (provider, variable, limit) => {
  const server = await serve(() => chatReply('ok'));
  const config = { provider, baseURL: server.url, maxTokens: 9 };
  const { run, warnings, secrets } = await rig('openai', config, { env: { [variable]: KEY } });
  const { recording } = await run();
  const { headers, body } = server.requests[0]!;
  expect(headers.authorization).toBe(`Bearer ${KEY}`);
  expect(Object.keys(body).sort()).toEqual([limit, 'messages', 'model']);
  expect([...warnings]).toEqual([expect.stringContaining(`so ${body.model} is used`)]);
  expect(recording[0]!.call).toMatchObject({ provider });
  expect([...secrets]).toEqual([KEY]);
});

it("turns reasoning off where OpenAI's default model would refuse tools", async () => {
  const server = await serve(() => chatReply('ok'));
  await (await rig('openai', { baseURL: server.url, apiKey: KEY, tools: [tool('a')] })).run();
  expect(server.requests[0]!.body.reasoning_effort).toBe('none');
});

it("keeps OpenAI's key and address away from other presets", () => {
  const openai = setting({ OPENAI_API_KEY: KEY, OPENAI_BASE_URL: 'http://127.0.0.1:9/v1' });
  expect(resolveEndpoint('openai', {}, openai)).toMatchObject({
    baseURL: 'http://127.0.0.1:9/v1',
    apiKey: KEY,
  });
  expect(resolveEndpoint('deepseek', {}, openai)).toMatchObject({
    baseURL: 'https://api.deepseek.com',
    apiKey: DUMMY_KEY,
    missing: ['DEEPSEEK_API_KEY'],
  });
  expect(resolveEndpoint('ollama', {}, openai)).toMatchObject({ apiKey: 'none', missing: [] });
});

it('holds a placeholder in a keyless run, even with a key at hand', () => {
  expect(resolveEndpoint('openai', {}, setting({ OPENAI_API_KEY: KEY }, true)).apiKey).toBe(
    DUMMY_KEY,
  );
});

it.each([
  [{ baseURL: '${PROXY}' }, 'PROXY'],
  [{ headers: { authorization: 'Bearer ${TOKEN}' } }, 'TOKEN'],
  [{ apiKeyEnv: 'OTHER' }, 'OTHER'],
])('has no key while a variable of %j is missing', async (config, variable) => {
  const env = { OPENAI_API_KEY: KEY };
  const { run, prepared } = await rig('openai', { model: 'm', ...config }, { env });
  expect((await run()).outcome).toEqual(NO_KEY);
  expect(prepared.missingKeys).toEqual([variable]);
});

it('makes secrets of credentials only', async () => {
  const headers = { 'x-api-key': '${A}', 'x-team': '${B}', 'x-other': '${C_TOKEN}' };
  const env = { A: 'value-a', B: 'value-b', C_TOKEN: 'value-c' };
  expect([...(await rig('openai', { headers }, { env })).secrets]).toEqual(['value-a', 'value-c']);
});

it.each([
  ['', '/openai/v1/chat/completions'],
  ['/openai/v1/', '/openai/v1/chat/completions'],
  ['/openai/deployments/d?api-version=1', '/openai/deployments/d/chat/completions?api-version=1'],
])('calls the Azure endpoint "%s" at %s', async (suffix, path) => {
  const server = await serve(() => chatReply('ok'));
  const env = { AZURE_OPENAI_ENDPOINT: server.url + suffix, AZURE_OPENAI_API_KEY: KEY };
  await (await rig('openai', { provider: 'azure', model: 'd' }, { env })).run();
  expect(server.requests[0]).toMatchObject({ path, headers: { 'api-key': KEY } });
  expect(server.requests[0]!.headers.authorization).toBeUndefined();
});

it('asks for an Azure endpoint only when there is a key to use with it', () => {
  expect(() => resolveEndpoint('azure', {}, setting({ AZURE_OPENAI_API_KEY: KEY }))).toThrow(
    /needs an endpoint/,
  );
  expect(resolveEndpoint('azure', {}, setting({})).apiKey).toBe(DUMMY_KEY);
});

it.each([
  ['openai', 'OPENAI_API_KEY', 'OPENAI_BASE_URL', '/v1/chat/completions'],
  ['claude', 'ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL', '/v1/messages'],
  ['gemini', 'GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL', '/v1/models/m:generateContent'],
])('%s takes only %s and %s from the environment', async (agent, key, address, path) => {
  for (const name of [
    'OPENAI_ADMIN_KEY',
    'OPENAI_ORG_ID',
    'OPENAI_PROJECT_ID',
    'ANTHROPIC_AUTH_TOKEN',
    'GOOGLE_API_KEY',
    'GOOGLE_CLOUD_PROJECT',
    'GOOGLE_GENAI_API_VERSION',
  ]) {
    vi.stubEnv(name, 'stray');
  }
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-token: stray');
  vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'x-token: stray');
  vi.stubEnv('GOOGLE_GENAI_USE_VERTEXAI', 'true');
  const server = await serve((_request, response) => void response.writeHead(400).end('no'));
  const env = { [key]: KEY, [address]: `${server.url}/v1` };
  await (await rig(agent, { model: 'm' }, { env })).run();
  expect(server.requests.map((request) => request.path)).toEqual([path]);
  expect(JSON.stringify(server.requests)).toContain(KEY);
  expect(JSON.stringify(server.requests)).not.toContain('stray');
  expect(process.env.OPENAI_CUSTOM_HEADERS).toBe('x-token: stray');
});

it('lists which keys are set, an empty one being missing', () => {
  const listed = listProviders({ GROQ_API_KEY: KEY, OPENAI_API_KEY: '', GEMINI_API_KEY: KEY });
  expect(
    listed.filter(({ keySet }) => keySet).map(({ agent, provider }) => [agent, provider]),
  ).toEqual([
    ['openai', 'groq'],
    ['gemini', 'google'],
  ]);
});
