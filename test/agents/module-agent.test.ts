import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { NO_KEY } from '../support/outcomes.ts';
import { registerAdapter } from '../../src/agents/registry.ts';
import { DUMMY_KEY } from '../../src/redaction/redactor.ts';
import { createProject } from '../support/project.ts';
import { KEY, LOOKUP_AGENT, lookupTrace, rig, serve, serveLookup } from './rig.ts';

afterEach(() => vi.unstubAllEnvs());

const moduleOf = (source: string, config = {}, keyless = false) =>
  rig('./agent.mjs', config, { files: { 'agent.mjs': source }, keyless });

async function useLookupServer() {
  const server = await serveLookup();
  vi.stubEnv('OPENAI_BASE_URL', `${server.url}/v1`);
  vi.stubEnv('OPENAI_API_KEY', KEY);
  return server;
}

it('keeps concurrent trials apart on a client built at import time, and replays with no key', async () => {
  const server = await useLookupServer();
  const source = `${LOOKUP_AGENT} export default (input) => ask(input);`;
  const inputs = ['a', 'b', 'c', 'd'];
  const recorder = await moduleOf(source);
  const live = await Promise.all(inputs.map((input) => recorder.run(input)));
  expect(live.map(({ whole }) => whole)).toMatchObject(inputs.map(lookupTrace));
  expect(live[0]!.declaredTools).toEqual(['lookup', 'unused']);
  await recorder.agent.close();

  vi.stubEnv('OPENAI_API_KEY', undefined);
  const { run } = await moduleOf(source);
  expect((await run('c', { recorded: live[2]!.recording })).whole).toMatchObject(lookupTrace('c'));
  expect((await run('new')).outcome).toEqual(NO_KEY);
  expect(server.requests).toHaveLength(8);
});

it("replays an SDK's upload, while the agent's own call to the same path really runs", async () => {
  const server = await serve(({ headers }) => ({ id: headers.authorization ? 'file-1' : 'own' }));
  vi.stubEnv('OPENAI_BASE_URL', `${server.url}/v1`);
  vi.stubEnv('OPENAI_API_KEY', KEY);
  const source = `${LOOKUP_AGENT} export default async (input) => {
    const file = await client.files.create({ file: new File([input], 'a.txt'), purpose: 'user_data' });
    const own = await fetch('${server.url}/v1/files', { method: 'POST', body: '{}' });
    return file.id + ' ' + (await own.json()).id;
  }`;
  const recorder = await moduleOf(source);
  const { recording } = await recorder.run();
  await recorder.agent.close();

  const { run } = await moduleOf(source, {}, true);
  expect((await run('hi', { recorded: recording })).whole.output).toBe('file-1 own');
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([
    `Bearer ${KEY}`,
    undefined,
    undefined,
  ]);
});

it('leaves other calls alone, and then knows no tools, steps or tokens', async () => {
  const server = await serve(() => 'sunny');
  const { run } = await moduleOf(
    `export default async () => (await fetch('${server.url}/weather')).json()`,
  );
  const { whole, recording, declaredTools } = await run();
  expect(whole).toMatchObject({
    output: 'sunny',
    toolsCalled: null,
    toolCalls: null,
    steps: null,
    tokens: null,
  });
  expect([recording, declaredTools]).toEqual([[], null]);
});

it('lets a report override the traffic, but not hide the recorded time', async () => {
  await useLookupServer();
  const { run } = await moduleOf(`${LOOKUP_AGENT} export default async (input) =>
    ({ output: await ask(input), tokens: 5, latency: 1, toolsCalled: [input] })`);
  const recorded = (await run('lookup')).recording.map((turn, at) => ({
    ...turn,
    startMs: at * 10_000,
    latencyMs: 10_000,
  }));
  const { whole } = await run('lookup', { recorded });
  expect(whole).toMatchObject({ ...lookupTrace('lookup'), tokens: 5 });
  expect(whole.latency).toBeGreaterThanOrEqual(20_000);
  expect((await run('other')).whole).toMatchObject({ toolsCalled: ['other'], toolCalls: null });
});

it('hands an adapter object its context, with the history of earlier turns', async () => {
  const { run } = await moduleOf(
    `export default { name: 'own', async run(input, { trial, seed, config, vars, history }) {
      return { output: history.length ? JSON.stringify({ trial, seed, config, vars, history }) : this.name };
    } }`,
    { tone: 'dry' },
  );
  const { whole } = await run(['one', 'two'], { index: 2, seed: 7, vars: { row: 1 } });
  expect(JSON.parse(whole.output)).toEqual({
    trial: 2,
    seed: 7,
    config: { tone: 'dry' },
    vars: { row: 1 },
    history: [
      { role: 'user', content: 'one' },
      { role: 'assistant', content: 'own' },
    ],
  });
});

it.each([
  ['{ throw new Error("boom") }', /^boom$/],
  ['{ throw new Error() }', /no message/],
  ['undefined', /is not a trace/],
  ['({ text: "hello" })', /no output/],
  ['({ text: "hello", error: null })', /no output/],
  ['({ output: "x", tokens: "many" })', /tokens: .*expected number/],
  ['({ toolsCalled: [], toolCalls: [{ name: "a" }] })', /different calls/],
  ['({ toolCalls: [{ name: "a", args: 1n }] })', /BigInt/],
  ['"x".repeat(17 * 2 ** 20)', /over the limit/],
])("takes `() => %s` as the trial's error", async (body, error) => {
  const { run } = await moduleOf(`export default () => ${body}`);
  expect((await run()).whole.error).toMatch(error);
});

it('shows where an error was thrown', async () => {
  const { run } = await moduleOf('export default function lookUp() { throw new Error("boom") }');
  expect((await run()).stderr).toMatch(/boom\n.*lookUp .*agent.mjs:1/);
});

it('gives up on a module that never finishes loading', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const loading = moduleOf('await new Promise(() => {})').catch((error) => error.message);
  await vi.waitFor(() => expect(vi.getTimerCount()).toBe(1), 30_000);
  vi.runAllTimers();
  expect(await loading).toMatch(/agent.mjs: could not be loaded: .* still waiting/);
});

it('holds only placeholders in a keyless run, and puts everything back', async () => {
  vi.stubEnv('OPENAI_API_KEY', KEY);
  vi.stubEnv('COPY', KEY);
  vi.stubEnv('OWN', 'own-secret');
  const before = {
    fetch,
    env: { ...process.env },
    listeners: process.listenerCount('uncaughtException'),
  };
  const { run, agent } = await moduleOf(
    `const { OPENAI_API_KEY, COPY, OWN, GROQ_API_KEY } = process.env;
     export default () => [OPENAI_API_KEY, COPY, OWN, GROQ_API_KEY].join()`,
    { keyEnv: ['OWN'] },
    true,
  );
  expect((await run()).whole.output).toBe(Array(4).fill(DUMMY_KEY).join());
  await agent.close();
  expect({
    fetch,
    env: { ...process.env },
    listeners: process.listenerCount('uncaughtException'),
  }).toEqual(before);
});

it('sends no placeholder to a provider from a timer that a module left running', async () => {
  const server = await useLookupServer();
  vi.stubEnv('OPENAI_API_KEY', '');
  const { run } = await moduleOf(`
    const call = () => fetch('${server.url}/v1/embeddings', { method: 'POST', headers: { authorization: process.env.OPENAI_API_KEY } });
    const late = new Promise((resolve) => setTimeout(() => call().catch(resolve), 500));
    export default async () => (await late).message;`);
  expect((await run()).whole.output).toMatch(/outside any trial/);
  expect(server.requests).toEqual([]);
});

it('makes a registered adapter once for each distinct config', async () => {
  const made: unknown[] = [];
  registerAdapter('echo', (config) => {
    made.push(config);
    const trace = { toolsCalled: [], tokens: 1, latency: 2, steps: 3 };
    return { name: 'echo', run: async (output) => ({ ...trace, output }) };
  });
  const { agent, run } = await rig('echo', { a: 1 });
  await Promise.all([agent.prepare({ a: 1 }), agent.prepare({ a: 2 })]);
  expect(made).toEqual([{ a: 1 }, { a: 2 }]);
  expect((await run()).whole).toMatchObject({ output: 'hi', toolCalls: [], tokens: 1, latency: 2 });
});

it('names what is wrong with an agent that cannot be opened', async () => {
  await expect(rig('opnai', {})).rejects.toThrow('Did you mean "openai"?');
  await expect(rig('./gone.ts', {})).rejects.toThrow(/gone.ts: no such module/);
  await expect(moduleOf('export const a = 1')).rejects.toThrow(/default export must be/);
  expect(() => registerAdapter('mock', () => null as any)).toThrow(/built-in/);
});

describe('in the CLI', () => {
  const spec = (head: string, inputs: string[]) =>
    `${head}\ncontracts:\n${inputs
      .map(
        (input) =>
          `  - { name: ${input}, input: ${input}, sample: 1, timeout: ${input === 'hangs' ? '300ms' : '40s'}, assertions: [must_contain_any: fine] }`,
      )
      .join('\n')}`;

  it('fails only the trial whose code rejects, throws, exits or hangs', async () => {
    using project = createProject({
      'agent-spec.yaml': spec('agent: ./agent.mjs', [
        'rejects',
        'throws',
        'exits',
        'hangs',
        'works',
      ]),
      'agent.mjs': `export default async (input) => {
        if (input === 'rejects') Promise.reject(new Error('stray rejection'));
        if (input === 'throws') await new Promise(() => setTimeout(() => { throw new Error('from a timer'); }));
        if (input === 'exits') process.exit(0);
        if (input === 'hangs') await new Promise(() => {});
        return 'fine';
      }`,
    });
    const { exitCode, report } = await project.test();
    expect(exitCode).toBe(1);
    expect(report.contracts.map((contract: any) => contract.trials[0].error)).toEqual([
      'stray rejection',
      'from a timer',
      'the agent called process.exit(0)',
      expect.stringMatching(/^timed out/),
      null,
    ]);
  });

  const IMPORT = "import { registerAdapter } from 'agent-spec';";
  const REQUIRE = "const { registerAdapter } = require('agent-spec');";
  it.each([
    ['js', 'module', IMPORT],
    ['js', 'commonjs', REQUIRE],
    ['mjs', 'commonjs', IMPORT],
    ['cjs', 'module', REQUIRE],
    ['ts', 'commonjs', IMPORT],
  ])('lets a .%s setup in a %s package import agent-spec uninstalled', async (ext, type, line) => {
    using project = createProject({
      'package.json': JSON.stringify({ type }),
      'agent-spec.yaml': spec(`agent: own\nsetup: setup.${ext}`, ['works']),
      [`setup.${ext}`]: `${line} const key = process.env.OPENAI_API_KEY;
        registerAdapter('own', () => ({ name: 'own', run: async () => key && 'fine' }));`,
    });
    const { exitCode, output } = await project.test();
    expect(exitCode, output).toBe(0);
  });
});
