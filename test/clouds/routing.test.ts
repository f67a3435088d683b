import '../frameworks/loopback-only.mjs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { rig, serve } from '../agents/rig.ts';
import { API_KEY, AWS_KEYS, PROFILE, startClouds } from './stand-in.ts';

type Kind = 'module' | 'command';
type Clouds = Awaited<ReturnType<typeof startClouds>>;

const AGENTS = join(import.meta.dirname, 'agents');
const GUARD = `--import=${new URL('../frameworks/loopback-only.mjs', import.meta.url).href}`;
const AWS = { ...AWS_KEYS, AWS_REGION: 'eu-west-1' };
const FORK = { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '', AWS_BEARER_TOKEN_BEDROCK: '' };
const converse = (region: string, caller = `${region}/bedrock`) =>
  Array(2).fill(
    `bedrock-runtime.${region}.amazonaws.com/model/nova-v1%3A0/converse-stream ${caller}`,
  );
const LOOP = {
  output: 'good: 3 left',
  toolCalls: [{ name: 'stock', args: { item: 'lamp' }, result: '3 left' }],
  tokens: 200,
  outcome: { kind: 'done' },
};

afterEach(() => void vi.unstubAllEnvs());

/** One run of the agent, with these variables and no others of a cloud. */
async function play(
  kind: Kind,
  input: string,
  { fetch }: Clouds,
  { env = {}, recorded = [], config = {}, ...options }: any = {},
) {
  for (const [name, value] of Object.entries<string>(env)) vi.stubEnv(name, value);
  const command = [process.execPath, GUARD, join(AGENTS, 'command.mjs')];
  const { run, agent } = await (kind === 'module'
    ? rig(join(AGENTS, 'agent.mjs'), config, { fetch, ...options })
    : rig('command', { command, ...config }, { fetch, ...options }));
  const trace = await run(input, { recorded });
  await agent.close();
  vi.unstubAllEnvs();
  return { ...trace, ...trace.whole };
}

describe.each<Kind>(['module', 'command'])('a %s', (kind) => {
  it('records Bedrock over HTTP/2, signed for its own region, and replays on a fork', async () => {
    const clouds = await startClouds();
    const live = await play(kind, 'bedrock in Paris', clouds, { env: AWS });
    expect(live).toMatchObject(LOOP);
    expect(JSON.stringify(live.recording)).not.toMatch(/made-up|Signature|AWS4/);

    const recorded = live.recording;
    expect(await play(kind, 'bedrock', clouds, { env: FORK, recorded })).toMatchObject(LOOP);
    expect(await play(kind, 'bedrock', clouds, { recorded })).toMatchObject(LOOP);
    expect(clouds.calls).toEqual(converse('eu-west-3'));
  });

  it('records Bedrock over HTTP/1.1', async () => {
    const clouds = await startClouds();
    expect(await play(kind, 'bedrock over HTTP/1.1', clouds, { env: AWS })).toMatchObject(LOOP);
    expect(clouds.calls).toEqual(converse('eu-west-1'));
  });

  it('passes a Bedrock API key on', async () => {
    const clouds = await startClouds();
    const env = { AWS_BEARER_TOKEN_BEDROCK: API_KEY, AWS_REGION: 'us-west-2' };
    expect(await play(kind, 'bedrock', clouds, { env })).toMatchObject(LOOP);
    expect(clouds.calls).toEqual(converse('us-west-2', 'key'));
  });

  it("records Vertex AI, and replays it with a project's placeholder account", async () => {
    const clouds = await startClouds();
    const live = await play(kind, 'vertex', clouds, { env: { GOOGLE_API_KEY: API_KEY } });
    const env = { GOOGLE_CLOUD_PROJECT: '', GOOGLE_CLOUD_LOCATION: 'europe-west4' };
    const replayed = await play(kind, 'vertex', clouds, { env, recorded: live.recording });
    expect(replayed).toMatchObject({ output: 'good', tokens: 100, outcome: { kind: 'done' } });
    expect((await play(kind, 'vertex', clouds, { env })).outcome.kind).toBe('stale');
    expect(clouds.calls).toEqual([
      'aiplatform.googleapis.com/v1beta1/publishers/google/models/gemini:generateContent key',
    ]);
  });

  it.each(['bedrock', 'vertex'])('never reaches %s in replay mode', async (sdk) => {
    const clouds = await startClouds();
    const env = { ...AWS, GOOGLE_API_KEY: API_KEY };
    expect((await play(kind, sdk, clouds, { env, keyless: true })).outcome.kind).toBe('stale');
    expect(clouds.calls).toEqual([]);
  });
});

it.each(['ollama', 'gateway'])(
  'records %s from a module, and never reaches it in replay mode',
  async (sdk) => {
    const clouds = await startClouds();
    const env = { AI_GATEWAY_API_KEY: API_KEY };
    const { recording: recorded } = await play('module', sdk, clouds, { env });
    const replayed = await play('module', sdk, clouds, { env, keyless: true, recorded });
    expect(replayed).toMatchObject({ output: 'good', outcome: { kind: 'done' } });
    expect((await play('module', sdk, clouds, { env, keyless: true })).outcome.kind).toBe('stale');
    expect(clouds.calls).toHaveLength(1);
  },
);

it('refuses a model call from a timer that a module left running, in replay mode', async () => {
  const clouds = await startClouds();
  const source = `
    const ask = () => fetch('${clouds.url}/v1/chat/completions', { method: 'POST', body: '{}' });
    const late = new Promise((resolve) => setTimeout(resolve, 200)).then(ask).catch(String);
    export default () => late;`;
  const { run } = await rig('./agent.mjs', {}, { files: { 'agent.mjs': source }, keyless: true });
  expect((await run()).whole.output).toMatch(/outside any trial/);
  expect(clouds.calls).toEqual([]);
});

it('keeps real AWS keys from an endpoint in the code, in replay mode', async () => {
  const clouds = await startClouds();
  const env = { ...AWS, OWN_ENDPOINT: clouds.url };
  const { error } = await play('command', 'bedrock at its own endpoint', clouds, {
    env,
    keyless: true,
  });
  expect(error).toMatch(/exited/);
  expect(clouds.calls).toEqual([expect.stringMatching(/ nobody$/)]);
});

it('signs for a role, whose keys differ for each who asks', async () => {
  const clouds = await startClouds();
  let asked = 0;
  const role = await serve(() => ({
    AccessKeyId: asked++ === 0 ? 'made-up-for-the-agent' : AWS_KEYS.AWS_ACCESS_KEY_ID,
    SecretAccessKey: AWS_KEYS.AWS_SECRET_ACCESS_KEY,
    Token: AWS_KEYS.AWS_SESSION_TOKEN,
    Expiration: new Date(Date.now() + 3_600_000).toISOString(),
  }));
  const env = { AWS_CONTAINER_CREDENTIALS_FULL_URI: role.url, AWS_REGION: 'ap-south-1' };
  expect(await play('command', 'bedrock', clouds, { env })).toMatchObject(LOOP);
  expect(clouds.calls).toEqual(converse('ap-south-1'));
  expect(asked).toBe(2);
});

it('replays a stream to a busy client, which finds the whole answer waiting', async () => {
  const clouds = await startClouds();
  const { recording: recorded } = await play('module', 'bedrock', clouds, { env: AWS });
  expect(await play('command', 'bedrock when busy', clouds, { recorded })).toMatchObject(LOOP);
});

it('keeps apart the trials that share an HTTP/2 connection', async () => {
  const clouds = await startClouds();
  for (const [name, value] of Object.entries(AWS)) vi.stubEnv(name, value);
  const { run } = await rig(join(AGENTS, 'agent.mjs'), {}, { fetch: clouds.fetch });
  const traces = await Promise.all(
    [0, 1, 2].map((index) => run('bedrock on one connection', { index })),
  );
  expect(traces).toMatchObject(Array(3).fill({ whole: { output: LOOP.output, tokens: 200 } }));
});

it("signs with the profile that the spec's env names", async () => {
  const clouds = await startClouds();
  const { project } = await rig('mock', {}, { files: { credentials: PROFILE } });
  const env = { AWS_PROFILE: 'work', AWS_SHARED_CREDENTIALS_FILE: project.path('credentials') };
  expect(await play('command', 'bedrock in Paris', clouds, { config: { env } })).toMatchObject(
    LOOP,
  );
  expect(clouds.calls).toEqual(converse('eu-west-3'));
});

it('signs with a profile that the code picks', async () => {
  const clouds = await startClouds();
  const credentials = `[default]\naws_access_key_id = a\naws_secret_access_key = b\n${PROFILE}`;
  const { project } = await rig('mock', {}, { files: { credentials } });
  const env = { AWS_REGION: 'eu-west-1', AWS_SHARED_CREDENTIALS_FILE: project.path('credentials') };
  expect(await play('command', 'bedrock as work', clouds, { env })).toMatchObject(LOOP);
  expect(clouds.calls).toEqual(converse('eu-west-1'));
});

it.each([
  ['as another caller', 'bedrock as another', AWS, /other AWS credentials/],
  [
    'to a guessed region',
    'bedrock in Paris',
    { AWS_BEARER_TOKEN_BEDROCK: API_KEY },
    /Set AWS_REGION/,
  ],
  ['with the placeholders', 'bedrock', {}, /no key to go live/],
])('does not call Bedrock %s', async (_what, input, env, reason) => {
  const clouds = await startClouds();
  const { outcome } = await play('command', input, clouds, { env });
  expect(outcome).toMatchObject({ reason: expect.stringMatching(reason) });
  expect(clouds.calls).toEqual([]);
});

describe.each([
  ['openai', '/openai/v1/chat/completions'],
  ['claude', '/anthropic/v1/messages'],
])('the built-in %s agent on Bedrock', (agent, path) => {
  const config = { provider: 'bedrock', model: 'm' };
  it.each([
    ['eu-west-1/bedrock', AWS],
    ['key', { ...AWS, AWS_BEARER_TOKEN_BEDROCK: API_KEY }],
  ])('calls as %s, and replays with nothing set', async (caller, env) => {
    const { fetch, calls } = await startClouds();
    const live = await (await rig(agent, config, { env, fetch })).run();
    const { run } = await rig(agent, config, { fetch });
    expect((await run('hi', { recorded: live.recording })).whole).toMatchObject({ output: 'good' });
    expect((await run('other')).outcome.kind).toBe('stale');
    expect(calls).toEqual([`bedrock-runtime.eu-west-1.amazonaws.com${path} ${caller}`]);
  });
});
