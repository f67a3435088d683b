import { describe, expect, it } from 'vitest';
import { NO_KEY } from '../support/outcomes.ts';
import { chatReply } from '../support/server.ts';
import { KEY, lookupTrace, rig, serve, serveLookup, tool } from './rig.ts';

const claudeReply = (content: unknown[], stop_reason = 'end_turn') => ({
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'm',
  content,
  stop_reason,
  usage: { input_tokens: 90, output_tokens: 10 },
});
const geminiReply = (parts: unknown[], finishReason = 'STOP') => ({
  candidates: [{ content: { role: 'model', parts }, finishReason }],
  usageMetadata: { promptTokenCount: 90, candidatesTokenCount: 10, totalTokenCount: 100 },
});
const responsesReply = (output: unknown[]) => ({
  id: 'resp_1',
  object: 'response',
  status: 'completed',
  model: 'm',
  output,
  usage: { input_tokens: 90, output_tokens: 10, total_tokens: 100 },
});
function chatWith(message: object, finish_reason = 'stop') {
  const choices = [{ index: 0, message: { role: 'assistant', ...message }, finish_reason }];
  return { ...chatReply(''), choices };
}
const chatCall = (args: string) => ({
  id: 'c1',
  type: 'function',
  function: { name: 'lookup', arguments: args },
});

const chatAsk = { content: null, reasoning_content: 'hm', tool_calls: [chatCall('{"q":"x"}')] };
const claudeAsk = [
  { type: 'thinking', thinking: 'hm', signature: 'c2ln' },
  { type: 'tool_use', id: 'c1', name: 'lookup', input: { q: 'x' } },
];
const geminiAsk = [
  { functionCall: { name: 'lookup', args: { q: 'x' } }, thoughtSignature: 'c2ln', novel: 1 },
];
const responsesAsk = [
  { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'c2ln' },
  { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'lookup', arguments: '{"q":"x"}' },
];

const APIS = [
  {
    title: 'Chat Completions',
    agent: 'openai',
    ask: chatWith(chatAsk, 'tool_calls'),
    answer: chatWith({ content: '<think>hm</think>done' }),
    sentBack: (body: any) => [body.messages[2], { role: 'assistant', ...chatAsk }],
    fields: { max_completion_tokens: 50_000, temperature: 0, top_p: 0.5 },
  },
  {
    title: 'Responses',
    agent: 'openai',
    extra: { api: 'responses' },
    ask: responsesReply(responsesAsk),
    answer: responsesReply([
      {
        type: 'message',
        id: 'msg_1',
        role: 'assistant',
        content: [{ type: 'output_text', text: 'done' }],
      },
    ]),
    sentBack: (body: any) => [body.input.slice(1, 3), responsesAsk],
    fields: { max_output_tokens: 50_000, temperature: 0, top_p: 0.5, instructions: 'Be brief.' },
  },
  {
    title: 'Anthropic',
    agent: 'claude',
    ask: claudeReply(claudeAsk, 'tool_use'),
    answer: claudeReply([claudeAsk[0], { type: 'text', text: 'done' }]),
    sentBack: (body: any) => [body.messages[1].content, claudeAsk],
    fields: { max_tokens: 50_000, temperature: 0, top_p: 0.5, system: 'Be brief.' },
  },
  {
    title: 'Gemini',
    agent: 'gemini',
    ask: geminiReply(geminiAsk),
    answer: geminiReply([{ text: 'hm', thought: true }, { text: 'done' }]),
    sentBack: (body: any) => [body.contents[1].parts, geminiAsk],
    fields: { generationConfig: { maxOutputTokens: 50_000, temperature: 0, top_p: 0.5 } },
  },
];

describe.each(APIS)('$title', ({ agent, extra, ask, answer, sentBack, fields }) => {
  it('runs a conversation with a tool, sends reasoning back untouched, and replays', async () => {
    const server = await serve(({ index }) => (index === 0 ? ask : answer));
    const config = {
      model: 'm',
      baseURL: server.url,
      apiKey: '${MY_KEY}',
      system: 'Be brief.',
      tools: [tool('lookup')],
      toolResults: { lookup: { rows: 2 } },
      maxTokens: 50_000,
      temperature: 0,
      params: { top_p: 0.5 },
      ...extra,
    };
    const live = await (await rig(agent, config, { env: { MY_KEY: KEY } })).run(['one', 'two']);
    const expected = {
      output: 'done',
      error: null,
      toolCalls: [{ name: 'lookup', args: { q: 'x' }, result: { rows: 2 } }],
      steps: 3,
      tokens: 300,
    };
    expect(live.whole).toMatchObject(expected);
    expect(live.turns.map(({ trace }) => trace.toolsCalled)).toEqual([['lookup'], []]);
    expect(live.declaredTools).toEqual(['lookup']);
    expect(server.requests[0]!.body).toMatchObject(fields);
    expect(JSON.stringify(server.requests[2]!.body)).toMatch(/"one".*done.*"two"/);
    const [sent, original] = sentBack(server.requests[1]!.body);
    expect(sent).toEqual(original);

    const fork = await rig(agent, config, { env: { MY_KEY: '' } });
    const replayed = await fork.run(['one', 'two'], { recorded: live.recording });
    expect(replayed.whole).toMatchObject(expected);
    expect((await fork.run('new')).outcome).toEqual(NO_KEY);
    expect(fork.prepared.missingKeys).toEqual(['MY_KEY']);
    expect(server.requests).toHaveLength(3);
  });
});

const on = (server: { url: string }, config = {}) => ({
  model: 'm',
  baseURL: server.url,
  apiKey: KEY,
  ...config,
});

describe('tools', () => {
  it('answers with the first rule that fits the arguments', async () => {
    const lookup = [
      { when: { q: 'a' }, result: ['a'] },
      { when: { q: 'b' }, error: 'gone' },
      { result: 'anything' },
    ];
    const { run } = await rig('openai', on(await serveLookup(), { toolResults: { lookup } }));
    expect((await run('a')).whole).toMatchObject(lookupTrace('a'));
    expect((await run('b')).whole.output).toBe('found {"error":"gone"}');
    expect((await run('c')).whole.output).toBe('found anything');
  });

  it('takes a list with no `when` as a plain value', async () => {
    const toolResults = { lookup: [{ result: 1 }] };
    const { run } = await rig('openai', on(await serveLookup(), { toolResults }));
    expect((await run()).whole.output).toBe('found [{"result":1}]');
  });

  it('gives a tool with no result a neutral success, and warns', async () => {
    const { run, warnings } = await rig('openai', on(await serveLookup()));
    expect((await run()).whole.output).toBe('found {"ok":true}');
    expect([...warnings]).toEqual([expect.stringContaining('lookup has no result')]);
  });

  it.each(['export const lookup = handler;', 'export default { lookup: handler };'])(
    'runs handlers from `%s`, and tells the model when one throws',
    async (exported) => {
      const { run } = await rig('openai', on(await serveLookup(), { toolHandlers: './tools.ts' }), {
        files: {
          'tools.ts': `async function handler({ q }: any, { vars }: any) {
          if (q === 'bad') throw new Error('no such row');
          return q + vars.suffix;
        } ${exported}`,
        },
      });
      expect((await run('a', { vars: { suffix: '!' } })).whole.output).toBe('found a!');
      expect((await run('bad')).whole.output).toBe('found {"error":"no such row"}');
    },
  );

  it('keeps broken arguments as text, and tells the model', async () => {
    const server = await serve(({ index }) =>
      index === 0 ? chatWith({ tool_calls: [chatCall('{"q":')] }, 'tool_calls') : chatReply('ok'),
    );
    const { run } = await rig('openai', on(server, { toolResults: { lookup: 'ran' } }));
    expect((await run()).whole.toolCalls).toEqual([
      { name: 'lookup', args: '{"q":', result: { error: 'The arguments were not valid JSON.' } },
    ]);
  });

  it('ends with an error when the steps run out', async () => {
    const server = await serve(() => chatReply([{ name: 'lookup' }]));
    const { whole } = await (await rig('openai', on(server, { maxSteps: 3 }))).run();
    expect(whole).toMatchObject({ steps: 3, error: expect.stringContaining('maxSteps') });
  });
});

describe('replies that are no answer', () => {
  it.each([
    ['openai', chatWith({ content: null }, 'content_filter'), 'content_filter'],
    ['openai', chatWith({ content: '<think>hm</think>' }, 'length'), 'length'],
    ['claude', claudeReply([], 'refusal'), 'refusal'],
    ['gemini', geminiReply([], 'SAFETY'), 'SAFETY'],
    ['gemini', { promptFeedback: { blockReason: 'BLOCKLIST' } }, 'BLOCKLIST'],
  ])('%s: silence is an error (%#)', async (agent, reply, reason) => {
    const { whole } = await (await rig(agent, on(await serve(() => reply)))).run();
    expect(whole.error).toBe(`the model gave no answer (${reason})`);
  });

  it('takes a refusal in words as the output', async () => {
    const server = await serve(() => chatWith({ content: null, refusal: 'I cannot.' }));
    const { whole } = await (await rig('openai', on(server))).run();
    expect(whole).toMatchObject({ output: 'I cannot.', error: null });
  });

  it('goes on after a pause, and counts the tool that the provider ran', async () => {
    const search = { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'x' } };
    const server = await serve(({ index }) =>
      index === 0
        ? claudeReply([search], 'pause_turn')
        : claudeReply([{ type: 'text', text: 'ok' }]),
    );
    const params = { tools: [{ type: 'web_search_20250305', name: 'web_search' }] };
    const { run } = await rig('claude', on(server, { params, tools: [tool('lookup')] }));
    const { whole, declaredTools } = await run();
    expect(whole).toMatchObject({ output: 'ok', toolsCalled: ['web_search'], steps: 2 });
    expect(declaredTools).toEqual(['lookup', 'web_search']);
  });

  it("takes a 400 as the trial's error", async () => {
    const server = await serve((_request, response) => {
      response.statusCode = 400;
      return { error: { message: 'the context is too long', code: 'context_length_exceeded' } };
    });
    const { whole } = await (await rig('openai', on(server))).run();
    expect(whole.error).toContain('the context is too long');
  });

  it('times out on a provider that hangs, with tokens unknown', async () => {
    const { run } = await rig('openai', on(await serve(() => {})));
    const { whole } = await run('hi', { timeoutMs: 200 });
    expect(whole).toMatchObject({ error: expect.stringMatching(/^timed out/), tokens: null });
  });
});

it('warns of an empty systemFile', async () => {
  const files = { 'prompt.md': '' };
  const { warnings } = await rig('openai', { model: 'm', systemFile: 'prompt.md' }, { files });
  expect([...warnings]).toEqual([expect.stringContaining('prompt.md is empty')]);
});

it('reads a system prompt saved with a byte-order mark and CRLF as a clean one', async () => {
  const server = await serve(() => chatReply('ok'));
  const files = { 'prompt.md': '\uFEFFone\r\ntwo' };
  await (await rig('openai', on(server, { systemFile: 'prompt.md' }), { files })).run();
  expect(server.requests[0]!.body.messages[0]).toEqual({ role: 'system', content: 'one\ntwo' });
});

it.each([
  [{ systemFile: 'gone.md' }, /gone.md: no such systemFile/],
  [{ system: 'a', systemFile: 'b' }, /both system and systemFile/],
  [{ toolHandlers: 'gone.ts' }, /gone.ts: no such module/],
  [{ params: { stream: true } }, /agentConfig.params: cannot hold/],
  [{ toolResults: { a: [{ when: {}, reslt: 1 }] } }, /toolResults.a: each item/],
  [{ baseURL: 'localhost:1' }, /baseURL is not a URL/],
  [{ apiKeyEnv: 'sk-pasted' }, /must be the name of a variable/],
  [{ provider: 'ollama' }, /ollama has no default model/],
])('refuses %j', async (config, message) => {
  await expect(rig('openai', config)).rejects.toThrow(message);
});
