import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, it, vi } from 'vitest';
import { runHook } from '../../src/agents/hooks.ts';
import { InfrastructureError } from '../../src/base/errors.ts';
import { DUMMY_KEY } from '../../src/redaction/redactor.ts';
import { KEY, LOOKUP_AGENT, lookupTrace, rig, serveLookup } from './rig.ts';

const PRELUDE = `import fs from 'node:fs'; import { spawn } from 'node:child_process';
  const input = fs.readFileSync(0, 'utf8'); const { env } = process;`;

const program = (source: string, config = {}, options = {}) =>
  rig(
    'command',
    { command: [process.execPath, 'agent.mjs'], ...config },
    { files: { 'agent.mjs': PRELUDE + source }, ...options },
  );

/** A process that has ended stays listed, as a zombie, until something collects it. */
async function isRunning(pid: string) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', pid], { reject: false });
  return /^\s*[^Z\s]/.test(stdout);
}

it('reads the trace from the traffic of an unchanged SDK, and replays with no key', async () => {
  const server = await serveLookup();
  const source = `${LOOKUP_AGENT} console.log(await ask(input));`;
  const env = { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: KEY };
  const live = await (await program(source, {}, { env })).run(['a', '列车']);
  expect(live.turns.map(({ trace }) => trace)).toMatchObject(['a', '列车'].map(lookupTrace));
  expect(server.requests[0]!.path).toBe('/v1/chat/completions');

  const replayed = await (await program(source)).run('a', { recorded: live.recording });
  expect(replayed.whole).toMatchObject(lookupTrace('a'));
  expect(server.requests).toHaveLength(4);
});

it('gives the trial, the session and an input file, which it then removes', async () => {
  const { run } = await program(`
    console.error(env.AGENTSPEC_INPUT_FILE);
    console.log(input === 'one' ? 'first\\r' : JSON.stringify(
      [env.AGENTSPEC_TRIAL, env.AGENTSPEC_SESSION, JSON.parse(fs.readFileSync(env.AGENTSPEC_INPUT_FILE))]));`);
  const { whole, stderr } = await run(['one', 'two'], { index: 3, vars: { row: 1 } });
  const history = [
    { role: 'user', content: 'one' },
    { role: 'assistant', content: 'first' },
  ];
  expect(JSON.parse(whole.output)).toEqual([
    '3',
    'session 3',
    { input: 'two', history, vars: { row: 1 } },
  ]);
  expect(stderr!.trim().split('\n').map(existsSync)).toEqual([false, false]);
  expect(whole).toMatchObject({ toolsCalled: null, steps: null, tokens: null });
});

describe('the environment', () => {
  const envOf = async (config: object, options: object) =>
    JSON.parse(
      (await (await program('console.log(JSON.stringify(env))', config, options)).run()).whole
        .output,
    );

  it('routes the variables that it should, round any proxy', async () => {
    const NOWHERE = 'http://127.0.0.1:9';
    const env = await envOf(
      { upstreams: { OWN_URL: NOWHERE, ANTHROPIC_BASE_URL: false }, env: { A: 'is ${B}', N: 1 } },
      { env: { OPENAI_API_BASE: NOWHERE, B: 'b', HTTP_PROXY: NOWHERE, no_proxy: 'intranet' } },
    );
    expect(
      Object.keys(env)
        .filter((name) => /:\d+\/\w{32}$/.test(env[name]))
        .sort(),
    ).toEqual([
      'ANTHROPIC_BEDROCK_BASE_URL',
      'ANTHROPIC_BEDROCK_MANTLE_BASE_URL',
      'ANTHROPIC_VERTEX_BASE_URL',
      'AWS_ENDPOINT_URL_BEDROCK_RUNTIME',
      'GOOGLE_GEMINI_BASE_URL',
      'OLLAMA_API_BASE',
      'OLLAMA_HOST',
      'OPENAI_API_BASE',
      'OPENAI_BASE_URL',
      'OWN_URL',
    ]);
    expect(env).toMatchObject({ A: 'is b', N: '1', no_proxy: 'intranet,127.0.0.1' });
  });

  it('has a placeholder for each missing key, but none that could hide a real one', async () => {
    const env = await envOf(
      { keyEnv: ['OWN'], env: { LLM_KEY: '${GONE}' } },
      { env: { OPENAI_API_KEY: '', GEMINI_API_KEY: KEY } },
    );
    expect(env.GEMINI_API_KEY).toBe(KEY);
    expect(env.GOOGLE_API_KEY).toBeUndefined();
    expect([env.OPENAI_API_KEY, env.OWN, env.LLM_KEY]).toEqual(Array(3).fill(DUMMY_KEY));
  });

  it("has no provider key in a keyless run, under any name, and keeps a tool's key", async () => {
    const env = await envOf(
      { env: { OPENAI_API_KEY: '${TEAM}', COPY: '${GROQ_API_KEY}' } },
      {
        keyless: true,
        env: {
          TEAM: `${KEY}a`,
          GROQ_API_KEY: `${KEY}b`,
          ANTHROPIC_AUTH_TOKEN: `${KEY}c`,
          MAPS_API_KEY: 'maps',
        },
      },
    );
    expect(JSON.stringify(env)).not.toContain(KEY);
    expect(env.MAPS_API_KEY).toBe('maps');
  });
});

describe('the trace file', () => {
  const traceOf = async (text: string) =>
    (
      await (
        await program(`fs.writeFileSync(env.AGENTSPEC_TRACE_FILE, input); console.log('said')`)
      ).run(text)
    ).whole;

  it('supplies what it holds', async () => {
    expect(await traceOf('\uFEFF{"toolCalls":[{"name":"a","args":1}],"tokens":9}')).toMatchObject({
      output: 'said',
      toolsCalled: ['a'],
      tokens: 9,
      steps: null,
      error: null,
    });
  });

  it.each([
    ['{"tokens":', /is not JSON/],
    ['{"tool_calls":[]}', /tool_calls/],
    ['{"steps":-1}', /steps: /],
  ])('is an error when it holds %s', async (text, error) => {
    expect((await traceOf(text)).error).toMatch(error);
  });
});

describe('failures', () => {
  it('takes a non-zero exit as an error, with the end of standard error', async () => {
    const { run } = await program(
      `console.error('noise '.repeat(1e5) + 'the cause'); process.exitCode = 1`,
    );
    const { whole, stderr } = await run();
    expect(whole.error).toBe('the command exited with code 1');
    expect(stderr).toMatch(/^… noise .* the cause\n$/);
    expect(stderr!.length).toBeLessThan(20_000);
  });

  it('does not mind a command that leaves a large input unread', async () => {
    const { run } = await rig('command', { command: 'echo done' });
    expect((await run('x'.repeat(2 ** 21))).whole).toMatchObject({ output: 'done', error: null });
  });

  it('takes exit 75 as a failure of the infrastructure', async () => {
    const failing = (await program(`console.error('no database'); process.exitCode = 75`)).run();
    await expect(failing).rejects.toThrow(InfrastructureError);
    await expect(failing).rejects.toThrow(/code 75.*\nno database/);
  });

  it('names a command or a folder that does not exist', async () => {
    await expect(rig('command', { command: ['no-such-program'] })).rejects.toThrow(
      /"no-such-program" was not found/,
    );
    await expect(rig('command', { command: 'echo', cwd: 'gone' })).rejects.toThrow(
      /no folder gone/,
    );
    const { run } = await rig('command', { command: 'no-such-program --flag' });
    await expect(run()).rejects.toThrow(/"no-such-program --flag" could not be run/);
  });

  it('stops a command whose output has no end', async () => {
    const { run } = await program(
      `const more = () => process.stdout.write('x'.repeat(1e6), more); more();`,
    );
    expect((await run()).whole.error).toMatch(/over the limit of 16 MiB/);
  });
});

describe.skipIf(process.platform === 'win32')('the process tree', () => {
  const STUBBORN = `process.on('SIGTERM', () => {}); setTimeout(() => {}, 120_000);`;
  const child = (detached: boolean) =>
    `spawn(process.execPath, ['-e', "${STUBBORN}"], { stdio: 'inherit', detached: ${detached} })`;
  const expectEnded = (pids: string[]) =>
    vi.waitFor(
      async () => expect(await Promise.all(pids.map(isRunning))).toEqual(pids.map(() => false)),
      20_000,
    );

  it('ends whole when the trial does, with children that ignore SIGTERM or left the group', async () => {
    const { run, project } = await program(`${STUBBORN} console.error('working');
      fs.writeFileSync('pids', [process.pid, ${child(false)}.pid, ${child(true)}.pid].join());`);
    const stop = new AbortController();
    const running = run('hi', { signal: stop.signal });
    await vi.waitFor(() => expect(project.read('pids')).toContain(','), 30_000);
    const pids = project.read('pids').split(',');
    expect(await Promise.all(pids.map(isRunning))).toEqual([true, true, true]);
    stop.abort();
    expect((await running).stderr).toBe('working\n');
    await expectEnded(pids);
  });

  it('ends a child that the command leaves behind', async () => {
    const { run } = await program(
      `const left = ${child(false)}; left.unref(); console.log(left.pid);`,
    );
    const { whole } = await run();
    expect(whole).toMatchObject({ error: null, output: expect.stringMatching(/^\d+$/) });
    await expectEnded([whole.output]);
  });

  it('does not wait for a daemon that holds its pipes', async () => {
    const { run } = await program(
      `const left = ${child(true)}; left.unref(); console.log(left.pid);`,
    );
    const { whole } = await run();
    expect(whole).toMatchObject({ error: null, output: expect.stringMatching(/^\d+$/) });
    process.kill(Number(whole.output), 'SIGKILL');
  });

  it('times out', async () => {
    const { run } = await rig('command', { command: 'sleep 120' });
    expect((await run('hi', { timeoutMs: 200 })).whole.error).toMatch(/^timed out/);
  });
});

describe.skipIf(process.platform === 'win32')('hooks', () => {
  const trial = { contract: 'A', index: 2, session: 'abc', timeoutMs: 40_000 };

  it("run in the spec's folder, and know their trial", async () => {
    const { setting, project } = await rig('mock', {});
    await runHook('beforeEach', 'echo $AGENTSPEC_TRIAL $AGENTSPEC_SESSION > seen', trial, setting);
    expect(project.read('seen')).toBe('2 abc\n');
  });

  it.each([
    ['echo locked >&2; exit 3', {}, /afterEach hook ".*" exited with code 3.\nlocked/],
    ['sleep 120', { timeoutMs: 100 }, /did not finish within 100ms/],
    ['sleep 120', { signal: AbortSignal.abort() }, /was interrupted/],
  ])('fail the infrastructure: %s (%#)', async (line, changes, message) => {
    const { setting } = await rig('mock', {});
    const failing = runHook('afterEach', line, { ...trial, ...changes }, setting);
    await expect(failing).rejects.toThrow(InfrastructureError);
    await expect(failing).rejects.toThrow(message);
  });
});
