import { once } from 'node:events';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { InfrastructureError, InputError } from '../../src/base/errors.ts';
import { runSuite } from '../../src/index.ts';
import { blocksOf } from '../docs/manual.ts';
import { createProject, ROOT } from '../support/project.ts';
import { chatReply } from '../support/server.ts';
import { KEY, rig, serve } from './rig.ts';

const python = (source: string, config = {}, options = {}) =>
  rig('./agent.py', config, { files: { 'agent.py': source }, ...options });

/** Runs its input as Python, and answers with its process id. */
const OBEYS = `import os, sys
def run(input):
    exec(input)
    return str(os.getpid())
`;

const ASKS = `import json, os, urllib.request
def run(input):
    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": input}]}).encode()
    headers = {"authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "content-type": "application/json"}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, headers)
    return f'{json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"]} {os.getpid()}'
`;

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe('a Python function', () => {
  it('is imported once, and gets the context of each turn', async () => {
    const source = `import asyncio, json
calls, loops = [], set()
async def chat(input, context):
    calls.append(input)
    loops.add(asyncio.get_running_loop())
    return json.dumps({**vars(context), "calls": calls, "loops": len(loops)})
`;
    const { run } = await rig('./a.py:chat', { tone: 'dry' }, { files: { 'a.py': source } });
    await run('zero');
    const { turns, whole } = await run(['one', 'it’s 😀'], { index: 3, seed: 7, vars: { n: 1 } });
    expect(JSON.parse(whole.output)).toEqual({
      session: 'session 3',
      trial: 3,
      seed: 7,
      history: [
        { role: 'user', content: 'one' },
        { role: 'assistant', content: turns[0]?.trace.output },
      ],
      vars: { n: 1 },
      config: { tone: 'dry' },
      services: {},
      calls: ['zero', 'one', 'it’s 😀'],
      loops: 1,
    });
  });

  it.each([
    ['def run(input, model="m"): return model', 'm'],
    ['def run(input, c): return str(c.trial)', '0'],
    ['def run(input, *, context=None): return str(context.trial)', '0'],
    ['import asyncio\ndef run(input, **rest): return asyncio.run(asyncio.sleep(0, input))', 'hi'],
    ['\uFEFFdef run(input):\r\n    return {"output": "é", "state": {(1, 2): object()}}\r\n', 'é'],
  ])('calls %j', async (source, output) => {
    const { run } = await python(source);
    expect((await run()).whole).toMatchObject({ output, error: null });
  });

  it('imports a file as part of its package', async () => {
    const files = {
      'src/shop/__init__.py': '',
      'src/shop/words.py': 'HELLO = "hello"',
      'src/shop/graph.py':
        'from .words import HELLO\nimport shop.graph\ndef run(input): return f"{HELLO} {shop.graph.run is run}"',
    };
    const { run } = await rig('./src/shop/graph.py', {}, { files });
    expect((await run()).whole.output).toBe('hello True');
  });

  it('keeps what the agent prints and reads apart from the protocol', async () => {
    const { run } = await python(OBEYS);
    const { whole, stderr } = await run([
      'print("{one", end=""); os.write(1, b" two"); os.system("echo \' three\'; cat")',
      'print(repr(sys.stdin.read()))',
    ]);
    expect(whole.error).toBeNull();
    expect(stderr).toBe("{one two three\n''\n");
  });

  it("points at the user's line, and keeps the worker", async () => {
    const { run } = await python(
      'import json, os\ndef run(input):\n    json.loads(input)\n    return str(os.getpid())',
    );
    const before = await run('1');
    const { whole, stderr } = await run('x');
    expect(whole.error).toMatch(/^JSONDecodeError: Expecting value.* \(agent\.py:3\)$/);
    expect(stderr).toMatch(/^Traceback.*\n +File ".*agent\.py", line 3, in run\n/);
    expect(await run('1')).toMatchObject({ whole: { output: before.whole.output }, stderr: null });
  });

  it('looks inside a group of exceptions', async () => {
    const { run } = await python(`class ExceptionGroup(Exception): exceptions = [KeyError("a")]
def run(input): raise ExceptionGroup()`);
    expect((await run()).whole.error).toMatch(/^KeyError: 'a'/);
  });

  it('takes no answer but a string or a trace', async () => {
    const { run } = await python('def run(input): return eval(input)');
    for (const answer of [
      'None',
      '(it for it in "a")',
      '{"output": object()}',
      '{"messages": []}',
    ]) {
      expect((await run(answer)).whole.error, answer).toMatch(/return a string/);
    }
    const trace = '{"output": "a", "toolCalls": [{"name": "t", "args": {"n": 1}}], "tokens": 5}';
    expect((await run(trace)).whole).toMatchObject({ toolsCalled: ['t'], tokens: 5 });
  });

  it.each([
    ['os._exit(3)', 'the process exited with code 3'],
    ['sys.exit(0)', 'the process exited with code 0'],
    ['os.kill(os.getpid(), 9)', 'the process was ended by SIGKILL'],
    ['while True: pass', "timed out: the agent did not finish within the contract's timeout"],
  ])('loses one trial to %s', async (input, error) => {
    const { run } = await python(OBEYS);
    const first = (await run('')).whole.output;
    const timeoutMs = input.startsWith('while') ? 200 : undefined;
    const [broken, next] = await Promise.all([run(input, { timeoutMs }), run('')]);
    expect(broken.whole.error).toBe(error);
    expect(next.whole.error).toBeNull();
    expect(isAlive(Number(first))).toBe(false);
  });

  it('takes exit code 75 for a failure of infrastructure', async () => {
    const { run } = await python(OBEYS);
    await expect(run('sys.exit(75)')).rejects.toThrow(InfrastructureError);
  });

  it("starts a worker off the trial's clock", async () => {
    const { run } = await python(`import time; time.sleep(1.2)\n${OBEYS}`);
    await run('os._exit(1)');
    expect((await run('', { timeoutMs: 1000 })).whole.error).toBeNull();
  });

  it.each([
    ['import os\nimport nothing_such', {}, /No module named 'nothing_such' \(agent\.py:2\)/],
    ['def run(:', {}, /SyntaxError.*agent\.py, line 1/],
    ['def chat(input): pass', {}, /has no function run\. Name yours after a colon/],
    ['import time; time.sleep(60)', { readyTimeout: '200ms' }, /not ready within 200 ?ms/],
    ['', { python: 'no-such-python' }, /"no-such-python" was not found/],
  ])('says why %j does not start', async (source, config, message) => {
    const thrown = await python(source, config).catch((error) => error);
    expect(thrown).toBeInstanceOf(InputError);
    expect(thrown.message).toMatch(message);
  });

  it('orders a set alike in every worker, unless the user sets a seed', async () => {
    const source = 'def run(input): return "".join(set("abcdefghijklmnop"))';
    const orderWith = async (config: object) =>
      (await (await python(source, config)).run()).whole.output;
    const order = await orderWith({});
    expect(await orderWith({})).toBe(order);
    expect(await orderWith({ env: { PYTHONHASHSEED: 5 } })).not.toBe(order);
  });

  it('keeps the MCP connection of its import, and each call goes to its own trial', async () => {
    using project = createProject({
      'server.py': readFileSync(join(ROOT, 'examples/refund-desk/policies_mcp.py')),
      'agent.py': `import json, os, subprocess
server = subprocess.Popen(os.environ["POLICIES"], stdin=-1, stdout=-1, text=True)
def ask(method, **params):
    print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())["result"]
ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo={"name": "a", "version": "1"})
ask("tools/list")
def run(input): return ask("tools/call", name="read_policy", arguments={"topic": input})["content"][0]["text"]`,
      'agent-spec.yaml': `agent: ./agent.py
services: { policies: { mcp: [python3, server.py], env: POLICIES } }
contracts:
  - name: '{{topic}}'
    input: '{{topic}}'
    cases: [{ topic: refunds }, { topic: shipping }]
    assertions: [must_call_tool: { name: read_policy, args: { topic: '{{topic}}' }, times: 1 }]`,
    });
    const outputsIn = async (mode: 'auto' | 'replay') => {
      const { contracts } = await runSuite({ cwd: project.dir, mode });
      expect(contracts.map(({ verdict, reason }) => reason ?? verdict)).toEqual(['pass', 'pass']);
      return contracts.map(({ trials }) => trials.map(({ output }) => output));
    };
    const live = await outputsIn('auto');
    project.write('server.py', 'raise SystemExit(1)');
    expect(await outputsIn('replay')).toEqual(live);
  });

  it('ends when agent-spec is killed, even in a loop that holds the interpreter', async () => {
    using project = createProject({
      'agent-spec.yaml':
        'agent: ./agent.py\ncontracts: [{ name: a, input: a, sample: 1, assertions: [must_contain_all: a] }]',
      'agent.py': `import os\ndef run(input):\n    os.mkfifo("alive")\n    with open("alive", "w"): sum(range(10**11))`,
    });
    const cli = project.cli(['test']);
    await vi.waitUntil(() => existsSync(project.path('alive')), { timeout: 40_000 });
    const alive = createReadStream(project.path('alive')).resume();
    await once(alive, 'open');
    const closed = once(alive, 'close').then(() => 'ended');
    cli.kill('SIGKILL');
    expect(await Promise.race([closed, setTimeout(15_000, 'still running')])).toBe('ended');
  });
});

describe('the pool', () => {
  const indexes = [0, 1, 2];
  const pidsOf = (trials: { whole: { output: string } }[]) =>
    new Set(trials.map(({ whole }) => whole.output.split(' ').at(-1)));

  it('grows while workers wait on live calls, and replays on one', async () => {
    const all = Promise.withResolvers<void>();
    let arrived = 0;
    const server = await serve(async ({ body }) => {
      if (++arrived === indexes.length) all.resolve();
      await all.promise;
      return chatReply(`re ${body.messages[0].content}`);
    });
    const env = { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: KEY };
    const live = await python(ASKS, {}, { env });
    const recorded = await Promise.all(indexes.map((index) => live.run(`q${index}`, { index })));
    expect(pidsOf(recorded).size).toBe(3);

    const { run } = await python(`import time; time.sleep(1)\n${ASKS}`, {}, { env, keyless: true });
    const replayed = await Promise.all(
      indexes.map((index) => run(`q${index}`, { index, recorded: recorded[index]?.recording })),
    );
    expect(replayed.map(({ whole }) => whole.output.slice(0, 5))).toEqual([
      're q0',
      're q1',
      're q2',
    ]);
    expect((await run('new')).outcome.kind).toBe('stale');
    replayed.push(await run('q0', { recorded: recorded[0]?.recording }));
    expect(pidsOf(replayed).size).toBe(1);
  });

  it('goes on with one worker when a second cannot start', async () => {
    const { run, warnings } = await python(`import os, time
try: os.mkdir("lock")
except OSError: os.mkdir("tried"); raise
def run(input):
    while not os.path.exists("tried"): time.sleep(0.02)
    return str(os.getpid())
`);
    expect(pidsOf(await Promise.all([run(), run()])).size).toBe(1);
    await vi.waitFor(
      () => expect([...warnings].join()).toMatch(/further worker.*FileExists/),
      9000,
    );
  });

  it('shares workers among contracts, unless their variables differ', async () => {
    const source = 'import os\ndef run(input): return f"{os.environ[\'A\']} {os.getpid()}"';
    using project = createProject({
      'agent.py': source,
      'agent-spec.yaml': `agent: ./agent.py
agentConfig: { env: { A: one } }
concurrency: 1
defaults: { sample: 1 }
contracts:
  - { name: a, input: a, assertions: [must_contain_all: one] }
  - { name: b, input: b, agentConfig: { env: { A: two } }, assertions: [must_contain_all: two] }
  - { name: c, input: c, agentConfig: { own: 1 }, assertions: [must_contain_all: one] }`,
    });
    const { exitCode, output, report } = await project.test();
    expect(exitCode, output).toBe(0);
    const [a, b, c] = report.contracts.map(
      (it: unknown) => JSON.stringify(it).match(/"output":"(.*?)"/)?.[1],
    );
    expect([a === c, b?.slice(0, 3)]).toEqual([true, 'two']);
  });
});

describe('a persistent command', () => {
  const worker = (onLine: string) =>
    rig(
      'command',
      { command: [process.execPath, 'worker.mjs'], persistent: true },
      {
        files: {
          'worker.mjs': `import { createInterface } from 'node:readline';
            console.log('{"ready": true}');
            let turns = 0;
            for await (const line of createInterface({ input: process.stdin })) {
              const { id, input } = JSON.parse(line);
              const reply = (fields, ...rest) => console.log(JSON.stringify({ replyTo: id, ...fields }, ...rest));
              ${onLine}
            }`,
        },
      },
    );

  it('works as the manual writes it', async () => {
    const { code } = blocksOf('docs/python.md').find(({ language }) => language === 'js')!;
    const config = { command: [process.execPath, 'worker.mjs'], persistent: true };
    const { run } = await rig('command', config, { files: { 'worker.mjs': code } });
    expect((await run(['a', 'b'])).whole.output).toBe('You said: b');
  });

  it('answers many turns, and may print between its replies', async () => {
    const { run } = await worker(
      `console.log(line); process.stdout.write('...'); reply({ result: input + ++turns });`,
    );
    await run('a');
    const { whole, stderr } = await run(['b', 'c']);
    expect(whole).toMatchObject({ output: 'c3', error: null });
    expect(stderr).toContain('"input":"b"');
  });

  it.each([
    [`reply({ error: 'no stock' })`, /^no stock$/],
    [`reply({ output: 'a' })`, /neither result nor error/],
    [`reply({ result: 'a' }, null, 2)`, /not one JSON object on a line/],
  ])('fails the trial on %s', async (onLine, error) => {
    expect((await (await worker(onLine)).run()).whole.error).toMatch(error);
  });
});
