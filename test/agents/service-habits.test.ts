import type { ServerResponse } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { runEngine } from '../../src/engine/run-suite.ts';
import { mergeReports } from '../../src/engine/results/merge-reports.ts';
import { chatReply } from '../support/server.ts';
import { specOf, startSuite } from '../support/suite.ts';
import { rig, serve } from './rig.ts';

const ASK = `
const ask = async (content) => {
  const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
    body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] }),
  });
  return (await response.json()).choices[0].message.content;
};`;

const service = (start: string, after = '') => `${ASK}
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
const note = ${start};
createServer(async (request, response) => {
  if (request.method === 'GET') return response.end();
  const { input } = await json(request);
  response.end(await ask(input + ' ' + note));
  ${after}
}).listen(process.argv[2], '127.0.0.1');`;

/** Every answer is new, so a call that went live again would make the later ones differ. */
async function suiteOf(source: string, contracts: object[], agent = 'http') {
  const spare = await serve(() => {});
  await spare.close();
  const agentConfig = {
    url: spare.url,
    start: [process.execPath, 'agent.mjs', new URL(spare.url).port],
  };
  const top = { agent, agentConfig: agent === 'http' ? agentConfig : {}, defaults: { sample: 2 } };
  const suite = await startSuite(specOf(contracts, top), ({ index }) => chatReply(`good ${index}`));
  onTestFinished(() => suite[Symbol.asyncDispose]());
  suite.project.write('agent.mjs', source);
  const run = (options: Parameters<typeof runEngine>[0] = {}) =>
    runEngine({ cwd: suite.project.dir, env: { ...process.env, ...suite.env }, ...options });
  return { ...suite, run };
}

const TWO = [{ input: 'one' }, { input: 'two' }];

describe('a model call at start-up', () => {
  it('is recorded once, replays for any selection, and is stale when it changes', async () => {
    const { run, server, project, cassettePath } = await suiteOf(
      service("await ask('index')"),
      TWO,
    );
    expect(await run()).toMatchObject({
      verdict: 'pass',
      totals: { liveCalls: 5 },
      startUp: { spend: { liveCalls: 1 } },
    });
    const stored = project.read(cassettePath('@start-up'));
    const filter = 'contract 1';
    expect(await run({ mode: 'replay', filter })).toMatchObject({
      verdict: 'pass',
      totals: { contracts: 1, replayedCalls: 3 },
    });
    // The other contract's recordings rest on it.
    expect((await run({ mode: 'record', filter })).totals.liveCalls).toBe(2);
    expect(project.read(cassettePath('@start-up'))).toBe(stored);

    // An agent that carries on without its answer is not the one that was recorded.
    project.write('agent.mjs', service("await ask('another index').catch(() => 'good 0')"));
    const { contracts } = await run({ mode: 'replay' });
    expect(contracts.map(({ verdict }) => verdict)).toEqual(['stale', 'stale']);
    expect(contracts[0]?.reason).toMatch(/^The agent called a model as it started/);
    expect(server.requests).toHaveLength(7);

    expect((await run()).totals.liveCalls).toBe(5);
    expect(JSON.parse(project.read(cassettePath('@start-up'))).trials).toHaveLength(1);
  });

  it("is recorded at a module's top level, and is not an unused cassette", async () => {
    const source = `${ASK}\nconst note = await ask('index');\nexport default (input) => ask(input + note);`;
    const { live, keyless, project, env, server } = await suiteOf(source, TWO, './agent.mjs');
    expect((await keyless()).report.totals.stale).toBe(2);
    expect((await live()).report).toMatchObject({ verdict: 'pass', totals: { liveCalls: 5 } });
    await project.cli(['cassettes', 'prune'], env);
    expect((await keyless()).report).toMatchObject({
      verdict: 'pass',
      totals: { replayedCalls: 5 },
    });
    expect(server.requests).toHaveLength(5);
  });

  it('counts for each shard, and reaches the cassette in the merge', async () => {
    const { run, project, cassettePath } = await suiteOf(service("await ask('index')"), [
      ...TWO,
      { input: 'three' },
      { input: 'four' },
    ]);
    const shard = (index: number) => run({ shard: { index, count: 2 }, write: 'on-update' });
    const reports = [await shard(1), await shard(2)];
    const merged = await mergeReports(reports, { cwd: project.dir, update: true });
    expect(merged).toMatchObject({ totals: { liveCalls: 9, replayedCalls: 1 }, warnings: [] });
    expect(project.read(cassettePath('@start-up'))).toContain('good 0');
  });

  it('gets a warning when shards have each drawn their own', async () => {
    const four = [...TWO, { input: 'three' }, { input: 'four' }];
    const { run, project } = await suiteOf(service("await ask('index')"), four);
    const shard = (index: number) => run({ shard: { index, count: 2 }, dir: `machine-${index}` });
    const { warnings } = await mergeReports([await shard(1), await shard(2)], { cwd: project.dir });
    expect(warnings).toEqual([expect.stringContaining("each recorded the agent's start-up")]);
  });

  it('has its conflict named, with the way out, before anything is paid for', async () => {
    const { run, project, server, cassettePath } = await suiteOf(service("await ask('a')"), TWO);
    project.write(cassettePath('@start-up'), '<<<<<<< ours\n{}\n=======\n{}\n>>>>>>> theirs\n');
    await expect(run({ mode: 'record' })).rejects.toThrow('--resolve');
    expect(server.requests).toEqual([]);
  });

  it('replays under another --model that does not change it', async () => {
    const { run } = await suiteOf(service("await ask('index')"), [{ sample: 1 }]);
    await run();
    expect((await run({ model: 'other' })).startUp?.spend.liveCalls).toBe(0);
  });
});

describe('a model call after the reply', () => {
  it('stays with its own trial and turn, off the clock', async () => {
    const late = "setTimeout(() => ask('title of ' + input), 60);";
    const turns = ['a', 'b'].map((input) => ({ input, assertions: [{ max_steps: 2 }] }));
    const { run } = await suiteOf(service("''", late), [{ turns }, ...TWO]);
    const stepsOf = ({ contracts }: Awaited<ReturnType<typeof run>>) =>
      contracts.map(({ trials }) => trials.map(({ steps }) => steps));
    const live = await run();
    expect(stepsOf(live)).toEqual([
      [4, 4],
      [2, 2],
      [2, 2],
    ]);
    const replayed = await run({ mode: 'replay' });
    expect(replayed).toMatchObject({ verdict: 'pass', drift: [] });
    expect(stepsOf(replayed)).toEqual(stepsOf(live));
  });

  it('is waited for as long as afterReply says, past the time-out', async () => {
    const late = "setTimeout(() => ask('title'), 700);";
    const contract = { sample: 1, timeout: '2s', agentConfig: { afterReply: '2s' } };
    const { run } = await suiteOf(service("''", late), [contract]);
    expect((await run()).contracts[0]).toMatchObject({ verdict: 'pass', trials: [{ steps: 2 }] });
  });
});

it("keeps a Python worker's calls at import and after the reply where they belong", async () => {
  const { run, project } = await suiteOf('', TWO, './agent.py');
  project.write(
    'agent.py',
    `import asyncio, json, os, urllib.request
def ask(text):
    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": text}]}).encode()
    headers = {"authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "content-type": "application/json"}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, headers)
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"]
note, tasks = ask("index"), []
async def title(text):
    await asyncio.sleep(0.05)
    ask("title of " + text)
async def run(text):
    tasks.append(asyncio.create_task(title(text)))
    return ask(text + note)
`,
  );
  expect((await run({ mode: 'replay' })).totals.stale).toBe(2);
  for (const mode of ['auto', 'replay'] as const) {
    const { verdict, contracts, startUp } = await run({ mode });
    expect(verdict).toBe('pass');
    expect(contracts.flatMap(({ trials }) => trials.map(({ steps }) => steps))).toEqual([
      2, 2, 2, 2,
    ]);
    expect(startUp?.spend.liveCalls).toBe(mode === 'auto' ? 1 : 0);
  }
});

it('restarts a service for the contract that has variables of its own', async () => {
  const source = service('process.env.PLAN ?? "free"');
  const gold = { input: 'two', agentConfig: { env: { PLAN: 'gold' } } };
  const { run, server } = await suiteOf(source, [{ input: 'one' }, gold, { input: 'three' }]);
  expect((await run()).verdict).toBe('pass');
  const asked = server.requests.map(({ body }: any) => body.messages[0].content);
  expect([...new Set(asked)]).toEqual(['one free', 'two gold', 'three free']);
});

describe('a reply that is streamed', () => {
  async function read(body: string, config: object, end = (it: ServerResponse) => void it.end()) {
    const { url } = await serve((_request, response) => {
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(body, () => end(response));
    });
    const { run, warnings } = await rig('http', { url, stream: 'sse', ...config });
    return { ...(await run()).whole, warnings: [...warnings] };
  }
  const data = (...values: unknown[]) =>
    values.map((it) => `data: ${JSON.stringify(it)}\n\n`).join('');

  it.each([
    [': ping\r\n\r\ndata: re\r\n\r\ndata: fund\r\n\r\ndata:  sent\r\n\r\ndata: [DONE]', {}],
    [
      data({ id: 1 }, { d: { t: 'ref' } }, { d: { t: null } }, { d: { t: 'und sent' } }),
      { output: 'd.t' },
    ],
    [
      data({ type: 'thought', d: 'hm' }, { type: 'text', d: 'refund sent' }),
      { output: 'd', event: 'text' },
    ],
    ['event: step\ndata: hm\n\nevent: token\ndata: refund sent\n\n', { event: 'token' }],
  ])('is joined from %j', async (body, config) => {
    expect(await read(body, config)).toMatchObject({ output: 'refund sent', error: null });
  });

  it('has its trace in the last event with one', async () => {
    const body = data(
      { t: 'ok', debug: { tokens: 1 } },
      { debug: { toolsCalled: ['a'], tokens: 4 } },
    );
    const trace = await read(body, { output: 't', trace: 'debug' });
    expect(trace).toMatchObject({ output: 'ok', toolsCalled: ['a'], tokens: 4 });
  });

  it.each([
    [`${data({ t: 'ok' })}event: error\ndata: boom\n\n`, /reported boom/],
    [data({ t: 'ok' }, { error: 'boom' }), /reported .*boom/],
    [data({ t: 'ok' }, { type: 'RUN_ERROR' }), /RUN_ERROR/],
    [data({ text: 'ok' }), /has anything at t; it has text/],
    ['{"t": "ok"}', /no server-sent event/],
  ])('is an error for %j', async (body, error) => {
    expect((await read(body, { output: 't' })).error).toMatch(error);
  });

  it("is the agent's error when it breaks off", async () => {
    const trace = await read(data({ t: 'ok' }), { output: 't' }, (it) => void it.socket?.end());
    expect(trace.error).toMatch(/stream broke off/);
  });

  it('gets a warning without the key', async () => {
    const { warnings } = await read('data: ok\n\n', { stream: undefined });
    expect(warnings).toEqual([expect.stringContaining('Set agentConfig.stream: sse')]);
  });
});

it('starts a service with a fixed order for Python sets', async () => {
  const { run, server } = await suiteOf(service('process.env.PYTHONHASHSEED'), [{ input: 'seed' }]);
  await run();
  expect(server.requests[0]?.body.messages[0].content).toBe('seed 0');
});

it('does not pass a run in which a new late call went unchecked', async () => {
  const contracts = TWO.map((it) => ({ ...it, sample: 1 }));
  const { run, project } = await suiteOf(service("''"), contracts);
  await run({ concurrency: 1 });
  project.write('agent.mjs', service("''", "if (input === 'two') setTimeout(ask, 60, 'refund');"));
  expect(await run({ mode: 'replay', concurrency: 1 })).toMatchObject({
    verdict: 'unchecked',
    unchecked: [expect.stringContaining('agentConfig.afterReply')],
  });
});

it('passes a service that lists the models outside its trials', async () => {
  const poll =
    "process.on('SIGTERM', () => fetch(process.env.OPENAI_BASE_URL + '/models').finally(() => process.exit()));";
  const { run } = await suiteOf(service("''") + poll, [{ sample: 1 }]);
  expect(await run()).toMatchObject({ verdict: 'pass', warnings: [] });
});

it('loses nothing that a Python agent reports in its own way', async () => {
  const { run, project } = await suiteOf('', TWO, './agent.py');
  project.write(
    'agent.py',
    `SAID = {"one": {"error": TimeoutError()}, "two": {"tool_calls": [{"name": "refund"}]}}
def run(text): return {"output": "good", **SAID[text]}`,
  );
  expect((await run()).contracts.map(({ trials }) => trials[0]?.error)).toEqual([
    'TimeoutError()',
    expect.stringContaining('return them as toolCalls'),
  ]);
});
