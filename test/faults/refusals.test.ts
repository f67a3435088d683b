import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { runSuite } from '../../src/index.ts';
import { tool } from '../agents/rig.ts';
import { refuse } from '../gateway/support.ts';
import { ROOT } from '../support/project.ts';
import { chatReply, type Received } from '../support/server.ts';
import { KEY, specOf, startSuite } from '../support/suite.ts';

afterEach(() => vi.unstubAllEnvs());

type Suite = Awaited<ReturnType<typeof startSuite>>;

const ONE_TRIAL = { defaults: { passRate: 0.1, sample: 1 } };
const sdk = (path: string) => JSON.stringify(pathToFileURL(`${ROOT}/node_modules/${path}`));

/** The contract's report, and the requests that the run made. */
async function run(suite: Suite, key = KEY) {
  vi.stubEnv('OPENAI_BASE_URL', suite.env.OPENAI_BASE_URL);
  vi.stubEnv('OPENAI_API_KEY', key);
  vi.stubEnv('AI_GATEWAY_API_KEY', key);
  const before = suite.server.requests.length;
  const [contract] = (await runSuite({ cwd: suite.project.dir })).contracts;
  return { ...contract, requests: suite.server.requests.slice(before) };
}

describe('a 400', () => {
  const WITH_FALLBACK = `
    import OpenAI from ${sdk('openai/index.mjs')};
    export default (input) =>
      new OpenAI().chat.completions
        .create({ model: 'm', messages: [{ role: 'user', content: input }] })
        .then((reply) => reply.choices[0].message.content, () => 'good enough');`;
  const AGENTS = ['openai', './agent.mjs'];

  async function start(agent: string, first: object) {
    const state: { error: object | null } = { error: first };
    const suite = await startSuite(specOf([{}], { ...ONE_TRIAL, agent }), (_request, response) =>
      state.error ? refuse(response, 400, state.error) : chatReply('good'),
    );
    suite.project.write('agent.mjs', WITH_FALLBACK);
    return Object.assign(suite, { mend: () => (state.error = null) });
  }

  it.each(
    AGENTS.flatMap((agent) => [
      [agent, 'budget_exceeded', 'quota or credit is spent'],
      [agent, 'a_new_kind', "not known to be the agent's"],
    ]),
  )('is an error for %s when it is %s, and is tried again', async (agent, type, reason) => {
    await using suite = await start(agent, { message: 'No', type });
    expect(await run(suite)).toMatchObject({
      verdict: 'error',
      reason: expect.stringContaining(reason),
    });
    expect(() => suite.project.read(suite.cassettePath())).toThrow('ENOENT');
    suite.mend();
    expect((await run(suite)).verdict).toBe('pass');
  });

  it.each(AGENTS)("that is stored replays for %s only if it is the agent's", async (agent) => {
    await using suite = await start(agent, { message: 'No', type: 'context_length_exceeded' });
    const { verdict } = await run(suite);
    expect(verdict).toBe(agent === 'openai' ? 'fail' : 'pass');
    suite.mend();
    expect(await run(suite)).toMatchObject({ verdict, requests: [] });

    suite.project.edit(suite.cassettePath(), 'context_length_exceeded', 'budget_exceeded');
    expect((await run(suite, '')).verdict).toBe('stale');
    expect(await run(suite)).toMatchObject({ verdict: 'pass', trials: [{ output: 'good' }] });
    expect(suite.project.read(suite.cassettePath())).not.toContain('budget_exceeded');
    expect((await run(suite, '')).verdict).toBe('pass');
  });

  it('names the way out for a model that takes tools only on Responses', async () => {
    await using suite = await start('openai', {
      message:
        "Function tools with reasoning_effort are not supported for gpt-6-astra in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
      param: 'reasoning_effort',
    });
    expect(await run(suite)).toMatchObject({
      verdict: 'error',
      reason: expect.stringContaining('set `api: responses`'),
    });
  });
});

describe('a replayed start', () => {
  const agentConfig = { tools: [tool('lookup')], toolResults: { lookup: 'first result' } };
  const spec = specOf([{}], { ...ONE_TRIAL, agentConfig });
  const loop = ({ body }: Received) =>
    chatReply(body.messages.length === 1 ? [{ name: 'lookup' }] : 'good');
  const lengths = (requests: Received[]) => requests.map(({ body }) => body.messages.length);

  it.each([
    [400, { message: 'It could not be verified', code: 'invalid_encrypted_content' }],
    [400, { message: 'messages.1: unknown field', param: 'messages' }],
    [404, { message: 'No such item' }],
    [200, { message: 'Not ours', code: 400 }],
  ])('that is refused with %i %j is played again, live', async (status, error) => {
    const issued = new Set<string>();
    await using suite = await startSuite(spec, (request, response) => {
      const id = request.body.messages[1]?.tool_calls[0].id;
      if (id && !issued.has(id)) return refuse(response, status, error);
      const reply: any = loop(request);
      issued.add(reply.choices[0].message.tool_calls?.[0].id);
      return reply;
    });
    await run(suite);
    issued.clear();
    suite.project.edit('agent-spec.yaml', 'first result', 'second result');
    const second = await run(suite);
    expect(second).toMatchObject({ verdict: 'pass', trials: [{ source: 'live' }] });
    expect(lengths(second.requests)).toEqual([3, 1, 3]);
    expect((await run(suite, '')).verdict).toBe('pass');
  });

  it('fails when the live trial is refused too, after one restart', async () => {
    await using suite = await startSuite(spec, (request, response) =>
      request.body.messages[2]?.content === 'long result'
        ? refuse(response, 400, { message: 'No', code: 'context_length_exceeded' })
        : loop(request),
    );
    await run(suite);
    suite.project.edit('agent-spec.yaml', 'first result', 'long result');
    const second = await run(suite);
    expect([second.verdict, lengths(second.requests)]).toEqual(['fail', [3, 1, 3]]);
    expect(await run(suite)).toMatchObject({ verdict: 'fail', requests: [] });
  });

  it.each([{}, { refusal: null }])('goes back with the fields it came with: %j', async (fields) => {
    await using suite = await startSuite(spec, (request) => {
      const reply = loop(request);
      Object.assign(reply.choices[0].message, fields);
      return reply;
    });
    const first = await run(suite);
    suite.project.edit('agent-spec.yaml', 'first result', 'second result');
    const second = await run(suite);
    expect(lengths(second.requests)).toEqual([3]);
    expect(second.requests[0].body.messages[1]).toEqual(first.requests[1].body.messages[1]);
  });
});

it('asks a Responses model that does not reason again, without encrypted reasoning', async () => {
  const spec = specOf([{}], { ...ONE_TRIAL, agentConfig: { api: 'responses' } });
  const content = [{ type: 'output_text', text: 'good', annotations: [] }];
  await using suite = await startSuite(spec, ({ body }, response) =>
    body.include
      ? refuse(response, 400, {
          message: 'Encrypted content is not supported with this model.',
          param: 'include',
        })
      : {
          id: 'resp_1',
          object: 'response',
          status: 'completed',
          output: [{ type: 'message', id: 'msg_1', role: 'assistant', content }],
        },
  );
  expect(await run(suite)).toMatchObject({ verdict: 'pass', trials: [{ steps: 1 }] });
  expect(await run(suite, '')).toMatchObject({ verdict: 'pass', requests: [] });
});

it.each([[{ verdict: 'good' }], [['good', 2]]])(
  'replays the content %j, and sends it back',
  async (content) => {
    const turns = [{ input: 'one' }, { input: 'two' }];
    await using suite = await startSuite(specOf([{ turns }], ONE_TRIAL), () => ({
      choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }],
    }));
    const expected = { verdict: 'pass' };
    expect(await run(suite)).toMatchObject(expected);
    expect(await run(suite, '')).toMatchObject({ ...expected, requests: [] });
    suite.project.edit('agent-spec.yaml', '"two"', '"three"');
    const { requests, trials } = await run(suite);
    expect(requests.map(({ body }) => body.messages[1].content)).toEqual([content]);
    expect(trials[0].output).toContain(JSON.stringify(content));
  },
);

describe("the AI SDK's gateway", () => {
  const usage = { inputTokens: { total: 5 }, outputTokens: { total: 1 } };
  const finishReason = { unified: 'stop', raw: 'stop' };
  const EVENTS = [
    { type: 'stream-start', warnings: [] },
    { type: 'text-start', id: '0' },
    { type: 'text-delta', id: '0', delta: 'good' },
    { type: 'text-end', id: '0' },
    { type: 'finish', finishReason, usage },
  ];

  async function start(method: string, events = EVENTS) {
    const agentConfig = { model: 'openai/first' };
    const spec = specOf([{}], { ...ONE_TRIAL, agent: './agent.mjs', agentConfig });
    const suite = await startSuite(spec, ({ headers }, response) => {
      if (headers['ai-language-model-streaming'] !== 'true')
        return { content: [{ type: 'text', text: 'good' }], finishReason, usage };
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    });
    suite.project.write(
      'agent.mjs',
      `import { createGateway, ${method} } from ${sdk('ai/dist/index.js')};
      const gateway = createGateway({ baseURL: '${suite.server.url}/v4/ai' });
      export default async (prompt, { config }) =>
        (await ${method}({ model: gateway(config.model), prompt, onError() {} })).text;`,
    );
    return suite;
  }

  it.each(['generateText', 'streamText'])('replays %s, for the same model only', async (method) => {
    await using suite = await start(method);
    expect(await run(suite)).toMatchObject({
      verdict: 'pass',
      trials: [{ source: 'live', steps: 1, tokens: 6 }],
    });
    expect(await run(suite, '')).toMatchObject({ verdict: 'pass', requests: [] });
    expect(suite.project.read(suite.cassettePath())).not.toContain('user-agent');
    suite.project.edit('agent-spec.yaml', 'openai/first', 'openai/second');
    expect(await run(suite, '')).toMatchObject({ verdict: 'stale', requests: [] });
  });

  it('takes a stream with no finish for cut', async () => {
    await using suite = await start('streamText', EVENTS.slice(0, -1));
    expect(await run(suite)).toMatchObject({
      verdict: 'error',
      reason: expect.stringContaining('cut short'),
    });
  });
});

it.each([
  [{}, 0.11],
  [{ cachedInput: 100 }, 0.038],
])('prices cached input by %j, live and replayed', async (cached, cost) => {
  const pricing = { 'test-model': { input: 1000, output: 2000, ...cached } };
  await using suite = await startSuite(specOf([{}], { ...ONE_TRIAL, pricing }), () => {
    const reply = chatReply('good');
    return { ...reply, usage: { ...reply.usage, prompt_tokens_details: { cached_tokens: 80 } } };
  });
  expect((await run(suite)).spend.liveCost).toBeCloseTo(cost, 9);
  expect((await run(suite)).spend.replayedCost).toBeCloseTo(cost, 9);
});
